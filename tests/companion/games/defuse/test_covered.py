"""The referee on scene traces, when hands hide cards or the camera has been away."""

from random import Random

import pytest

from companion.games.defuse.camera.simulated import hand_at, wire_at
from companion.games.defuse.rules.rulebook import LAYS, SUITS
from companion.games.defuse.rules.state import TOOLS
from tests.support.bombs import HABITS, LENGTH, Players, faults, random_bomb
from tests.support.filmed import FUSE, HANDS, Filmed
from tests.support.party import BEN
from tests.support.traces import Tracer
from tests.support.watching import watch_bomb


def notices(view):
    return [tuple(notice.values()) for notice in view["notices"]]


@pytest.mark.parametrize("seed", [6, 7])
def test_hands_that_rest_and_a_camera_that_loses_its_bearings_cause_no_false_move(seed):
    players = random_bomb(seed, 2, ("nudge", "bump", "peek", "late_draws", *HABITS))
    scenes = Tracer(players.film, seed * 67, loses_motion=True).scenes()
    assert faults(players, list(watch_bomb(scenes, 2, players.code))) == []


def test_a_hand_at_rest_among_the_kings_holds_up_no_move():
    def times(resting):
        players = Players("DSHC", HANDS, FUSE, 1)
        players.rest(2)
        players.cut("QD")
        players.draw()
        players.wait()
        scenes = Tracer(players.film, resting=[players.at(wire) + 1.1j * LENGTH for wire in resting]).scenes()
        return [line["t"] for line in watch_bomb(scenes, 1, "DSHC") if "move" in line]

    assert (times([4]), len(times([]))) == (times([]), 2)


def test_a_wire_that_has_always_been_under_a_hand_is_part_of_the_row():
    table = Filmed(resting=[wire_at(3, 4)])
    table.players.hint("KC", 4, "upright")
    table.players.cut("QD")
    table.on()
    assert (table.log, table.bomb.kings[0].wire) == (["king", "cut"], 4)


@pytest.mark.parametrize("draws_first", [False, True])
def test_a_card_that_lay_under_a_hand_since_the_deal_is_neither_a_wait_nor_a_draw(draws_first):
    table = Filmed(resting=[hand_at(2)])
    table.players.cut("QD")
    if draws_first:
        table.players.draw()
    table.on()
    table.tracer.resting = []
    table.on()
    if not draws_first:
        table.players.draw()
    assert (table.on(2)["camera"], table.log, len(table.bomb.hands), table.bomb.owed) == ("ready", ["cut"], 8, 0)


def test_a_card_that_was_not_seen_to_come_is_asked_about_and_makes_no_later_draw_a_wait():
    table = Filmed(hands=[*HANDS, "10H"], resting=[hand_at(8)])
    table.tracer.resting = []
    assert (table.on(2)["question"]["about"], table.log) == ("was_it_a_wait", [])
    table.players.cut("QD")
    table.players.draw()
    table.on()
    table.answer(BEN, 1)
    assert (table.on(2)["camera"], table.log) == ("ready", ["cut"])


def test_a_blind_spell_makes_no_move_and_takes_none_back():
    table = Filmed()
    table.players.cut("4H", tidy=False)
    table.on()
    table.undo()
    table.players.hint("KH", 3, "crosswise")
    table.on()
    before = table.bomb
    table.on(3, blind=True)
    table.on(3)
    assert table.bomb == before


@pytest.mark.parametrize("restarts", [False, True])
def test_what_a_hand_covers_has_not_been_taken_back(restarts):
    table = Filmed()
    table.players.cut("4H", tidy=False)
    table.on()
    table.undo()
    table.players.hint("KS", 3, "upright")
    table.on()
    before = table.bomb
    table.tracer.resting = [table.players.at(1), table.players.at(3) + 1.1j * LENGTH]
    if restarts:
        table.tracer.restart()
        table.on(3, blind=True)
    table.on(4)
    assert table.bomb == before


def test_two_kings_on_a_wire_that_has_since_been_cut_each_get_their_turn():
    table = Filmed()
    table.players.hint("KH", 1, "crosswise")
    table.players.wait()
    table.players.hint("KD", 1, "upright")
    table.players.cut("6D")
    table.players.draw()
    table.players.hint("KS", 2, "upright")
    table.on(blind=True)
    assert (table.on()["camera"], table.log) == ("ready", ["king", "wait", "king", "cut", "king"])


def test_two_missed_cards_on_one_wire_are_asked_about():
    table = Filmed()
    table.players.put("4H", table.players.at(1) - 25)
    table.players.put("QD", table.players.at(1) + 25)
    table.on(blind=True)
    question = table.on(2)["question"]
    assert ({answer["card"] for answer in question["answers"]}, table.log) == ({"4H", "QD"}, [])


