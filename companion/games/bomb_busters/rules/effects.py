"""What mechanisms and the base rules both do to the table: lay components, shuffle, and move the dial."""

import hashlib
from collections.abc import Iterable
from typing import TypeVar

from pydantic_core import to_jsonable_python

from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.missions import FURTHEST
from companion.games.bomb_busters.rules.state import Ruling, State

Item = TypeVar("Item")


def lay(rule: Ruling, **parts: object) -> None:
    for part, to in parts.items():
        if getattr(rule.state.board, part) != to:
            rule(m.Laid(part=part, to=to_jsonable_python(to)))


def hide(rule: Ruling, **parts: object) -> None:
    rule(*(m.Laid(part=part, to=to_jsonable_python(to), is_hidden=True) for part, to in parts.items()))


def shuffled(seed: int, deck: str, items: Iterable[Item]) -> tuple[Item, ...]:
    """A deck of that name has the same order each time."""
    keyed = {hashlib.sha256(f"{seed} {deck} {place}".encode()).digest(): item for place, item in enumerate(items)}
    return tuple(keyed[key] for key in sorted(keyed))


def number_deck(state: State, shuffles: int = 0) -> tuple[int, ...]:
    return shuffled(state.hidden.seed, f"numbers {shuffles}", state.setup.numbers)


def draw_a_number(rule: Ruling) -> int | None:
    """The next that is not finished. An empty deck is shuffled anew."""
    state = rule.state
    drawn = state.board.drawn
    while state.unfinished:
        shuffles, place = divmod(drawn, len(state.setup.numbers))
        drawn += 1
        if (number := number_deck(state, shuffles)[place]) in state.unfinished:
            lay(rule, drawn=drawn)
            return number
    return None


def end(rule: Ruling, outcome: m.Outcome) -> None:
    if not rule.state.outcome:
        rule(m.End(outcome=outcome))


def advance_the_dial(rule: Ruling, steps: int = 1) -> None:
    if steps and not rule.state.outcome:
        rule(m.Dial(steps=max(0, rule.state.dial - steps)))
        if not rule.state.dial:
            end(rule, "detonator")


def lose_a_step(rule: Ruling, steps: int = 1) -> None:
    rule(m.Told(by="basics", about="lost", number=steps))
    advance_the_dial(rule, steps)


def gain_a_step(rule: Ruling) -> None:
    if rule.state.dial < FURTHEST:
        rule(m.Told(by="basics", about="gained"), m.Dial(steps=rule.state.dial + 1))
