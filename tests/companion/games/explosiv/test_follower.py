"""Scene traces of rounds, through the real referee."""

from dataclasses import replace
from random import Random

import pytest

from tests.support.bombs import HABITS, faults
from tests.support.party import ANNA, KIOSK, Party
from tests.support.rounds import DISTURBANCES, Round, random_round
from tests.support.traces import Tracer, trace
from tests.support.watching import watch_round
from vision.render.film import NEAR
from vision.render.layout import Card


class Watched(Party):
    """A party under a camera. `on` plays whatever has been acted out since it was last called."""

    def __init__(self, acted=None, deck="ordinary", readings=None, path=None):
        self.acted = acted or Round("HSD", [6, 3, 8, 1], real_heads=deck != "ordinary")
        super().__init__(path, ("Anna", "Ben", "Carla", "Dora")[: len(self.acted.suits)])
        self.readings, self.now = {head: ((head[:2], 1.0),) for head in self.acted.heads} | (readings or {}), -1
        self.tracer = Tracer(self.acted.film, readings=self.readings)
        self.do(KIOSK, "start", game="explosiv", options={"suits": list(self.acted.suits), "deck": deck})

    def on(self, seconds=0.5, blind=False):
        self.acted.rest(seconds)
        self.tracer.blind = blind
        for scene in self.tracer.scenes():
            if scene.t > self.now:
                self.now = scene.t
                self.table.referee.see(scene)
        return self.view()

    def plays(self, *plays):
        for card, line in plays:
            self.acted.play(card, line)
        return self.on()

    @property
    def lines(self):
        return [" ".join(line.cards) for line in self.bomb.lines]

    @property
    def calls(self):
        return [(notice.rule, notice.card, notice.place) for notice in self.table.referee.notices]


@pytest.mark.parametrize(("seed", "suits", "degrees"), [(1, "HS", 0), (2, "HDC", 185), (3, "HSDC", 90)])
def test_a_disturbed_round_gives_every_move_and_the_scores(seed, suits, degrees):
    acted = random_round(seed, suits, DISTURBANCES)
    assert faults(acted, list(watch_round(trace(acted.film, degrees), suits, str(acted.pluses)[1:-1]))) == []


def test_a_card_out_of_turn_is_called_with_a_chime_and_counts_only_when_its_turn_comes():
    party = Watched()
    party.acted.play("4S", 2)
    assert party.on(0)["panel"]["cue"]["sound"] == "question"
    assert (party.calls, party.bomb.turns) == ([("out_of_turn", "4S", 2)], ())
    party.plays(("3H", 1))
    assert (party.calls, party.lines) == ([], ["3H", "4S", "", ""])


def test_an_illegal_card_is_a_foul_at_once_and_is_asked_off_its_line():
    party = Watched()
    party.acted.play("3H", 1)
    party.acted.lay("3S", 1)
    assert party.on(0)["game"]["log"][-1]["rule"] == "same_number"
    party.on(2)
    assert party.calls == [("card_is_out", "3S", 1)]
    party.acted.set_aside("3S")
    party.plays(("4D", 1))
    assert (party.calls, party.lines[0]) == ([], "3H 4D")


def test_a_discard_by_someone_who_can_play_is_called():
    party = Watched()
    party.plays(("3H", 1))
    party.acted.set_aside("4S")
    party.on()
    assert (party.calls, party.bomb.suit) == ([("must_play", "4S", None)], "S")


def test_an_undone_card_is_not_played_again_until_it_has_been_taken_back():
    party = Watched()
    party.plays(("3H", 1), ("4S", 1))
    party.undo()
    party.on(3)
    assert (party.calls, party.lines[0]) == ([("take_back", "4S", 1)], "3H")
    party.acted.take_back(party.acted.lines[0].pop())
    party.on(2)
    party.plays(("4S", 1))
    assert (party.calls, party.lines[0]) == ([], "3H 4S")


def test_a_tapped_card_is_not_seen_again_and_is_asked_into_its_line():
    party = Watched()
    party.plays(("3H", 1))
    party.move(ANNA, "play", card="4S", line=2)
    party.plays(("4S", 3))
    party.on(2)
    assert (party.calls, party.lines) == ([("belongs_in", "4S", 2)], ["3H", "4S", "", ""])


def test_the_camera_catches_up_and_an_illegal_card_that_was_played_on_stands():
    party = Watched()
    party.plays(("3H", 1))
    for card, line in ("3S", 1), ("5D", 2), ("6H", 1), ("2S", 2):
        party.acted.play(card, line)
    party.on(blind=True)
    party.on()
    assert party.lines == ["3H 3S 6H", "5D 2S", "", ""]


