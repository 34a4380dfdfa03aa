"""A bomb as the rulebook lays it out, for the simulated table."""

from random import Random

from companion.games.defuse.rules.rulebook import SUITS
from companion.games.defuse.rules.state import TOOLS, Bomb, tool_of
from vision.camera.simulated import secret_card
from vision.render.layout import SIZE, Card
from vision.scene import JOKER

PITCH = 178
STEP = 190j  # from a wire to the place below it
WIRES_Y, HANDS_Y = 330, 900
FUSE_AT = complex(1760, WIRES_Y + 60)


def wire_at(wire: int, wires: int) -> complex:
    return complex(830 + (wire - (wires + 1) / 2) * PITCH, WIRES_Y)


def hand_at(place: int) -> complex:
    return complex(130 + place * 138, HANDS_Y)


def _kings(bomb: Bomb) -> list[Card]:
    """They wait beyond the camera's view, as in the expert's hand."""
    wires = bomb.setup.level.wires
    kings = {
        f"K{suit}": Card(f"K{suit}", complex(SIZE[0] + 120, 220 + place * 215)) for place, suit in enumerate(SUITS)
    }
    for place, king in enumerate(bomb.kings):
        depth = 1 + sum(other.wire == king.wire for other in bomb.kings[:place]) / 2
        kings[king.card] = Card(king.card, wire_at(king.wire, wires) + depth * STEP, 90 * (king.lay == "crosswise"))
    return list(kings.values())


def lay_out(bomb: Bomb, rng: Random) -> list[Card]:
    """Cards that nobody has seen yet are dealt afresh."""
    setup = bomb.setup
    wires = bomb.setup.level.wires
    cards = [secret_card(wire, wire_at(wire, wires)) for wire in range(1, wires + 1)]
    known = bomb.hands | bomb.spent
    pile = [tool for tool in TOOLS + [JOKER] * ("safety_pin" in setup.variants) if tool not in known]
    rng.shuffle(pile)
    for place, verdict in enumerate(bomb.verdicts):
        name = verdict.card or next((tool for tool in pile if tool_of(tool) == verdict.tool), None)
        pile = [tool for tool in pile if tool != name]
        earlier = sum(other.wire == verdict.wire for other in bomb.verdicts[:place])
        offset = 0 if verdict.result == "cut" else 25 * earlier - STEP
        cards += [Card(name, wire_at(verdict.wire, wires) + offset)] if name else []
    hands = sorted(bomb.hands) or [pile.pop() for _ in range(min(setup.dealt, len(pile)))]
    cards += [Card(name, hand_at(place)) for place, name in enumerate(hands)]
    fuse = pile if bomb.fuse is None else pile[: bomb.fuse + bomb.owed]
    cards += [Card(name, FUSE_AT, rng.uniform(-3, 3), face_up=False) for name in fuse]
    return cards if setup.pi_hints else [*cards, *_kings(bomb)]
