"""What a game says aloud. The whole room hears it, so nothing here may depend on a secret."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Generic, Literal

from companion.core.camera import Notice, Question
from companion.core.records import View
from companion.core.rules import Event, Move, State, Step
from hardware.panel import Sound

# Loudspeakers can do more than a buzzer. "defused", "exploded" and "blast" also fill the screens.
Effect = Sound | Literal["miss", "card", "dice", "place", "alarm", "defusal", "score", "blast"]
Phrase = tuple[str, View]  # its key in a phrases.json, and what fills its slots

TIME_CALLS = *range(600, 0, -60), 30, 10  # seconds left


def phrase(key: str, /, **slots: object) -> Phrase:
    """`name` and `mate` are players, `number` is one, and any other slot names a kind of word. A list is read out."""
    return key, slots


LOOK = phrase("look")  # for a question or a notice that has no words of its own


class Announcer(ABC, Generic[State, Move, Event]):
    @abstractmethod
    def report(self, before: State, step: Step[Move, Event], after: State, /) -> Iterable[Phrase]:
        """What has happened. Where the effect fills the screens, the first phrase is their headline."""

    @abstractmethod
    def prompt(self, state: State, /) -> Iterable[Phrase]:
        """Whose turn it is. It is said when it changes, unless play has moved on by then."""

    def effect(self, step: Step[Move, Event], sound: Sound | None, /) -> Effect | None:
        """For a step at which the prop plays that sound."""
        return sound

    def question(self, state: State, question: Question, /) -> Iterable[Phrase]:
        return [LOOK]

    def notice(self, state: State, notice: Notice, /) -> Phrase:
        return LOOK

    def countdown(self, state: State, seconds_left: float, /) -> float | None:
        """The time that the table believes it has."""
        return seconds_left

    def time_calls(self, state: State, /) -> Sequence[int]:
        return TIME_CALLS
