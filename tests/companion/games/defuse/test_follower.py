"""The referee on scene traces: what a flawless camera would report of people playing."""

from dataclasses import replace
from random import Random

import pytest

from companion.games.defuse.camera.simulated import FUSE_AT, hand_at, lay_out
from tests.support.bombs import DISTURBANCES, LENGTH, Players, faults, random_bomb, worked_example
from tests.support.filmed import FUSE, HANDS, Filmed
from tests.support.party import ANNA, BEN, KIOSK, Party
from tests.support.traces import trace
from tests.support.watching import watch_bomb
from vision.render.film import FAR, NEAR, Film
from vision.render.layout import Card


def notices(view):
    return [tuple(notice.values()) for notice in view["notices"]]


@pytest.mark.parametrize("degrees", [0, 90, 180, 215, 270])
def test_the_worked_example_from_any_side(degrees):
    players = worked_example()
    assert faults(players, list(watch_bomb(trace(players.film, degrees), 1, players.code))) == []


@pytest.mark.parametrize(("seed", "level"), [(1, 4), (2, 4), (3, 4), (4, 3), (5, 2)])
def test_no_disturbance_causes_a_false_move(seed, level):
    players = random_bomb(seed, level, DISTURBANCES)
    assert faults(players, list(watch_bomb(trace(players.film, seed * 67), level, players.code))) == []


def test_a_film_that_stops_early_is_unfinished():
    players = worked_example()
    assert list(watch_bomb((s for s in trace(players.film) if s.t < 10), 1, "DSHC"))[-1]["outcome"] == "unfinished"


@pytest.mark.parametrize("loses_motion", [False, True])
def test_a_bump_of_exactly_one_wire_shifts_no_move(loses_motion):
    table = Filmed(loses_motion=loses_motion)
    table.players.bump(178)
    table.players.hint("KS", 2, "upright")
    table.players.cut("QD")
    assert table.on()["game"]["wires"][1]["kings"]
    assert table.log == ["king", "cut"]


def test_a_hand_of_cards_that_slides_is_no_bump():
    table = Filmed()
    for place, card in enumerate(HANDS):
        table.players.carry(NEAR, Card(card, hand_at(place) + 178), alone=place == 7)
    table.players.cut("QD")
    table.on()
    assert table.log == ["cut"]


def test_flipping_the_row_makes_the_other_end_wire_one():
    table = Filmed()
    table.move(KIOSK, "flip", flipped=True)
    table.players.put("QD", table.players.at(4))
    table.on()
    assert table.log == ["cut"]


def test_set_up_ticks_off_what_the_camera_sees():
    party = Party().build(begin=False)
    party.table.referee.see(next(trace(Players("DSHC", HANDS[:6], [], 1).film)))
    assert party.view()["found"] == {"wires": True, "crowded": False, "hands": 6, "fuse": False, "underway": False}


def test_late_draws_are_no_waits_and_one_more_is():
    table = Filmed()
    table.players.cut("QD")
    table.players.cut("3S")
    assert table.on()["game"]["owed"] == 2
    table.players.draw()
    table.players.draw()
    assert table.on()["game"]["fuse"] == 6
    table.players.draw()
    assert table.on()["game"]["fuse"] == 5
    assert table.log == ["cut", "cut", "wait"]


def test_a_draw_made_while_the_cut_is_still_in_the_air_is_no_wait():
    table = Filmed()
    players = table.players
    players.carry(FAR, Card("QD", players.at(1)), Card("QD", players.at(1)), linger=1, alone=False)
    players.draw()
    table.on(2)
    assert (table.log, table.bomb.owed) == (["cut"], 0)


@pytest.mark.parametrize(("answer", "ending"), [(0, "fuse"), (1, None)])
def test_an_inferred_wait_that_would_explode_is_confirmed_first(answer, ending):
    table = Filmed()
    for _ in FUSE:
        table.players.draw()
    view = table.on(5)
    assert (view["game"]["fuse"], view["camera"], view["question"]["about"]) == (1, "unsure", "last_wait")
    table.answer(BEN, answer)
    view = table.on()
    assert (table.bomb.ending and table.bomb.ending.cause, view["question"]) == (ending, None)


