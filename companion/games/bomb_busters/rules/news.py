"""What the table saw and heard of each step."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from companion.core.records import View
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.moves import Step
from companion.games.bomb_busters.rules.wires import RED

PUBLIC = m.Used, m.Called, m.Token, m.Missed, m.Foul, m.Recharged, m.Echo, m.Label, m.Offer, m.Swapped, m.Recount
LATER = m.Told, m.Signed, m.Pointed, m.Drawn, m.Restocked, m.Joined


def lines(step: Step) -> Iterator[View]:
    if isinstance(step.move, m.ByHand | m.Open | m.Ready):
        yield {"type": step.move.type}
    # Wires of one value are cut together, but each player reveals their own reds.
    for cut, events in groupby(step.events, lambda e: isinstance(e, m.Cut) and (e.value, e.value == RED and e.player)):
        if cut:
            cuts = [event for event in events if isinstance(event, m.Cut)]
            players = list(dict.fromkeys(c.player for c in cuts))
            places = [c.place for c in cuts if c.place]
            yield {"type": "cut", "value": cut[0], "count": len(cuts), "players": players, "places": places}
        else:
            yield from (event.model_dump(exclude={"wire"}) for event in events if isinstance(event, PUBLIC + LATER))


def actions(steps: Sequence[Step]) -> list[View]:
    """An answer belongs to the action that asked for it."""
    told: list[View] = []
    for step in steps:
        before = told.pop()["lines"] if m.completes(step.move) and told else []
        told.append({"step": step.id, "lines": [*before, *lines(step)]})
    return told


def last_actions(steps: Sequence[Step]) -> list[View]:
    """Two, since the last may have no lines."""
    firsts = [place for place, step in enumerate(steps) if not m.completes(step.move)]
    return actions(steps[min(firsts[-2:], default=0) :])


def places(action: View) -> set[tuple[int, int]]:
    """The wires that it concerned."""
    told = action["lines"]
    many = (place for line in told for key in ("targets", "places", "arrived") for place in line.get(key, ()))
    offered = (line["own"] for line in told[-1:] if line["type"] == "offer")
    return {*many, *(line["place"] for line in told if line.get("place")), *offered}
