"""Remembers the parts of a screen that recur, so that every seat's can be drawn after each move."""

import pickle
from collections.abc import Callable

from jinja2.runtime import Macro

MOST_REMEMBERED = 1000


class FragmentCache:
    """Templates call it as `remember`."""

    def __init__(self) -> None:
        self._fragments: dict[bytes, str] = {}

    def __call__(self, macro: Macro, *also: object) -> Callable[..., str]:
        """For a macro with a name of its own. It must read nothing but its arguments and `also`: seats share this."""

        def drawn(*args: object, **named: object) -> str:
            key = pickle.dumps((macro.name, also, args, named))
            if (found := self._fragments.get(key)) is None:
                if len(self._fragments) >= MOST_REMEMBERED:
                    self._fragments.clear()
                found = self._fragments[key] = macro(*args, **named)
            return found

        return drawn