def test_a_missed_wait_that_lets_the_next_cut_burn_the_fuse_down_is_asked_about():
    table = Filmed()
    for _ in range(6):
        table.players.wait()
    table.on()
    table.players.cut("QD")
    table.players.draw()
    table.players.wait()
    table.on(blind=True)
    assert (table.on(2)["question"]["about"], table.bomb.ending) == ("was_it_a_wait", None)


def test_asking_twice_gives_the_same_findings():
    table = Filmed()
    table.players.hint("KS", 2, "upright")
    table.players.wait()
    table.players.cut("QD")
    referee = table.table.referee
    for scene in table.tracer.scenes():
        referee.follower.look(scene, table.bomb)
        assert referee.follower.findings(table.bomb) == referee.follower.findings(table.bomb)
        referee.see(scene)


class Spell(Filmed):
    """A random bomb, of which the camera misses some turns. Whoever is asked tells the truth."""

    def __init__(self, seed):
        self.rng = Random(seed)
        tools, code = self.rng.sample(TOOLS, 22), "".join(self.rng.sample(SUITS * 2, 8))
        super().__init__(code, hands=tools[:8], fuse=tools[8:], level=4)
        self.turns = self.owed = self.asked = 0

    @property
    def over(self):
        return self.players.wire > 8 or len(self.players.sparks) == 5 or self.turns == 14

    def _hint(self):
        players, laid = self.players, dict(self.players.kings)
        wire = min(8, players.wire + self.rng.choice([0, 0, 0, 1, 2]))
        suit, lay = players.code[wire - 1], self.rng.choice(LAYS)
        king = "K" + (suit if lay == "upright" else self.rng.choice("HD" if suit in "HD" else "SC"))
        if king not in laid and list(laid.values()).count(wire) < 2:
            players.hint(king, wire, lay)

    def draw_all(self):
        for _ in range(self.owed):
            self.players.draw()
        self.owed = 0

    def take_turn(self):
        players, rng = self.players, self.rng
        if rng.random() < 0.6:
            self._hint()
        self.turns += 1
        if rng.random() < 0.25:
            self.draw_all()
            players.wait()
            return
        wire, hand = players.wire, list(players.hands.values())
        right = [card for card in hand if card[-1] == players.code[wire - 1]]
        card = (right if right and rng.random() < 0.7 else hand)[rng.choice([0, -1])]
        players.cut(card, turn_up=rng.random() < 0.5, tidy=card in right)
        if card not in right:
            earlier = players.sparks.count(wire) - 1
            players.put(card, players.at(wire) - 1.2j * LENGTH + (-22, 22)[earlier % 2] + 45j * (1 - earlier // 2))
        self.owed += 1
        if rng.random() < 0.8 and not self.over:
            self.draw_all()

    def take_turns(self, count, blind=False):
        for _ in range(count):
            if not self.over:
                self.take_turn()
        self.on(blind=blind)

    def played(self, kind, *keys):
        return [tuple(move[key] for key in keys) for move in self.players.moves if move["move"] == kind]

    def answer_truly(self):
        while question := self.on(2)["question"]:
            self.asked += 1
            answers = question["answers"]
            if question["about"] == "which_cut":
                card, *_ = self.played("cut", "card")[len(self.bomb.verdicts)]
                self.answer(BEN, [answer["card"] for answer in answers].index(card))
            else:
                assert (answers[0]["type"], self.bomb.waits < len(self.played("wait"))) == ("wait", True)
                self.answer(BEN, 0)


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_turns_that_the_camera_missed_are_caught_up(seed, restarts):
    table = Spell(seed)
    table.take_turns(table.rng.randrange(5))
    table.take_turns(table.rng.randint(2, 8), blind=True)
    if restarts:
        table.restart()
    table.answer_truly()
    if not table.over or table.turns == 14:
        table.draw_all()
        table.answer_truly()
    bomb = table.bomb
    assert [(v.card, v.wire, v.result) for v in bomb.verdicts] == table.played("cut", "card", "wire", "result")
    assert {(king.card, king.wire, king.lay) for king in bomb.kings} == set(table.played("hint", "card", "wire", "lay"))
    assert (bool(bomb.ending), bomb.blemishes, table.view()["notices"]) == (table.over, frozenset(), [])
    # Nothing tells a wait before the last cut from a draw after it.
    assert len(table.played("wait")) - table.over * table.owed <= bomb.waits <= len(table.played("wait"))