def test_what_is_known_settles_a_doubtful_card_but_never_a_foul():
    doubts = {"4S": (("4S", 0.6), ("4C", 0.4)), "4D": (("4D", 0.6), ("4C", 0.4))}
    party = Watched(readings=doubts)
    party.plays(("3H", 1), ("4S", 1), ("4D", 1))
    assert (party.on(2)["question"]["about"], party.bomb.suit) == ("which_card", "D")
    party.answer(ANNA, 0)
    assert party.view()["game"]["log"][-1]["type"] == "foul"


def test_open_hands_below_the_lines_are_not_played():
    acted = Round("HS", [6, 3, 8])
    hands = {f"{rank}H": complex(300 + 130 * place, 900) for place, rank in enumerate("A2345678")}
    acted.film.cards = [replace(card, at=hands.get(card.name, card.at)) for card in acted.film.cards]
    party = Watched(acted)
    party.plays(*zip(["3H", "4S", "5H", "6S", "7H", "8S", "8H"], [1] * 7, strict=True))
    party.on(3)
    assert (party.calls, party.lines) == ([], ["3H 4S 5H 6S 7H 8S 8H", "", ""])


def test_the_score_is_frozen_while_people_tidy_up_until_fresh_heads_appear():
    party = Watched(random_round(4, "HS"))
    acted, scored = party.acted, party.on(6)["game"]
    assert (scored["in_round"], len(party.bomb.scorings)) == (False, 1)
    for name in acted.heads:
        acted.put(name, 960 + 1900j, face_up=False, pause=0)
    acted.tidy()
    assert (party.on(6)["game"], party.calls) == (scored, [])
    for line, name in enumerate(acted.heads, 1):
        acted.put(name, acted.at(line, None) + 60, face_up=False, pause=0)
    party.on(2)
    party.plays(("4S", 2))
    assert (party.bomb.round, party.lines) == (2, ["", "4S", ""])


def test_real_explosive_cards_make_the_deal_and_one_can_be_swapped_before_the_first_turn():
    party = Watched(deck="printed", readings={"+2x": (("+2", 1.0),)})
    acted = party.acted
    assert [line["points"] for line in party.on()["game"]["lines"]] == [6, 3, 8, 1]
    acted.film.cards.append(Card("+2x", 960 + 540j + NEAR * 1400))
    acted.put(acted.heads[1], 960 + 1900j)
    acted.put("+2x", acted.at(2, None))
    assert [line["points"] for line in party.on()["game"]["lines"]] == [6, 2, 8, 1]


def test_a_round_goes_on_under_the_camera_after_a_restart(tmp_path):
    party = Watched(path=tmp_path / "journal")
    party.plays(("3H", 1), ("4S", 4))
    party.acted.play("5D", 4)
    party.journal.close()
    party.table = Party(tmp_path / "journal").table
    party.now = party.acted.t
    party.plays(("6H", 2))
    assert party.lines == ["3H", "6H", "", "4S 5D"]


def test_a_card_swapped_in_place_is_called_and_costs_nobody_a_turn():
    party = Watched(Round("HS", [6, 3, 8]))
    party.plays(("3H", 1), ("4S", 1))
    party.acted.take_back(party.acted.lines[0].pop())
    party.plays(("6S", 1), ("4H", 1))
    view = party.on(2)
    assert (party.calls[0], view["question"], len(party.bomb.turns)) == (("swapped", "4S", 1), None, 2)
    party.do(ANNA, "revise", step=party.last_step(), move={"type": "play", "card": "6S", "line": 1})
    party.on(3)
    assert (party.calls, party.lines[0]) == ([], "3H 6S 4H")


def test_an_illegal_card_that_is_left_lying_does_not_make_the_next_one_a_foul():
    party = Watched(Round("HS", [6, 3, 8]))
    party.plays(("3H", 1), ("3S", 1), ("5H", 1))
    assert (party.calls[0], party.bomb.suit) == (("take_back", "5H", 1), "H")


def scored(deck="ordinary", **table):
    party = Watched(random_round(4, "HS", real_heads=deck != "ordinary"), deck, **table)
    party.on()
    party.acted.tidy()
    return party


def swap_heads(party, pluses):
    acted = party.acted
    for line, plus in enumerate(pluses, 1):
        party.readings.setdefault(name := f"+{plus}x", ((f"+{plus}", 1.0),))
        acted.film.cards.append(Card(name, 960 + 1900j))
        acted.put(acted.heads[line - 1], 960 + 1900j, pause=0)
        acted.put(name, acted.at(line, None), pause=0.1 if line == len(pluses) else 1.5)


