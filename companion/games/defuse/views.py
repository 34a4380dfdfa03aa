"""What each seat may see. Every field is listed here on purpose; nothing is hidden by deleting it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from companion.core.records import View
from companion.core.views import Result, Views
from companion.games.defuse.bots import coach
from companion.games.defuse.panel import panel, sound
from companion.games.defuse.rules import moves as m
from companion.games.defuse.rules.contract import status
from companion.games.defuse.rules.moves import Step
from companion.games.defuse.rules.rulebook import SUITS, true_hints
from companion.games.defuse.rules.setup import FIRST_BOMB, OWN_LEVEL
from companion.games.defuse.rules.state import CODE_RANKS, Bomb, evolve

LOGGED = m.King, m.NoHint, m.Verdict, m.Wait, m.Show, m.Pass, m.Ending


def _wire(bomb: Bomb, number: int) -> View:
    cut = number < bomb.wire
    return {
        "number": number,
        "cut": cut,
        "suit": bomb.code[number - 1] if bomb.code and (cut or bomb.disclosed) else None,
        "sparks": [v.tool for v in bomb.verdicts if v.wire == number and v.result == "spark"],
        "kings": [{"suit": k.suit, "lay": k.lay, "false": k in bomb.exposed} for k in bomb.kings if k.wire == number],
    }


def _log(steps: Sequence[Step]) -> list[View]:
    """The turns so far. Each but the Pi's can be taken back or corrected."""
    log: list[View] = []
    wire = 1
    for step in steps:
        event = step.events[0]
        if isinstance(event, m.Withdraw):
            log.remove(next(entry for entry in reversed(log) if entry["type"] == "king"))
        elif isinstance(event, LOGGED):
            if isinstance(event, m.Verdict | m.Wait):  # by then, nobody will correct a tapped card
                log = [entry for entry in log if entry["type"] != "show"]
            log.append({"step": step.id, "wire": wire, "by_pi": isinstance(step.move, m.Signal), **event.model_dump()})
            wire += isinstance(event, m.Verdict) and event.result == "cut"
    return log


def _tools(bomb: Bomb) -> list[m.Tool]:
    joker = "safety_pin" in bomb.setup.variants and all(v.tool != "JOKER" for v in bomb.verdicts)
    return [*SUITS, "JOKER"] if joker else [*SUITS]


def public(bomb: Bomb, steps: Sequence[Step]) -> View:
    setup = bomb.setup
    dispute = bomb.dispute
    return {
        "number": setup.number,
        "level": setup.level.model_dump(),
        "final": setup.final,
        "variants": list(setup.variants),
        "dealer": setup.dealer,
        "expert": setup.expert,
        "defusers": list(setup.defusers),
        "dealt": setup.dealt,
        "has_code": bool(bomb.code),
        "has_missing_king": bomb.missing_king is not None,
        "flipped": bomb.flipped,
        "begun": bomb.begun,
        "wire": bomb.wire,
        "wires": [_wire(bomb, number) for number in range(1, setup.level.wires + 1)],
        "tools": _tools(bomb),
        "sparks": bomb.sparks,
        "fuse": bomb.fuse,
        "owed": bomb.owed if bomb.dealt is not None else 0,
        "unseen": bomb.unseen if setup.pi_hints or setup.coach else 0,
        "pi_hints": setup.pi_hints,
        "hinted": bomb.hinted,
        "no_hint": bomb.no_hint,
        "passed": sorted(bomb.passed),
        "false_king": bomb.exposed[-1].model_dump() if bomb.halted else None,
        "dispute": dispute.model_dump() if dispute else None,
        "ending": bomb.ending.model_dump() if bomb.ending else None,
        "disclosed": bomb.disclosed,
        "blemishes": sorted(bomb.blemishes),
        "log": _log(steps),
    }


def _mended_code(bomb: Bomb, reveal: m.Reveal) -> list[m.Suit]:
    """The likeliest slip: two wires swapped, or one suit mistyped."""
    code = list(bomb.code)
    place = reveal.wire - 1
    confirmed = {earlier.wire - 1 for earlier in bomb.reveals}
    others = [i for i, suit in enumerate(code) if suit == reveal.suit and i not in confirmed]
    if others and Counter(code)[reveal.suit] == bomb.setup.level.copies:
        code[min(others, key=lambda i: (i < place, abs(i - place)))] = code[place]
    code[place] = reveal.suit
    return code


def secret(bomb: Bomb, steps: Sequence[Step]) -> View:
    used = {king.suit for king in bomb.kings} | {bomb.missing_king}
    return {
        "code": list(bomb.code),
        "code_step": next((step.id for step in reversed(steps) if isinstance(step.move, m.Code)), None),
        "mended_code": _mended_code(bomb, bomb.dispute) if bomb.dispute else None,
        "missing_king": bomb.missing_king,
        "kings": [suit for suit in SUITS if suit not in used],
        "hints": [hint.model_dump() for hint in true_hints(bomb)],
        "other_hints": [hint.model_dump() for hint in true_hints(evolve(bomb, m.Withdraw()))] if bomb.hinted else [],
        "false_king": bomb.false_king.model_dump() if bomb.false_king else None,
    }


def _faces(bomb: Bomb, is_expert: bool) -> dict[int, str]:
    """The code cards that may be seen on the simulated table, by wire. A suit's Ace comes before its 2."""
    code = bomb.code if is_expert or bomb.disclosed else bomb.code[: bomb.wire - 1]
    return {wire: CODE_RANKS[suit in code[: wire - 1]] + suit for wire, suit in enumerate(code, 1)}


class DefuseViews(Views[Bomb, m.Move, m.Event]):
    panel = staticmethod(panel)
    sound = staticmethod(sound)

    def view(self, state: Bomb, steps: Sequence[Step], player: int | None) -> View:
        is_expert = player == state.setup.expert
        code = secret(state, steps) if is_expert else None
        coaching = coach.for_the_defusers(state) if state.setup.coached and status(state).is_ticking else None
        return public(state, steps) | {"secret": code, "coach": coaching, "faces": _faces(state, is_expert)}

    def result(self, state: Bomb, steps: Sequence[Step]) -> Result:
        setup = state.setup
        ending = state.ending or m.Ending(outcome="abandoned")
        details = {"number": setup.number, "sparks": state.sparks, "cut": state.wire - 1, "cause": ending.cause}
        holds_records = ending.outcome == "defused" and setup.number > FIRST_BOMB
        return Result(
            level={FIRST_BOMB: "first", OWN_LEVEL: "own"}.get(setup.number, str(setup.number)),
            outcome=ending.outcome,
            players=state.setup.players,
            winners=status(state).winners,
            details=details | {"wires": setup.level.wires},
            merit=-100 * state.sparks - state.turns if holds_records else None,
            marked=bool(state.blemishes),
            assisted=setup.coached,
        )

    def is_replayed(self, move: m.Move) -> bool:
        return isinstance(move, m.Hint | m.King | m.Cut | m.Wait) or (isinstance(move, m.Signal) and bool(move.king))

    def replayed(self, state: Bomb, steps: Sequence[Step]) -> View:
        return public(replace(state, disclosed=True), steps)
