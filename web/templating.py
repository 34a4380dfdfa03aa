"""Jinja, made quick enough to draw every seat's screen after each move."""

import pickle
from collections.abc import Callable, MutableMapping
from types import CodeType
from typing import Any

from jinja2 import BytecodeCache, Environment
from jinja2.bccache import Bucket
from jinja2.runtime import Context, Macro

MOST_REMEMBERED = 1000


class Compiled(BytecodeCache):
    """Lets the languages share their compiled templates."""

    def __init__(self) -> None:
        self._code: dict[str, CodeType | None] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._code.get(bucket.key)

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key] = bucket.code


class Direct(Context):
    def call(self, callee: Callable[..., Any], /, *args: Any, **named: Any) -> Any:
        """Jinja would first ask each macro what it wants passed, which is always the same."""
        if type(callee) is not Macro:
            return super().call(callee, *args, **named)
        named.pop("_loop_vars", None)
        named.pop("_block_vars", None)
        return callee(self.eval_ctx, *args, **named)


class Templates(Environment):
    context_class = Direct

    def __init__(self, **options: Any) -> None:
        super().__init__(cache_size=-1, **options)
        self._remembered: dict[bytes, str] = {}
        self.globals["remember"] = self.remember

    def getattr(self, obj: Any, attribute: str) -> Any:
        """Views are dicts, which Jinja would try only after a slow AttributeError."""
        return obj[attribute] if type(obj) is dict and attribute in obj else super().getattr(obj, attribute)

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja's own ChainMap is searched key by key at each import. So set globals before loading a template."""
        return {**self.globals, **(d or {})}

    def remember(self, macro: Macro, *also: object) -> Callable[..., str]:
        """For a macro with a name of its own. It must read nothing but its arguments and `also`: seats share this."""

        def drawn(*args: object, **named: object) -> str:
            key = pickle.dumps((macro.name, also, args, named))
            if (found := self._remembered.get(key)) is None:
                if len(self._remembered) >= MOST_REMEMBERED:
                    self._remembered.clear()
                found = self._remembered[key] = macro(*args, **named)
            return found

        return drawn