def test_the_next_round_begins_when_its_starter_does_not_wait():
    party = scored()
    party.plays(("4S", 2), ("5H", 2))
    assert (party.bomb.round, party.lines) == (2, ["", "4S 5H", ""])


def test_a_first_card_that_lay_there_before_the_game_began_counts():
    acted = Round("HS", [6, 3, 8])
    acted.play("3H", 2)
    party = Watched(acted)
    party.now = acted.t
    party.on(3)
    assert party.lines == ["", "3H", ""]


def test_the_last_card_to_be_gathered_is_not_played_in_a_rematch():
    acted = random_round(4, "HS")
    party = Watched(acted)
    party.now = acted.t
    last = next(line[0] for line in acted.lines if line[0][1] == "H")
    acted.lines = [[card for card in line if card != last] for line in acted.lines]
    acted.rest(1)
    acted.tidy()
    assert party.on(5)["game"]["turns"] == 0


def test_heads_swapped_one_by_one_are_right_by_the_first_card_and_again_after_an_undo():
    party = scored("printed")
    swap_heads(party, (2, 5, 7))
    party.plays(("4S", 2))
    assert ([line.plus for line in party.bomb.lines], party.lines[1]) == ([2, 5, 7], "4S")
    party.acted.take_back(party.acted.lines[1].pop())
    party.undo()
    party.on(2)
    last = party.view()["game"]["log"][-1]
    party.undo()
    party.on(1)
    party.table.referee.play(party.table.referee.last.game.rules.moves.validate_python(tapped(last)), "test")
    party.on(2)
    assert (party.bomb.round, [line.plus for line in party.bomb.lines]) == (2, [2, 5, 7])


def tapped(turn):
    return {"card": turn["card"]} | ({"type": "play", "line": turn["line"]} if "line" in turn else {"type": "discard"})


def test_last_rounds_heads_are_not_dealt_again_after_a_restart(tmp_path):
    party = scored("printed", path=tmp_path / "journal")
    party.journal.close()
    party.table = Party(tmp_path / "journal").table
    assert (party.on(8)["game"]["dealt"], party.calls) == (1, [])


def test_a_doubtful_head_and_a_spare_pile_in_the_row_are_called():
    party = scored("printed", readings={"+5x": (("+1", 0.6), ("+2", 0.4))})
    swap_heads(party, (2, 5, 7))
    party.on(3)
    assert party.calls == [("head_unread", None, 2)]
    acted = Round("HS", [6, 3, 8])
    acted.film.cards.append(Card("QC", acted.at(4, None), face_up=False))
    party = Watched(acted)
    party.on(2)
    assert party.calls == [("crowded", None, None)]


@pytest.mark.parametrize(("seed", "suits"), [(5, "HS"), (6, "HDC")])
def test_hands_that_rest_and_a_camera_that_loses_its_bearings_cause_no_false_move(seed, suits):
    acted = random_round(seed, suits, (*DISTURBANCES, *HABITS))
    scenes = Tracer(acted.film, seed * 67, loses_motion=True).scenes()
    assert faults(acted, list(watch_round(scenes, suits, str(acted.pluses)[1:-1]))) == []


def test_a_bump_of_exactly_one_line_that_the_tracker_misses_shifts_no_card():
    party = Watched()
    party.tracer.loses_motion = True
    party.plays(("3H", 1), ("4S", 2))
    party.acted.bump(235)
    party.plays(("5D", 2))
    assert (party.calls, party.lines) == ([], ["3H", "4S 5D", "", ""])


def test_a_shadow_between_two_heads_is_no_head_after_a_bump_that_the_tracker_misses():
    party = Watched(Round("HS", [6, 3, 8]))
    party.tracer.loses_motion = True
    party.plays(("3H", 1), ("4S", 2))
    heads = party.table.referee.follower._seen.heads
    first, second, _ = heads.cards
    party.acted.bump(60)
    scene = list(party.tracer.scenes())[-1]
    pushed = [piece for piece in scene.pieces if piece.face_up or abs(piece.at - heads.middle - 60) < piece.width]
    pushed.append(first.shifted(60))
    between = ((first.at + second.at) / 2 + 60) / scene.square
    shadow = frozenset({(int(between.real), int(between.imag))})
    for t in scene.t, scene.t + 1:
        party.table.referee.see(replace(scene, t=t, pieces=tuple(pushed), covered=shadow))
    assert party.table.referee.follower._seen.heads.is_spaced_as(heads)


