"""Missions that a test deals by hand, and a team that plays well because it peeks."""

from dataclasses import replace
from functools import reduce
from random import Random

import pytest

from companion.games.bomb_busters import views
from companion.games.bomb_busters.rules import dealt, rulebook
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.contract import BombBustersRules
from companion.games.bomb_busters.rules.missions import Mission
from companion.games.bomb_busters.rules.setup import Setup
from companion.games.bomb_busters.rules.state import evolve, start
from companion.games.bomb_busters.rules.wires import value_of
from errors import RefusalError
from tests.support.party import KIOSK


def place(name):
    """Stand 1's third wire is 1C."""
    return int(name[0]), ord(name[1]) - ord("A")


def places(names):
    return [place(name) for name in names.split()]


class OneStandEach(Setup):
    """Keeps the examples short."""

    @property
    def owners(self):
        return self.players


class Team:
    """Past the opening, in player 1's turn. Each of `cards` is unlocked by a pair that lies on no stand."""

    def __init__(self, *stands, players=None, cards=(), way="phones", number=8, **mission):
        wires = [stand.split() for stand in stands]
        values = [value_of(wire) for stand in wires for wire in stand]
        colours = {colour: values.count(colour) for colour in ("red", "yellow")} | mission
        ids = tuple(range(1, (players or len(stands)) + 1))
        setup = Setup(way=way, number=number, mission=Mission(**colours), players=ids)
        if len(stands) == len(ids):
            setup = OneStandEach(**dict(setup))
        first = m.Deal(stands=wires) if stands else m.Begin(counts=setup.counts)
        bomb = reduce(evolve, (first, m.Kit(equipment=cards), m.Turn(player=1)), start(setup))
        self.bomb = replace(bomb, cut=tuple(str(card) for card in cards for _ in range(2)))

    def play(self, kind, **fields):
        events = rulebook.decide(self.bomb, BombBustersRules.moves.validate_python({"type": kind, **fields}))
        self.bomb = reduce(evolve, events, self.bomb)
        return events

    def refusal(self, kind, **fields):
        with pytest.raises(RefusalError) as refused:
            self.play(kind, **fields)
        return refused.value.rule

    def aiming(self, targets, own, detector=None):
        return {"player": self.bomb.active, "targets": places(targets), "own": places(own), "detector": detector}

    def aim(self, *how):
        return self.play("aim", **self.aiming(*how))

    def refused_aim(self, *how):
        return self.refusal("aim", **self.aiming(*how))

    def choose(self, name):
        return self.play("choose", player=self.bomb.chooser, own=place(name))

    @property
    def choices(self):
        return " ".join(f"{stand}{chr(ord('A') + at)}" for stand, at in dealt.choices(self.bomb))

    def shown(self, stand):
        """As the kiosk has it: a hidden wire is ?, one with a token (7), and labels stand between."""
        stands = [tiles for seat in views.view(self.bomb, [], None)["seats"] for tiles in seat["stands"]]
        signs = {None: "", True: " =", False: " ≠"}
        return " ".join(
            (f"({tile['token']})" if tile["token"] else tile["wire"] or "?") + signs[tile["equals_next"]]
            for tile in stands[stand]
        )


def peeking(bomb, rng, misses=0.12):
    """A cut that succeeds or, now and then, a miss that the team survives."""
    if bomb.opening:
        return m.Point(player=bomb.active, own=rng.choice(dealt.blues(bomb, bomb.active)))
    player = bomb.active
    own = rng.choice([at for at in bomb.hand(player) if bomb.tile(at).value != "red"])
    value, theirs = bomb.tile(own).value, [at for mate in bomb.mates(player) for at in bomb.hand(mate)]
    wrong = [at for at in theirs if bomb.tile(at).value not in (value, "red") and not bomb.tile(at).token]
    if wrong and bomb.dial > 1 and rng.random() < misses:
        return m.Aim(player=player, targets=[rng.choice(wrong)], own=[own])
    if dealt.solo_wires(bomb, player, value):
        return m.CutAlone(player=player, own=own)
    return m.Aim(player=player, targets=[rng.choice([at for at in theirs if bomb.tile(at).value == value])], own=[own])


def begun(party, **options):
    party.do(KIOSK, "start", game="bomb-busters", options=party.view()["offers"]["bomb-busters"]["options"] | options)
    return party


def play_on(party, turns=1000, misses=0):
    rng = Random(1)
    while (turns := turns - 1) >= 0 and not party.bomb.outcome:
        party.table.referee.play(peeking(party.bomb, rng, misses), "test")
    return party
