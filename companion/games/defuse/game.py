"""Defuse! as the table sees it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import get_args

from pydantic import TypeAdapter, ValidationError

from companion.game import Game, Puzzle, Step, View
from companion.games.defuse import coach, drama, expert, layout, rules, trial, views
from companion.games.defuse import moves as m
from companion.games.defuse.debrief import debrief
from companion.games.defuse.follower import Follower
from companion.games.defuse.reference import simple_hint
from companion.games.defuse.setup import FIRST_BOMB, GUIDED, OWN_LEVEL, Level, Options, Setup, load_levels
from companion.games.defuse.state import Bomb, evolve
from companion.records import PI, RefusalError, require
from companion.storage.results import Result

MOVES: TypeAdapter[m.Move] = TypeAdapter(m.Move)
EVENTS: TypeAdapter[m.Event] = TypeAdapter(m.Event)


def _any_code(setup: Setup, rng: Random) -> m.Code:
    return m.Code(suits=tuple(rng.sample(rules.SUITS * setup.level.copies, setup.level.wires)))


def _first_expert(players: Sequence[int]) -> int:
    return players[0] if len(players) > 1 else PI


class Defuse(Game[Bomb]):
    parse_setup = staticmethod(Setup.model_validate)
    parse_move = staticmethod(MOVES.validate_python)
    parse_event = staticmethod(EVENTS.validate_python)
    start = staticmethod(Bomb)
    lay_out = staticmethod(layout.lay_out)
    decide = staticmethod(rules.decide)
    evolve = staticmethod(evolve)
    panel = staticmethod(drama.panel)
    sound = staticmethod(drama.sound)
    amends = staticmethod(rules.amends)
    follower = staticmethod(Follower)
    abandon = staticmethod(m.Abandon)
    time_up = staticmethod(m.TimeUp)

    def __init__(self, data: Path | None) -> None:
        self.levels, self._shipped = load_levels(data), load_levels(None)

    def _after(self, last: Bomb, players: Sequence[int]) -> Options:
        """The campaign: up a level after a win, and a new expert after every bomb that was played out."""
        was, outcome = last.setup, last.ending.outcome if last.ending else "abandoned"
        number = was.number + (outcome == "defused" and was.number != OWN_LEVEL)
        # Defusers are stored from the expert's left, so this also works when the expert has gone home.
        expert = next((player for player in self.players(last) if player in players), _first_expert(players))
        if len(players) < 2 or (was.pi_hints and was.number != FIRST_BOMB and len(was.defusers) > 1):
            expert = PI
        elif expert == was.expert and outcome != "abandoned":
            expert = players[(players.index(expert) + 1) % len(players)]
        kept = was.model_dump(include={"dealer", "variants", "coach"})
        return Options(number=number if number <= len(self.levels) else 1, expert=expert, **kept)

    def offer(self, last: Bomb | None, players: Sequence[int]) -> View:
        options = self._after(last, players) if last else Options(expert=_first_expert(players))
        own = last.setup.level if last and last.setup.number == OWN_LEVEL else self.levels[-1]
        return {
            "options": options.model_dump() | {"own": own.model_dump(exclude={"reconstructed"})},
            "levels": [level.model_dump() for level in self.levels],
            "playable": bool(players),
        }

    def _level(self, chosen: Options) -> Level:
        if chosen.number != OWN_LEVEL:
            require(FIRST_BOMB <= chosen.number <= len(self.levels), "stale")
            return (GUIDED, *self.levels)[chosen.number]
        try:
            return Level.model_validate(chosen.own)
        except ValidationError:
            raise RefusalError("cannot_be_won") from None

    def setup(self, options: object, players: Sequence[int]) -> Setup:
        chosen = Options.model_validate(options)
        if chosen.number == FIRST_BOMB:
            chosen = Options(number=FIRST_BOMB, expert=PI, coach=chosen.coach)
        require(players, "nobody_here")
        require(chosen.expert in (PI, *players), "stale")
        seats = (PI, *players) if chosen.expert == PI else (*players[players.index(chosen.expert) :], *players)
        defusers = tuple(dict.fromkeys(seats))[1:]
        require(defusers, "needs_a_defuser")
        return Setup(
            **chosen.model_dump(include={"number", "expert", "coach"}),
            dealer="pi" if chosen.expert == PI else chosen.dealer,
            variants=tuple(sorted(set(chosen.variants))),
            level=self._level(chosen),
            final=chosen.number == len(self.levels),
            defusers=defusers,
        )

    def deal(self, setup: Setup, rng: Random) -> list[m.Move]:
        if setup.dealer == "expert":
            return []
        code, short_of_a_king = _any_code(setup, rng), setup.pi_hints and "hard_mode" in setup.variants
        return [code, m.MissingKing(suit=rng.choice(rules.SUITS))] if short_of_a_king else [code]

    def random_move(self, state: Bomb, rng: Random) -> m.Move:
        if not state.code:
            return _any_code(state.setup, rng)
        moves: list[m.Move] = [m.MissingKing(suit=rng.choice(rules.SUITS)), m.Begin(), m.PlayOn(), m.KeepCode()]
        moves += [m.NoHint(), m.Wait(), *rules.true_hints(state), *(m.Pass(player=p) for p in state.setup.defusers)]
        moves += [m.Cut(wire=state.wire, tool=tool) for tool in get_args(m.Tool)]
        return rng.choice([move for move in moves if not rules.refusal(state, move)])

    def puzzles(self, state: Bomb, steps: Sequence[Step]) -> list[Puzzle]:
        setup = state.setup
        if not (setup.pi_hints or setup.coach) or state.unseen or rules.refusal(state, m.NoHint()):
            return []
        signal = coach.lesson if setup.number == FIRST_BOMB else expert.signal
        return [Puzzle(setup.expert, signal if setup.pi_hints else coach.for_the_expert, expert.seat_of(state))]

    def simulated(self, state: Bomb, steps: Sequence[Step], rng: Random, reference: bool) -> Iterable[m.Move]:
        if "hard_mode" in state.setup.variants and not state.missing_king:
            return [m.MissingKing(suit=rng.choice(rules.SUITS))]
        return trial.moves(state, rng, simple_hint if reference else trial.planned_hint)

    def result(self, state: Bomb, steps: Sequence[Step]) -> Result:
        setup, ending = state.setup, state.ending or m.Ending(outcome="abandoned")
        details = {"number": setup.number, "sparks": state.sparks, "cut": state.wire - 1, "cause": ending.cause}
        is_edited = setup.number > FIRST_BOMB and (setup.level,) != self._shipped[setup.number - 1 : setup.number]
        holds_records = ending.outcome == "defused" and setup.number > FIRST_BOMB and not is_edited
        return Result(
            level={FIRST_BOMB: "first", OWN_LEVEL: "own"}.get(setup.number, str(setup.number)),
            outcome=ending.outcome,
            players=self.players(state),
            winners=self.winners(state),
            details=details | {"wires": setup.level.wires, "edited": is_edited},
            merit=-100 * state.sparks - state.turns if holds_records else None,
            marked=self.is_marked(state),
            assisted=setup.coached,
        )

    def debrief(self, setup: Setup, steps: Sequence[Step]) -> Puzzle:
        return Puzzle(None, debrief, (setup, steps))

    def is_replayed(self, move: m.Move) -> bool:
        return isinstance(move, m.Hint | m.King | m.Cut | m.Wait) or (isinstance(move, m.Signal) and bool(move.king))

    def replayed(self, state: Bomb, steps: Sequence[Step]) -> View:
        return views.public(replace(state, disclosed=True), steps)

    def may_tap(self, state: Bomb, move: m.Move, player: int | None) -> bool:
        expert = player == state.setup.expert
        match move:
            case m.Code():
                return expert and state.setup.dealer == "expert"
            case m.Hint() | m.King() | m.NoHint() | m.MissingKing() | m.KeepCode():
                return expert
            case m.Pass():
                return player in (move.player, None)
        return isinstance(move, m.Cut | m.Wait | m.Show | m.Begin | m.Flip | m.PlayOn | m.Abandon | m.Disclose)

    def can_take_back(self, move: m.Move) -> bool:
        return isinstance(move, m.Hint | m.King | m.NoHint | m.Cut | m.Wait | m.Show | m.Pass | m.TimeUp | m.Abandon)

    def told(self, state: Bomb) -> Mapping[str, object]:
        return {"verdict": (len(state.verdicts), state.disclosed), "hint": state.setup.pi_hints and len(state.kings)}

    def mark(self, cause: str) -> m.Move:
        return m.Mark.model_validate({"blemish": f"{cause}_undone"})

    def is_marked(self, state: Bomb) -> bool:
        return bool(state.blemishes)

    def need_phones_for(self, state: Bomb, move: m.Move) -> Sequence[int]:
        return (state.setup.expert,) if isinstance(move, m.Begin) else ()

    def pictured(self, move: m.Move) -> str | None:
        match move:
            case m.Cut():
                return move.card or move.tool
            case m.King() | m.Hint():
                return f"K{move.suit}"
            case m.Draw(card=card) | m.Wait(drawn=card) | m.Deal(cards=[card]):
                return card
        return None

    def restate(self, state: Bomb, step: Step) -> list[m.Move]:
        """What was played stays played, even if a corrected code makes one of its hints false."""
        first = step.events[0]
        if isinstance(step.move, m.Signal):
            return [step.move]
        if isinstance(first, m.Show):
            return [first.model_copy(update={"unseen": state.unseen})]
        if isinstance(first, m.King | m.Expose):  # a turn that ran into a false King was not played
            return [first]
        trusted = state.false_king and isinstance(first, m.Verdict | m.Wait)
        return [m.Expose(), m.PlayOn(), step.move] if trusted else [step.move]

    def turn(self, state: Bomb) -> int:
        return state.turns

    def players(self, state: Bomb) -> Sequence[int]:
        return state.setup.expert, *state.setup.defusers

    def is_over(self, state: Bomb) -> bool:
        return state.ending is not None

    def winners(self, state: Bomb) -> Sequence[int]:
        return self.players(state) if state.ending and state.ending.outcome == "defused" else ()

    def keepers(self, state: Bomb) -> Sequence[int]:
        known = state.disclosed or state.wire > state.setup.level.wires
        return () if known else (state.setup.expert,)

    def seconds(self, setup: Setup) -> float | None:
        return setup.level.seconds if "sand_timer" in setup.variants else None

    def is_ticking(self, state: Bomb) -> bool:
        return state.begun and not (state.ending or state.halted or state.dispute)

    def button(self, state: Bomb) -> m.Move | None:
        if state.halted:
            return m.PlayOn()
        move = m.Wait() if state.begun else m.Begin()
        return None if rules.refusal(state, move) or state.fuse == 1 else move  # a stray press must not set it off

    def view(self, state: Bomb, steps: Sequence[Step], player: int | None) -> View:
        secret = views.secret(state, steps) if player == state.setup.expert else None
        coaching = coach.for_the_defusers(state) if state.setup.coached and self.is_ticking(state) else None
        return views.public(state, steps) | {"secret": secret, "coach": coaching}
