"""Jinja, made quick enough to draw every seat's screen after each move."""

import pickle
from collections.abc import Callable
from types import CodeType
from typing import Any

from jinja2 import BytecodeCache, Environment
from jinja2.bccache import Bucket
from jinja2.runtime import Macro

MOST_REMEMBERED = 1000


class Compiled(BytecodeCache):
    """Lets the languages share their compiled templates."""

    def __init__(self) -> None:
        self._code: dict[str, CodeType | None] = {}

    def load_bytecode(self, bucket: Bucket) -> None:
        bucket.code = self._code.get(bucket.key)

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._code[bucket.key] = bucket.code


class Templates(Environment):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self._remembered: dict[bytes, str] = {}
        self.globals["remember"] = self.remember

    def getattr(self, obj: Any, attribute: str) -> Any:
        """Views are dicts, which Jinja would try only after a slow AttributeError."""
        return obj[attribute] if type(obj) is dict and attribute in obj else super().getattr(obj, attribute)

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
