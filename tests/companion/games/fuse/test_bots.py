"""The best sharing of a roll, and the debrief."""

from dataclasses import replace
from random import Random

import pytest

from companion.core import simulation
from companion.games.fuse.bots import sharing, team
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.state import evolve
from companion.games.registry import GAMES
from tests.support.party import KIOSK, Party

GAME = GAMES["fuse"].load(None)


def rolls(players, seed, **options):
    rng = Random(seed)
    match = simulation.dealt(GAME, players, rng, {"hints": True} | options)
    while not match.state.outcome:
        if GAME.bots.puzzles(match.state, ()) and not match.state.turn.takers:
            yield match.state
        match = match.play(team.move(match.state, rng, 12))


def laid(ship, die, card, space):
    return evolve(ship, m.Placed(card=card, space=space, die=die, rolled=die))


def every_sharing(ship):
    yield ship
    for die in set(ship.turn.roll):
        for home in ship.homes(die):
            yield from every_sharing(laid(ship, die, *home))


@pytest.mark.parametrize(("players", "variants"), [(1, []), (2, ["six_pointers"]), (3, []), (3, ["must_take"])])
def test_no_legal_sharing_is_better(players, variants):
    ships = list(rolls(players, players, variants=variants))[:8]
    for ship in ships:

        def cost(after, ship=ship):
            unused = sum(sharing.unused_costs(ship, die) for die in after.turn.roll)
            return unused + sum(sharing.needed(ship, card, load) for card, load in after.loads.items())

        shared = ship
        for take in sharing.best_sharing(ship):
            assert (take.card, take.space) in shared.homes(take.die)
            shared = laid(shared, take.die, take.card, take.space)
        assert cost(shared) == pytest.approx(min(map(cost, every_sharing(ship))))
    assert len(ships) == 8


def test_the_order_of_the_deck_never_changes_the_hint():
    for ship in rolls(2, 0):
        (puzzle,), (twin,) = (GAME.bots.puzzles(replace(ship, pile=pile), ()) for pile in (ship.pile, ship.pile[::-1]))
        assert (puzzle, puzzle.solved()) == (twin, twin.solved())


@pytest.mark.parametrize(
    ("options", "hinted"), [({}, False), ({"hints": True}, True), ({"hints": True, "level": "standard"}, False)]
)
def test_hints_are_for_training_games_that_ask_for_them(options, hinted):
    party = Party()
    party.do(KIOSK, "start", game="fuse", options=options)
    party.move(KIOSK, "begin")
    party.move(KIOSK, "roll", dice=["red 1", "blue 2"], after=0)
    assert party.view()["advice"] is None
    party.move(KIOSK, "roll", dice=["green 3"], after=2)
    assert bool(party.view()["advice"]) == hinted


@pytest.mark.parametrize("way", ["no_cards", "referee"])
def test_the_debrief_accounts_for_every_second_and_every_die(way):
    rng, left = Random(3), 600
    match = simulation.dealt(GAME, 2, rng, {"way": way, "level": "elite"})
    while not match.state.outcome:
        move = team.move(match.state, rng)
        left -= 3 * isinstance(move, m.Roll) + isinstance(move, m.Take)
        match = match.play(move, left)
    debrief, ship = GAME.bots.debrief(match.setup, match.steps).solved(), match.state
    rolled = sum(isinstance(step.move, m.Roll) for step in match.steps)
    assert debrief["seconds"]["rolling"] == 3 * rolled == 3 * debrief["rolls"]
    assert sum(debrief["seconds"].values()) == debrief["took"] == 600 - left
    assert sum(debrief["dice"].values()) + len(ship.turn.roll) == ship.rolled
    assert min(debrief["dice"][fate] for fate in ("defusing", "unused", "for_unused", "for_a_fuse")) > 0
    assert sum(bomb["defused"] for bomb in debrief["bombs"]) == len(ship.defused)
    assert (
        sum(bomb["lost"] for bomb in debrief["bombs"]) == debrief["dice"]["for_unused"] + debrief["dice"]["for_a_fuse"]
    )
