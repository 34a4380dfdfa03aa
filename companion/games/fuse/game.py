"""FUSE as the table sees it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from pydantic import TypeAdapter

from companion.game import Game, Puzzle, Step, View
from companion.games.fuse import bot, dealing, drama, prints, rules, scoring, sharing, views
from companion.games.fuse import moves as m
from companion.games.fuse.box import Box
from companion.games.fuse.debrief import debrief
from companion.games.fuse.deck import load_deck
from companion.games.fuse.follower import Follower
from companion.games.fuse.setup import SECONDS, Options, Setup
from companion.games.fuse.state import Ship, evolve, start
from companion.records import require
from companion.storage.results import Result
from vision.read.mats.mat import Deck, NoMats
from vision.render.layout import Card

MOVES: TypeAdapter[m.Move] = TypeAdapter(m.Move)
EVENTS: TypeAdapter[m.Event] = TypeAdapter(m.Event)


class Fuse(Game[Ship]):
    real_time = True
    parse_setup = staticmethod(Setup.model_validate)
    parse_move = staticmethod(MOVES.validate_python)
    parse_event = staticmethod(EVENTS.validate_python)
    start = staticmethod(start)
    decide = staticmethod(rules.decide)
    evolve = staticmethod(evolve)
    random_move = staticmethod(bot.move)
    panel = staticmethod(drama.panel)
    sound = staticmethod(drama.sound)
    follower = staticmethod(Follower)

    def __init__(self, data: Path | None) -> None:
        self._printed, self._shipped, self._box = load_deck(data), load_deck(None), Box(data)

    def offer(self, last: Ship | None, players: Sequence[int]) -> View:
        agreed = last.setup.model_dump(include=set(Options.model_fields)) if last else {}
        return {"options": Options.model_validate(agreed).model_dump(), "playable": bool(players)}

    def setup(self, options: object, players: Sequence[int]) -> Setup:
        chosen = Options.model_validate(options)
        require(players, "nobody_here")
        bombs = {} if chosen.way == "clock" else self._box.bombs() if chosen.deck == "box" else self._printed
        setup = Setup(players=tuple(players), bombs=bombs, **chosen.model_dump())
        needed = setup.to_defuse + setup.cards_each * len(players)
        require(setup.way == "clock" or len(setup.in_play) >= needed, "deck_too_small")
        return setup

    def deal(self, setup: Setup, rng: Random) -> list[m.Move]:
        return list(dealing.deal(setup, rng)) if setup.pi_deals else []

    def players(self, state: Ship) -> Sequence[int]:
        return state.setup.players

    def is_over(self, state: Ship) -> bool:
        return state.outcome is not None

    def winners(self, state: Ship) -> Sequence[int]:
        return state.setup.players if state.outcome == "won" else ()

    def abandon(self) -> m.Move:
        return m.End(outcome="abandoned")

    def puzzles(self, state: Ship, steps: Sequence[Step]) -> list[Puzzle]:
        is_open = state.turn.roll and not (state.to_draw or state.outcome or any(state.owes.values()))
        return [Puzzle(None, sharing.hint, replace(state, pile=()))] if state.setup.hinted and is_open else []

    def simulated(self, state: Ship, steps: Sequence[Step], rng: Random, reference: bool) -> Iterable[m.Move]:
        return [bot.move(state, rng, shares_well=True)]

    def result(self, state: Ship, steps: Sequence[Step]) -> Result:
        setup, ending = state.setup, scoring.result(state, steps) or {}
        is_edited = setup.way != "clock" and setup.deck == "printed" and setup.bombs != self._shipped
        return Result(
            level=setup.level,
            outcome=ending["outcome"],
            players=setup.players,
            winners=self.winners(state),
            details=ending | {"edited": is_edited},
            merit=None if is_edited or ending["untallied"] else ending["score"],
            marked=state.marked,
            assisted=setup.hinted,
            scores=dict.fromkeys(setup.players, int(ending["score"])),
        )

    def debrief(self, setup: Setup, steps: Sequence[Step]) -> Puzzle | None:
        return None if setup.way == "clock" else Puzzle(None, debrief, (setup, steps))

    def may_tap(self, state: Ship, move: m.Move, player: int | None) -> bool:
        """The team has no secrets from each other, so whoever is nearest taps."""
        the_pis = isinstance(move, m.Shuffle | m.Mark) or (isinstance(move, m.Deal) and state.setup.pi_deals)
        the_cameras = isinstance(move, m.Roll | m.Reroll) and move.seen
        return not (the_pis or the_cameras) and move != self.time_up()

    def button(self, state: Ship) -> m.Move | None:
        if state.outcome or not rules.is_dealt(state):
            return None
        return m.Begin() if not state.begun else m.End(outcome="won") if state.setup.way == "clock" else None

    def can_take_back(self, move: m.Move) -> bool:
        return not isinstance(move, m.Shuffle | m.Deal | m.Put | m.Begin | m.Tally | m.Mark) and move != self.time_up()

    def told(self, state: Ship) -> Mapping[str, object]:
        return {"card": len(state.pile)}

    def mark(self, cause: str) -> m.Move:
        return m.Mark()

    def is_marked(self, state: Ship) -> bool:
        return state.marked

    def seconds(self, setup: Setup) -> float:
        return SECONDS

    def is_ticking(self, state: Ship) -> bool:
        return state.begun and not state.outcome

    def time_up(self) -> m.Move:
        return m.End(outcome="time_up")

    def is_watched(self, setup: Setup) -> bool:
        return setup.way != "clock"

    def sought(self, setup: Setup) -> Deck:
        if setup.way != "referee":
            return NoMats()
        return prints.coded(setup.bombs) if setup.deck == "printed" else prints.pictured(self._box.cards(), setup.bombs)

    def lay_out(self, state: Ship, rng: Random) -> list[Card]:
        return []

    def view(self, state: Ship, steps: Sequence[Step], player: int | None) -> View:
        return views.public(state, steps, self.can_take_back)