def test_a_tapped_move_is_not_seen_again():
    table = Filmed()
    table.move(ANNA, "hint", suit="S", wire=2, lay="upright")
    table.cut("H")
    table.players.hint("KS", 2, "upright")
    table.players.cut("4H")
    table.players.draw()
    table.on()
    table.move(BEN, "wait")
    table.players.draw()
    assert table.on(2)["camera"] == "ready"
    assert table.log == ["king", "spark", "wait"]


def test_an_undone_cut_is_not_seen_again_until_it_is_played_again():
    table = Filmed()
    table.players.cut("4H", tidy=False)
    table.on()
    table.undo()
    assert notices(table.on(3)) == [("take_back", "4H", 1)]
    assert table.log == []
    table.players.put("4H", hand_at(0))
    assert table.on()["camera"] == "ready"
    table.players.cut("4H")
    table.on()
    assert table.log == ["spark"]


def test_an_undone_wait_asks_for_its_card_back():
    table = Filmed()
    table.players.draw()
    table.on()
    table.undo()
    assert notices(table.on(2))[0][:2] == ("back_on_fuse", "6D")
    table.players.put("6D", FUSE_AT, face_up=False)
    assert (table.on(2)["camera"], table.log) == ("ready", [])


def test_a_cut_on_the_wrong_wire_is_called_out_and_not_bent():
    table = Filmed()
    table.players.put("3S", table.players.at(2))
    view = table.on(1)
    assert (view["camera"], notices(view), table.log) == ("out_of_step", [("cut_in_order", "3S", 1)], [])


def test_a_second_king_is_called_out_until_the_turn_is_over():
    table = Filmed()
    table.players.hint("KS", 2, "upright")
    table.players.hint("KC", 4, "upright")
    assert notices(table.on(1))[0][:2] == ("one_king_a_turn", "KC")
    table.players.draw()
    table.on()
    assert table.log == ["king", "wait", "king"]


def test_a_false_king_warns_the_expert_alone_who_may_take_it_back():
    table = Filmed()
    table.players.hint("KH", 1, "upright")
    assert table.on()["game"]["false_king"] is None
    assert table.view(ANNA)["game"]["secret"]["false_king"]["suit"] == "H"
    table.players.put("KH", table.players.at(1) + 1.1j * LENGTH, 90)
    view = table.on(12)
    assert view["game"]["wires"][0]["kings"] == [{"suit": "H", "lay": "crosswise", "false": False}]
    assert (view["game"]["blemishes"], table.log) == ([], ["king"])


@pytest.mark.parametrize("choice", ["redeal", "play_on"])
def test_a_false_king_that_stays_marks_the_game_and_the_table_chooses(choice):
    table = Filmed()
    table.players.hint("KH", 1, "upright")
    assert table.on(9)["game"]["false_king"]["suit"] == "H"
    assert table.bomb.blemishes == {"false_king"}
    if choice == "redeal":
        table.do(BEN, "redeal")
        assert (table.view()["match"], table.bomb.setup.expert, table.bomb.begun) == (2, 1, False)
    else:
        table.move(BEN, "play_on")
        table.players.cut("QD")
        table.on()
        assert table.log == ["king", "cut"]


def test_a_king_askew_is_put_to_the_expert_alone():
    table = Filmed()
    table.players.put("KD", table.players.at(1) + 1.1j * LENGTH, 45)
    question = table.on(2)["question"]
    assert (question["about"], question["answers"]) == ("which_hint", [])
    assert table.tap(BEN, "answer", question=question["id"], answer=0) == "not_your_move"
    table.answer(ANNA, 1)
    assert table.bomb.kings[0].lay == "crosswise"


def test_a_reveal_that_differs_from_the_tapped_code_offers_the_correction():
    table = Filmed("DSHC", tapped="SDHC")
    table.players.code = "SDHC"
    table.players.cut("3S")
    assert table.on()["game"]["dispute"] == {"type": "reveal", "wire": 1, "suit": "D"}
    assert table.try_move(BEN, "wait") == "dispute_first"
    secret = table.view(ANNA)["game"]["secret"]
    assert secret["mended_code"] == list("DSHC")
    table.do(ANNA, "revise", step=secret["code_step"], move={"type": "code", "suits": secret["mended_code"]})
    assert (table.on()["game"]["dispute"], table.log, table.bomb.blemishes) == (None, ["spark"], {"code_corrected"})


