"""Limits how often one address may guess the join code."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable

MOST_WRONG, WITHIN_S = 10, 60
MOST_ADDRESSES = MOST_TOKENS = 1000


class TooManyError(Exception):
    pass


class RateLimit:
    def __init__(self, now: Callable[[], float] = time.monotonic) -> None:
        self.now = now
        self._lock = threading.Lock()
        self._wrong: OrderedDict[str, dict[int, float]] = OrderedDict()  # by address: each guess, and when it came
        self._admitted: OrderedDict[str, None] = OrderedDict()

    def judge(self, address: str, guess: str, token_for: Callable[[str], str | None]) -> str | None:
        """Past the limit even the right code is refused, or the answer would tell. Who is already in stays in.

        A guess that is repeated counts once, since a phone with last month's cookie sends it with every request.
        """
        with self._lock:
            if guess in self._admitted and token_for(guess):
                return guess
            now = self.now()
            wrong = {earlier: when for earlier, when in self._wrong.get(address, {}).items() if now - when < WITHIN_S}
            if len(wrong) >= MOST_WRONG:
                raise TooManyError
            if token := token_for(guess):
                self._admitted[token] = None
            else:
                self._wrong[address] = {hash(guess): now} | wrong
            for remembered, most in (self._admitted, MOST_TOKENS), (self._wrong, MOST_ADDRESSES):
                if len(remembered) > most:
                    remembered.popitem(last=False)
            return token
