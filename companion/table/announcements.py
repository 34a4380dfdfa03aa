"""What the loudspeakers are to play and say. Only what happens live is announced, and nothing of it is stored."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from itertools import count

from companion.core.announcer import Effect, Phrase, phrase
from companion.core.camera import Notice, Question
from companion.core.match import Match
from companion.core.records import View
from hardware.panel import Sound

KEPT = 6  # a stream skips screens when moves come quickly, so each screen has the latest few
KEPT_S = 5
REPEAT_S = 10  # a finding that a passing hand hides for less than this is not said again
LATE_S = 3  # a time call is left out if the clock has jumped further past it
LAST_SECONDS = 10  # each of which ticks


class Announcements:
    """All are numbered in one series, so that a page can tell which are new to it."""

    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self._numbers = count(1)
        self._recent: deque[tuple[float, View]] = deque(maxlen=KEPT)
        self._prompt: View = {"number": 0, "phrases": []}
        self._prompted: tuple[list[Phrase], int] | None = None  # the game's last prompt, and its turn
        self._hushed = 0
        self._found_at: dict[Question | Notice, float] = {}
        self._second: int | None = None  # that the countdown showed last

    def view(self) -> View:
        return {"news": [news for _, news in self._recent], "prompt": self._prompt, "hushed": self._hushed}

    def _add(self, effect: Effect | None, phrases: Iterable[Phrase] = ()) -> None:
        now = self._now()
        while self._recent and now - self._recent[0][0] > KEPT_S:
            self._recent.popleft()
        self._recent.append((now, {"number": next(self._numbers), "effect": effect, "phrases": list(phrases)}))

    def _ask(self, phrases: Iterable[Phrase]) -> None:
        self._prompt = {"number": next(self._numbers), "phrases": list(phrases)}

    def _prompt_anew(self, match: Match, has_news: bool) -> None:
        """The same words are said again only for a new turn that was announced."""
        phrases = [] if match.status.is_over else list(match.game.announcer.prompt(match.state))
        turn = match.status.turn
        if not self._prompted or phrases != self._prompted[0] or (has_news and turn != self._prompted[1]):
            self._prompted = phrases, turn
            self._ask(phrases)

    def hush(self) -> None:
        """What has not been said yet no longer holds."""
        self._hushed = next(self._numbers)
        self._recent.clear()
        self._prompt = {"number": 0, "phrases": []}
        self._prompted = None
        self._second = None

    def begin(self, match: Match) -> None:
        self.hush()
        self._found_at = {}
        if match.steps:  # the deal
            undealt = match.until(len(match.steps) - 1)
            self.move(undealt, match, None)
        self._prompt_anew(match, False)

    def move(self, before: Match, after: Match, sound: Sound | None) -> None:
        announcer = after.game.announcer
        step = after.steps[-1]
        effect = announcer.effect(step, sound)
        phrases = list(announcer.report(before.state, step, after.state))
        if after.status.is_over and not before.status.is_over:
            self.hush()
        if effect or phrases:
            self._add(effect, phrases)
        if effect or phrases or self._prompted:
            self._prompt_anew(after, bool(phrases))

    def pause(self, paused: bool) -> None:
        self._add(None, [phrase("paused" if paused else "resumed")])

    def _is_new(self, finding: Question | Notice) -> bool:
        now = self._now()
        is_new = now - self._found_at.get(finding, -math.inf) > REPEAT_S
        self._found_at[finding] = now
        return is_new

    def findings(self, match: Match, question: Question | None, notices: Sequence[Notice]) -> None:
        """Of several new notices only the first is said, as only the first is shown."""
        announcer = match.game.announcer
        if new := [notice for notice in notices if self._is_new(notice)]:
            self._add("question" if new[0].loud else None, [announcer.notice(match.state, new[0])])
        if question and self._is_new(question):
            self._add("question")
            self._ask(announcer.question(match.state, question))

    def time(self, match: Match, seconds_left: float) -> None:
        announcer = match.game.announcer
        left = announcer.countdown(match.state, seconds_left)
        before = self._second
        second = self._second = None if left is None else math.ceil(left)
        if before is None or second is None or not 0 < second < before:
            return
        due = (call for call in announcer.time_calls(match.state) if second <= call < min(before, second + LATE_S))
        calls = [phrase("left", time=call) for call in due]
        if calls or second <= LAST_SECONDS:
            self._add("tick" if second <= LAST_SECONDS else None, calls)