def test_a_code_card_left_face_up_by_a_peek_changes_nothing_public():
    table = Filmed()
    before = table.view()
    table.players.put("AD", table.players.at(1))
    assert table.on(4) == before


def test_a_doubtful_reading_is_narrowed_to_the_card_in_hand():
    table = Filmed()
    table.readings["QD"] = (("QH", 0.55), ("QD", 0.4))
    table.players.cut("QD", tidy=False)
    table.on()
    assert table.bomb.verdicts[0].card == "QD"


@pytest.mark.parametrize("reading", [(("6H", 0.99),), (("6H", 0.5), ("6S", 0.4))])
def test_a_card_from_nowhere_is_asked_about(reading):
    table = Filmed()
    table.readings["9D"] = reading
    table.players.cut("9D", tidy=False)
    question = table.on(2)["question"]
    assert (table.log, [answer["card"] for answer in question["answers"][:2]]) == ([], ["9D", "6H"])
    table.answer(BEN, 0)
    assert (table.on(3)["question"], table.log) == (None, ["cut"])


def test_a_hand_card_that_is_suddenly_read_as_another_is_no_wait():
    table = Filmed()
    table.readings["9D"] = (("6H", 0.99),)
    assert (table.on(3)["question"]["about"], table.log) == ("was_it_a_wait", [])


def test_a_wire_that_is_taken_for_a_face_holds_up_no_wait():
    table = Filmed(readings={"AC": ()})
    table.players.put("AC", table.players.at(4))
    table.players.wait()
    table.on()
    assert table.log == ["wait"]


def test_a_joker_without_an_index_is_asked_about():
    table = Filmed(variants=["safety_pin"], hands=[*HANDS[1:], "JOKER"], readings={"JOKER": ()})
    table.players.cut("JOKER", tidy=False)
    assert table.on(2)["question"]["answers"][0]["tool"] == "JOKER"


def test_when_silent_defusers_cut_at_once_the_first_card_counts():
    table = Filmed(variants=["silent_defusers"])
    table.players.carry(NEAR, Card("4H", table.players.at(1) - 25), alone=False)
    table.players.rest(0.1)
    table.players.carry(NEAR, Card("QD", table.players.at(1) + 25))
    view = table.on(2)
    assert (len(table.log), notices(view)[0][0]) == (1, "take_back")


@pytest.mark.parametrize(("early", "outcome"), [(0.8, "defused"), (-0.8, "exploded")])
def test_a_cut_counts_from_when_it_landed(early, outcome):
    table = Filmed(variants=["sand_timer"])
    table.cut("D", "S", "H")
    referee = table.table.referee
    table.players.put("JC", table.players.at(4))
    landed = table.players.film.gestures[-1].path[-1][0]
    referee.clock = replace(referee.clock, seconds=landed + early, since=0)
    table.players.rest(4)
    for scene in trace(table.players.film, since=table.now):
        table.now = scene.t + 1  # a slow machine
        referee.see(scene)
        table.table.tick()
    assert table.bomb.ending.outcome == outcome


def test_after_a_restart_the_row_is_found_again_in_mid_game(tmp_path):
    table = Filmed(path=tmp_path / "journal")
    for card in "4H", "QD", "3S":
        table.players.cut(card)
        table.players.draw()
    table.on()
    table.journal.close()
    table.table = Party(tmp_path / "journal").table
    table.players.bump()
    table.players.cut("8H")
    table.on()
    assert table.log == ["spark", "cut", "cut", "cut"]


def see_for_a_second(party, cards, degrees=0):
    for scene in trace(Film(cards, end=1), degrees):
        party.now += 0.1
        party.table.referee.see(replace(scene, t=party.now))


def test_a_flip_made_before_the_deal_gives_way_to_the_hands():
    party, cards = Party().build(begin=False), Players("DSHC", HANDS, [], 1).film.cards
    see_for_a_second(party, cards[:4], 180)
    party.move(KIOSK, "flip", flipped=True)
    see_for_a_second(party, cards[:4], 180)
    wires = party.table.referee.follower.view(party.bomb)["numbered"]
    see_for_a_second(party, cards, 180)
    assert party.table.referee.follower.view(party.bomb)["numbered"] == wires


