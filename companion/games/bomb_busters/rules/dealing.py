"""What chance decides before a mission."""

from itertools import islice
from random import Random

from companion.games.bomb_busters.rules import lessons
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.mixing import mechanisms_of
from companion.games.bomb_busters.rules.setup import Setup
from companion.games.bomb_busters.rules.wires import COPIES, RED, YELLOW, printed

SEED_BITS = 52  # as many as any reader of JSON keeps


def _kit(setup: Setup, seed: int, rng: Random) -> m.Kit | None:
    """Those of its wires that are in play come first."""
    mission = setup.mission
    reds, yellows = (rng.sample(range(1, mission.blue), draw.shown) for draw in (mission.red, mission.yellow))
    equipment = rng.sample(mission.cards, setup.equipment_dealt)
    kit: m.Kit | None = m.Kit(equipment=tuple(equipment), reds=tuple(reds), yellows=tuple(yellows))
    for each in mechanisms_of(mission):
        kit = kit and each.kit(setup, seed, kit)
    return kit


def _shuffled(setup: Setup, seed: int, wires: list[str], rng: Random) -> m.Deal | None:
    pile = iter(rng.sample(wires, len(wires)))
    stands = tuple(tuple(islice(pile, count)) for count in setup.counts)
    deal: m.Deal | None = m.Deal(stands=stands, aside=tuple(pile))
    for each in mechanisms_of(setup.mission):
        deal = deal and each.deal(setup, seed, deal)
    if deal and setup.is_guided and not lessons.has_a_solo_cut(setup, deal):
        return None
    return deal


def _sorted(deal: m.Deal) -> m.Deal:
    """Marked wires stay at their ends."""
    marked = dict(deal.marked)

    def in_order(stand: int, wires: tuple[str, ...]) -> tuple[str, ...]:
        rest = iter(sorted((wire for at, wire in enumerate(wires) if (stand, at) not in marked), key=float))
        return tuple(wire if (stand, at) in marked else next(rest) for at, wire in enumerate(wires))

    return deal.model_copy(update={"stands": tuple(in_order(*stand) for stand in enumerate(deal.stands))})


def deal(setup: Setup, rng: Random) -> list[m.Move]:
    """With the box, people fetch what the kit lists and deal the tiles themselves."""
    mission = setup.mission
    seed = rng.getrandbits(SEED_BITS) if mission.is_briefed else 0
    first: list[m.Move] = [m.Shuffle(seed=seed)] * mission.is_briefed
    while not (drawn := _kit(setup, seed, rng)):
        pass
    kit = m.Kit(equipment=drawn.equipment, reds=tuple(sorted(drawn.reds)), yellows=tuple(sorted(drawn.yellows)))
    if not setup.pi_deals:
        return [*first, kit]
    wires = list(map(str, setup.numbers)) * COPIES
    wires += [printed(number, RED) for number in drawn.reds[: mission.red.used]]
    wires += [printed(number, YELLOW) for number in drawn.yellows[: mission.yellow.used]]
    while not (dealt := _shuffled(setup, seed, wires, rng)):
        pass
    return [*first, _sorted(dealt), kit]
