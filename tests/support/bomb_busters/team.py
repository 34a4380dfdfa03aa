"""Missions that a test deals by hand, and a team that plays well because it peeks."""

from dataclasses import replace
from functools import reduce
from random import Random

import pytest

from companion.core.rules import Ruling
from companion.games.bomb_busters.files.missions import shipped
from companion.games.bomb_busters.rules import dealt, limits, rulebook, tokens, turns
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.contract import BombBustersRules
from companion.games.bomb_busters.rules.effects import hide, lay
from companion.games.bomb_busters.rules.listed import Listed
from companion.games.bomb_busters.rules.missions import Draw, Mission
from companion.games.bomb_busters.rules.setup import Setup
from companion.games.bomb_busters.rules.state import evolve
from companion.games.bomb_busters.rules.wires import value_of
from companion.games.bomb_busters.views import table as views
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
        bomb = reduce(evolve, (first, m.Kit(equipment=cards), m.Turn(player=1)), rulebook.start(setup))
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
        tokens = [", ".join(filter(None, (tile["token"], *tile["signs"]))) for tile in stands[stand]]
        return " ".join(
            (f"({token})" if token else tile["wire"] or "?") + signs[tile["equals_next"]]
            for tile, token in zip(stands[stand], tokens, strict=True)
        )


class Later(Team):
    """A later mission in player 1's turn. A wire that ends in x or o is marked so, and one in brackets is cut.

    All else of each value is cut, but for the values in `elsewhere`. `board` replaces what the set-up has laid.
    """

    def __init__(self, number, *stands, players=None, cards=(), elsewhere=(), hidden=(), seed=0, **board):
        ids = tuple(range(1, (players or len(stands)) + 1))
        written = {(n, at): wire for n, stand in enumerate(stands) for at, wire in enumerate(stand.split())}
        wires = [[wire.strip("()xo") for wire in stand.split()] for stand in stands]
        values = [value_of(wire) for stand in wires for wire in stand]
        listed = (
            shipped()[number]
            if isinstance(number, int)
            else Listed(mechanisms=number.split(), **board.pop("mission", {}))
        )
        colours = {colour: Draw(used=values.count(colour), shown=values.count(colour)) for colour in ("red", "yellow")}
        mission = listed.played_by(3).model_copy(update=colours)
        kind = OneStandEach if len(stands) == len(ids) else Setup
        rule = Ruling(rulebook.start(kind(way="phones", number=0, mission=mission, players=ids)), evolve)
        marked = [(at, {"x": "x", "o": "outward"}[wire[-1]]) for at, wire in written.items() if wire[-1] in "xo"]
        rule(m.Shuffle(seed=seed), m.Deal(stands=wires, marked=marked), m.Kit(equipment=cards))
        for each in rule.state.mechanisms:
            each.set_up(rule)
            each.begin(rule)
        rule(
            *(
                m.Cut(player=rule.state.owner(at), value=rule.state.tile(at).value, place=at)
                for at in written
                if "(" in written[at]
            )
        )
        gone = [str(n) for n in range(1, 13) if n not in elsewhere for _ in range(4 - values.count(str(n)))]
        rule.state = replace(rule.state, cut=(*rule.state.cut, *gone))
        lay(rule, **{"asks": (), "finished": [n for n in range(1, 13) if n not in rule.state.unfinished]} | board)
        hide(rule, **dict(hidden))
        turns.begin(rule, 1)
        self.bomb = rule.state

    @property
    def board(self):
        return self.bomb.board

    def acts(self, about=None):
        return [act for act in limits.acts(self.bomb) if about in (None, act.about)]

    def act(self, about, **fields):
        (act,) = (act for act in self.acts(about) if fields.items() <= dict(act).items())
        return self.play("act", **act.model_dump(exclude={"type"}))

    def group(self, value, targets):
        return self.play("group", player=self.bomb.active, value=value, targets=places(targets))

    def alone(self, own, **more):
        return self.play("cut_alone", player=self.bomb.active, own=place(own), **more)

    def chime(self):
        """The next timed event. It returns what was announced, once the table has said to go on."""
        told = [event.about for event in self.play("chime", at=rulebook.due(self.bomb)) if isinstance(event, m.Told)]
        if self.acts("go_on"):
            self.act("go_on")
        return told


def peeking(bomb, rng, misses=0.12):
    """A cut that succeeds or, now and then, a miss that the team survives."""
    if bomb.opening:
        return m.Point(player=bomb.active, own=rng.choice(tokens.blues(bomb, bomb.active)))
    player = bomb.active
    own = rng.choice([at for at in bomb.hand(player) if bomb.tile(at).value != "red"])
    value, theirs = bomb.tile(own).value, [at for mate in bomb.mates(player) for at in bomb.hand(mate)]
    wrong = [at for at in theirs if bomb.tile(at).value not in (value, "red") and not bomb.tile(at).token]
    if wrong and bomb.dial > 1 and rng.random() < misses:
        return m.Aim(player=player, targets=[rng.choice(wrong)], own=[own])
    if limits.solo_wires(bomb, player, value):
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