def test_set_up_notices_a_fuse_in_line_with_the_wires():
    party, players = Party().build(begin=False), Players("DSHC", HANDS, [], 1)
    see_for_a_second(party, [*players.film.cards, Card("6D", players.at(0), face_up=False)])
    assert party.view()["found"]["crowded"]


def test_cards_dealt_after_the_fuse_is_lit_are_no_waits():
    table = Filmed(hands=HANDS[:6])
    table.players.draw()
    table.players.draw()
    assert (table.on(2)["camera"], table.log, len(table.bomb.hands)) == ("ready", [], 8)


@pytest.mark.parametrize(("lengths", "asks"), [(0.5, False), (0.75, True), (-1.1, False), (-1.75, True)])
def test_a_tool_that_is_not_squarely_on_the_wire_is_asked_about(lengths, asks):
    table = Filmed()
    table.players.put("4H", table.players.at(1) + lengths * LENGTH * 1j)
    table.players.draw()
    assert (bool(table.on(2)["question"]), table.log) == (asks, [] if asks else ["spark"])


def test_a_card_above_the_wire_never_sets_the_bomb_off_unasked():
    table = Filmed()
    table.cut("C", "C")
    table.players.put("4H", table.players.at(1) - 1.1j * LENGTH)
    assert (table.on(2)["question"]["about"], table.bomb.ending) == ("which_cut", None)


def test_a_spark_card_played_again_is_called_out():
    table = Filmed()
    for card in "7S", "QD":
        table.players.cut(card)
        table.players.draw()
    table.players.put("7S", table.players.at(2))
    table.players.draw()
    assert (notices(table.on())[0][:2], table.log) == (("card_spent", "7S"), ["spark", "cut"])


def test_an_undone_king_counts_at_another_wire():
    table = Filmed()
    table.players.hint("KS", 2, "crosswise")
    table.on()
    table.undo()
    table.on()
    table.players.hint("KS", 4, "crosswise")
    assert (table.on()["camera"], [king.wire for king in table.bomb.kings]) == ("ready", [4])


def test_the_clock_waits_for_the_answer_about_a_card_that_landed_in_time():
    table = Filmed(variants=["sand_timer", "safety_pin"], hands=[*HANDS[1:], "JOKER"], readings={"JOKER": ()})
    table.cut("D", "S", "H")
    table.players.put("JOKER", table.players.at(4))
    referee = table.table.referee
    referee.clock = replace(referee.clock, seconds=table.players.film.gestures[-1].path[-1][0] + 0.8, since=0)
    table.on(8)
    table.answer(BEN, 0)
    assert table.bomb.ending.outcome == "defused"


def test_a_camera_that_comes_late_catches_up_with_a_game_played_by_touch():
    party = Party().build()
    party.move(ANNA, "hint", suit="S", wire=2, lay="upright")
    party.cut("H", "D", "S")
    see_for_a_second(party, lay_out(party.bomb, Random(1)))
    assert (party.view()["camera"], len(party.bomb.spent), party.bomb.owed, party.bomb.turns) == ("ready", 3, 0, 3)


@pytest.mark.parametrize(("seconds", "disputed"), [(0, True), (12, False)])
def test_the_last_wire_is_checked_but_tidying_up_is_ignored(seconds, disputed):
    table = Filmed()
    table.cut(*"DSHC")
    table.on(seconds)
    table.players.put("AC", 1500 + 800j, face_up=False)
    table.players.put("AH", table.players.at(4))
    assert bool(table.on()["game"]["dispute"]) == disputed


def test_a_doubtful_card_of_the_deal_is_asked_about_and_is_no_wait():
    table = Filmed(readings={"9D": (("6D", 0.5), ("9D", 0.4))})
    assert table.on(2)["question"]["about"] == "which_card"
    table.answer(BEN, 1)
    assert (table.on(2)["camera"], table.log, table.bomb.hands) == ("ready", [], set(HANDS))