def test_a_head_is_not_presumed_under_a_flicker():
    party = Watched()
    party.acted.rest(1)
    scene = list(party.tracer.scenes())[-1]
    overlooked, *found = sorted((piece for piece in scene.pieces if not piece.face_up), key=lambda piece: piece.at.real)
    square = overlooked.at / scene.square
    flicker = frozenset({(int(square.real), int(square.imag))})
    has_heads = []
    for t, covered in enumerate([flicker, frozenset(), flicker, flicker]):
        party.table.referee.see(replace(scene, t=t, pieces=tuple(found), covered=covered))
        has_heads.append(party.table.referee.follower._seen.heads is not None)
    assert has_heads == [False, False, False, True]


def test_a_hand_at_rest_on_a_head_does_not_hold_up_the_next_round():
    party = Watched(random_round(4, "HS"))
    party.on()
    party.tracer.resting = [party.acted.at(1, None), party.acted.at(1, 0)]
    party.acted.tidy()
    assert party.on(6)["game"]["in_round"] is False  # a card still lies there, as far as anyone has seen
    party.tracer.resting.pop()
    assert party.on(6)["game"]["in_round"]


def test_an_undone_card_under_a_hand_has_not_been_taken_back():
    party = Watched()
    party.plays(("3H", 1), ("4S", 2))
    party.undo()
    party.tracer.resting = [party.acted.at(2, 0)]
    party.tracer.restart()
    party.on(3, blind=True)
    party.on(5)
    party.tracer.resting = []
    party.on()
    assert (party.calls, party.lines) == ([("take_back", "4S", 2)], ["3H", "", "", ""])


def test_a_doubtful_card_that_the_camera_missed_is_not_passed_over():
    party = Watched(Round("HS", [6, 3, 8]), readings={"3H": (("3H", 0.5), ("2H", 0.45))})
    party.on()
    for card in "3H", "4S", "5H":
        party.acted.play(card, 1)
    party.on(blind=True)
    assert (party.on(2)["question"]["about"], party.calls, party.bomb.turns) == ("which_card", [], ())
    party.answer(ANNA, 0)
    party.tracer.readings.pop("3H")
    party.on()
    assert party.lines[0] == "3H 4S 5H"


def test_a_missed_illegal_card_that_may_have_been_the_last_is_asked_about():
    party = Watched(Round("HS", [6, 3, 8]))
    party.plays(("3H", 1))
    for card, line in ("3S", 1), ("5H", 2), ("6S", 3):
        party.acted.play(card, line)
    party.on(blind=True)
    assert (party.on(2)["question"]["about"], len(party.bomb.turns)) == ("does_it_stand", 1)


def take_turn(acted, rng):
    suit = acted.suits[len(acted.moves) % len(acted.suits)]
    if (fouls := acted.plays(suit, legal=False)) and not acted.aside and rng.random() < 0.1:
        acted.foul(*rng.choice(fouls))
    elif plays := acted.plays(suit):
        acted.play(*max(rng.sample(plays, min(2, len(plays))), key=lambda play: len(acted.lines[play[1] - 1])))
    else:
        acted.set_aside(rng.choice(acted.hand(suit)), {"move": "discard"})


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_turns_that_the_camera_missed_are_caught_up(seed, restarts):
    rng, suits = Random(seed), "HSDC"[: 2 + seed % 3]
    party = Watched(acted := Round(suits, range(1, len(suits) + 2), seed))
    missed = rng.randint(2, 9)
    for turns, blind in (rng.randint(1, 8 * len(suits) - missed), False), (missed, True):
        for _ in range(turns):
            take_turn(acted, rng)
        party.on(blind=blind)
    if restarts:
        party.tracer.restart()
        party.table.referee.follower = party.table.referee.current().game.camera.follower()
    while (question := party.on(2)["question"]) and question["answers"][0]["card"] in acted.aside:
        party.answer(ANNA, 0)
    assert party.lines == [" ".join(line) for line in acted.lines]
    if len(party.bomb.turns) < len(acted.moves):  # a foul that people called themselves was the last turn
        assert party.calls == [("must_play", acted.aside[0], None)]


@pytest.mark.parametrize(("answer", "line"), [(2, "3H"), (-1, "")])
def test_a_card_that_cannot_be_read_is_asked_about_once(answer, line):
    party = Watched(readings={"3H": ()})
    party.acted.play("3H", 1)
    party.on(2)
    referee = party.table.referee
    assert [move.card for move in referee.question.answers[:-1]] == [rank + "H" for rank in "A2345678"]
    referee.answer(referee.question, referee.question.answers[answer], "test")
    party.on(6)
    assert (party.lines[0], referee.question) == (line, None)
