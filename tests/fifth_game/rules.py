"""One player knows a number. The others lay cards in turn, and are told "higher" or "lower" until they hit it."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from companion.core.records import Record
from companion.core.rules import Controls, Rules, Status, Undo
from errors import require

NUMBERS = range(2, 11)


class Setup(Record):
    players: tuple[int, ...]  # the keeper first
    tries: int


class Hide(Record):
    type: Literal["hide"] = "hide"
    number: int


class Guess(Record):
    type: Literal["guess"] = "guess"
    number: int


class Verdict(Record):
    type: Literal["verdict"] = "verdict"
    number: int
    answer: Literal["higher", "lower", "hit"]


class Abandon(Record):
    type: Literal["abandon"] = "abandon"


class Mark(Record):
    type: Literal["mark"] = "mark"


Move = Annotated[Hide | Guess | Abandon | Mark, Field(discriminator="type")]
Event = Annotated[Hide | Verdict | Abandon | Mark, Field(discriminator="type")]


@dataclass(frozen=True)
class State:
    setup: Setup
    secret: int | None = None
    verdicts: tuple[Verdict, ...] = ()
    abandoned: bool = False
    marked: bool = False

    @property
    def open(self):
        return [number for number in NUMBERS if all(verdict.number != number for verdict in self.verdicts)]

    @property
    def outcome(self):
        if self.abandoned:
            return "abandoned"
        if self.verdicts and self.verdicts[-1].answer == "hit":
            return "won"
        return "lost" if len(self.verdicts) == self.setup.tries else None


class HunchRules(Rules):
    setups = TypeAdapter(Setup)
    moves = TypeAdapter(Move)
    events = TypeAdapter(Event)
    start = staticmethod(State)
    abandon = staticmethod(Abandon)

    def decide(self, state, move):
        require(not state.outcome or isinstance(move, Mark), "game_over")
        require(not (state.secret and isinstance(move, Hide)), "already_begun")
        if not isinstance(move, Guess):
            return [move]
        require(move.number in state.open, "guessed_before")
        answer = "higher" if state.secret > move.number else "lower" if state.secret < move.number else "hit"
        return [Verdict(number=move.number, answer=answer)]

    def evolve(self, state, event):
        match event:
            case Hide():
                return replace(state, secret=event.number)
            case Verdict():
                return replace(state, verdicts=(*state.verdicts, event))
            case Abandon():
                return replace(state, abandoned=True)
        return replace(state, marked=True)

    def status(self, state):
        players = state.setup.players
        return Status(
            players=players,
            is_over=bool(state.outcome),
            winners=players if state.outcome == "won" else (),
            is_marked=state.marked,
            is_ticking=not state.outcome,
            turn=len(state.verdicts),
            keepers=() if state.outcome else players[:1],
        )


class HunchControls(Controls):
    def may_tap(self, state, move, player):
        return isinstance(move, Abandon) or (isinstance(move, Guess) and player != state.setup.players[0])


class HunchUndo(Undo):
    def can_take_back(self, move):
        return isinstance(move, Guess | Abandon)

    def told(self, state):
        return {"verdict": len(state.verdicts)}

    def mark(self, cause):
        return Mark()
