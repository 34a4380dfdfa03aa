"""The rules as the table calls them."""

from collections.abc import Mapping, Sequence

from pydantic import TypeAdapter

from companion.core.rules import Controls, Rules, Status, Undo
from companion.games.defuse.rules import moves as m
from companion.games.defuse.rules import rulebook
from companion.games.defuse.rules.moves import Step
from companion.games.defuse.rules.setup import Setup
from companion.games.defuse.rules.state import Bomb, evolve


def status(bomb: Bomb) -> Status:
    setup = bomb.setup
    is_defused = bomb.ending is not None and bomb.ending.outcome == "defused"
    is_code_known = bomb.disclosed or bomb.wire > setup.level.wires
    return Status(
        players=setup.players,
        is_over=bomb.ending is not None,
        winners=setup.players if is_defused else (),
        is_marked=bool(bomb.blemishes),
        is_ticking=bomb.begun and not (bomb.ending or bomb.halted or bomb.dispute),
        turn=bomb.turns,
        keepers=() if is_code_known else (setup.expert,),
    )


class DefuseRules(Rules[Setup, Bomb, m.Move, m.Event]):
    setups = TypeAdapter(Setup)
    moves: TypeAdapter[m.Move] = TypeAdapter(m.Move)
    events: TypeAdapter[m.Event] = TypeAdapter(m.Event)
    start = staticmethod(Bomb)
    decide = staticmethod(rulebook.decide)
    evolve = staticmethod(evolve)
    status = staticmethod(status)
    abandon = staticmethod(m.Abandon)
    time_up = staticmethod(m.TimeUp)

    def seconds(self, setup: Setup) -> float | None:
        return setup.level.seconds if "sand_timer" in setup.variants else None


class DefuseControls(Controls[Bomb, m.Move]):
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

    def need_phones_for(self, state: Bomb, move: m.Move) -> Sequence[int]:
        return (state.setup.expert,) if isinstance(move, m.Begin) else ()

    def button(self, state: Bomb) -> m.Move | None:
        if state.halted:
            return m.PlayOn()
        move = m.Wait() if state.begun else m.Begin()
        return None if rulebook.refusal(state, move) or state.fuse == 1 else move  # a stray press must not set it off


class DefuseUndo(Undo[Bomb, m.Move, m.Event]):
    amends = staticmethod(rulebook.amends)

    def can_take_back(self, move: m.Move) -> bool:
        return isinstance(move, m.Hint | m.King | m.NoHint | m.Cut | m.Wait | m.Show | m.Pass | m.TimeUp | m.Abandon)

    def told(self, state: Bomb) -> Mapping[str, object]:
        return {"verdict": (len(state.verdicts), state.disclosed), "hint": state.setup.pi_hints and len(state.kings)}

    def mark(self, cause: str) -> m.Move:
        return m.Mark.model_validate({"blemish": f"{cause}_undone"})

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
