"""The guided first game: its wires, and which lesson is due. That follows from what the whole table has seen."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, get_args

from companion.core.records import BOTS
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules import news
from companion.games.bomb_busters.rules.missions import FEWEST_BLUES, FURTHEST, Mission
from companion.games.bomb_busters.rules.moves import Step
from companion.games.bomb_busters.rules.setup import Setup
from companion.games.bomb_busters.rules.state import State
from companion.games.bomb_busters.rules.wires import COPIES

Lesson = Literal["token", "dual", "miss", "detector", "solo"]  # the solo cut is last, since it waits for its chance
LESSONS: tuple[Lesson, ...] = get_args(Lesson)
MISSION = Mission(blue=FEWEST_BLUES, equipment=(), dial=FURTHEST)


def has_a_solo_cut(setup: Setup, deal: m.Deal) -> bool:
    """A person who holds three of a value is left with the last two, however the game goes."""
    hands = zip(setup.owners, deal.stands, strict=True)
    held = Counter((owner, wire) for owner, wires in hands if owner not in BOTS for wire in wires)
    return COPIES - 1 in held.values()


def _shown(step: Step) -> Iterator[Lesson]:
    for line in news.lines(step):
        if line["type"] == "cut":
            yield "dual" if line["players"][1:] else "solo"
        elif line["type"] == "missed":
            yield "miss"
        elif line["type"] == "used":  # there is no other equipment
            yield "detector"


def learnt(state: State, steps: Sequence[Step]) -> set[Lesson]:
    """What a person has done. Watching a bot does not count."""
    done: set[Lesson] = set() if state.opening else {"token"}
    active = state.setup.captain
    for step in steps:
        if active not in BOTS:
            done.update(_shown(step))
        active = next((event.player for event in step.events[::-1] if isinstance(event, m.Turn)), active)
    return done


def current(state: State, steps: Sequence[Step]) -> Lesson | None:
    """A detector's lesson lasts until its cut is over, and nobody is told to miss next to the skull."""
    if state.in_use and state.active not in BOTS:
        return "detector"
    done = learnt(state, steps) | ({"miss"} if state.dial == 1 else set())
    return next((lesson for lesson in LESSONS if lesson not in done), None)
