"""What chance decides before a mission."""

from itertools import islice
from random import Random

from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.setup import Setup
from companion.games.bomb_busters.rules.wires import COPIES, RED, YELLOW, printed


def deal(setup: Setup, rng: Random) -> list[m.Move]:
    """With the box, people fetch what the kit lists and deal the tiles themselves."""
    mission = setup.mission
    reds, yellows = (rng.sample(range(1, mission.blue), draw.shown) for draw in (mission.red, mission.yellow))
    equipment = rng.sample(mission.cards, setup.equipment_dealt)
    kit = m.Kit(equipment=tuple(equipment), reds=tuple(sorted(reds)), yellows=tuple(sorted(yellows)))
    if not setup.pi_deals:
        return [kit]
    wires = [str(number) for number in range(1, mission.blue + 1)] * COPIES
    wires += [printed(number, RED) for number in reds[: mission.red.used]]
    wires += [printed(number, YELLOW) for number in yellows[: mission.yellow.used]]
    pile = iter(rng.sample(wires, len(wires)))
    return [m.Deal(stands=tuple(tuple(sorted(islice(pile, count), key=float)) for count in setup.counts)), kit]
