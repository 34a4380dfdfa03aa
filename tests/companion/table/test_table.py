import pytest

from tests.support.party import ANNA, BEN, CARLA, KIOSK, Party


@pytest.fixture
def party():
    return Party().build("DSHC")


def secret(party, phone):
    return party.view(phone)["game"]["secret"]


def test_only_the_experts_phone_gets_the_code(party):
    assert secret(party, ANNA)["code"] == list("DSHC")
    assert [secret(party, phone) for phone in (BEN, KIOSK, "a stranger")] == [None] * 3


@pytest.mark.parametrize("phone", [BEN, KIOSK])
@pytest.mark.parametrize(
    "move",
    [
        {"kind": "hint", "suit": "D", "wire": 1, "lay": "upright"},
        {"kind": "hint", "suit": "S", "wire": 1, "lay": "upright"},
        {"kind": "king", "suit": "S", "wire": 1, "lay": "upright"},
        {"kind": "no_hint"},
        {"kind": "missing_king", "suit": "S"},
        {"kind": "code", "suits": list("SHDC")},
        {"kind": "withdraw"},
        {"kind": "expose"},
        {"kind": "reveal", "wire": 1, "suit": "D"},
        {"kind": "time_up"},
    ],
)
def test_others_cannot_make_the_experts_or_the_cameras_moves(party, phone, move):
    assert party.try_move(phone, **move) == "not_your_move"


def test_a_correction_is_no_way_round_that(party):
    party.cut("H")
    hint = {"type": "hint", "suit": "D", "wire": 1, "lay": "upright"}
    assert party.tap(BEN, "revise", step=party.last_step(), move=hint) == "not_your_move"
    assert party.tap(BEN, "revise", step=secret(party, ANNA)["code_step"]) == "cannot_undo"


def test_the_table_deals_every_code_and_nobody_can_change_it():
    party, codes = Party(), set()
    party.do(KIOSK, "start", game="defuse", options={"expert": 1})
    for _ in range(200):
        codes.add(party.bomb.code)
        party.do(KIOSK, "redeal")
    assert len(codes) == 24
    assert party.try_move(ANNA, "code", suits=list("SHDC")) == "not_your_move"


def test_it_takes_a_defuser_and_seats_five():
    assert Party(names="A").tap(KIOSK, "start", game="defuse", options={"expert": 1}) == "needs_a_defuser"
    assert Party(names="ABCDE").tap(KIOSK, "arrive", name="F") == "table_full"


def test_a_resent_tap_and_a_second_persons_tap_count_once(party):
    tap = {"id": "x", "match": 1, "turn": 0, "type": "play", "move": {"type": "cut", "wire": 1, "tool": "H"}}
    assert [party.table.tap(phone, tap) for phone in (BEN, BEN, CARLA)] == [None, None, "stale"]
    assert party.bomb.sparks == 1


def test_undoing_a_verdict_marks_the_game_and_fires_no_effect(party):
    party.move(BEN, "wait")
    party.undo()
    assert (party.bomb.fuse, party.bomb.blemishes) == (8, set())
    party.cut("H", "H", "H")
    cue = party.view()["panel"]["cue"]
    assert (cue["sound"], party.view()["game"]["wires"][0]["suit"]) == ("exploded", None)
    party.undo()
    assert (party.bomb.ending, party.bomb.sparks, party.bomb.blemishes) == (None, 2, {"verdict_undone"})
    assert party.view()["panel"]["cue"] == cue
    party.undo()
    assert (party.bomb.blemishes, party.bomb.code) == ({"verdict_undone"}, tuple("DSHC"))


def test_an_old_move_can_be_corrected_and_what_follows_is_judged_again(party):
    party.cut("H")
    first = party.last_step()
    party.cut("D", "S")
    party.do(BEN, "revise", step=first, move={"type": "wait"})
    assert (party.bomb.sparks, party.bomb.wire, party.bomb.fuse) == (0, 3, 5)


def test_the_code_of_a_lost_bomb_is_shown_on_request_only(party):
    assert party.try_move(BEN, "disclose") == "stale"
    party.move(BEN, "abandon")
    party.move(BEN, "disclose")
    assert [wire["suit"] for wire in party.view()["game"]["wires"]] == list("DSHC")
    party.undo()
    assert party.bomb.blemishes == {"verdict_undone"}


def test_the_campaign_climbs_after_wins_and_rotates_after_every_bomb():
    party, played = Party(), []
    party.do(KIOSK, "start", game="defuse", options={"expert": 1})
    for wins in True, False, True, True, True:
        bomb = party.bomb
        played.append((bomb.setup.number, bomb.setup.expert, bomb.setup.final))
        party.move(KIOSK, "begin")
        party.cut(*(bomb.code if wins else ("H" if bomb.code[0] == "S" else "S") * bomb.setup.level.explodes_on))
        party.do(KIOSK, "rematch")
    assert played == [(1, 1, False), (2, 2, False), (2, 3, False), (3, 1, False), (4, 2, True)]
    assert party.bomb.setup.number == 1


def test_the_role_passes_left_when_the_expert_goes_home(party):
    party.cut(*"DSHC")
    party.do(KIOSK, "leave", player=1)
    assert party.view()["offers"]["defuse"]["options"]["expert"] == 2


def test_the_clock_runs_from_the_start_pauses_and_explodes():
    party = Party().build(variants=["sand_timer"], begin=False)
    party.after(50)
    party.move(KIOSK, "begin")
    party.after(30)
    party.do(BEN, "pause")
    party.after(500)
    assert (party.view()["clock"], party.view()["panel"]["fuse"]) == ({"seconds": 90, "paused": True}, 0.75)
    party.cut("D")
    party.after(89.9)
    assert not party.bomb.ending
    party.after(0.2)
    assert party.bomb.ending.cause == "time"


def test_an_undo_gives_the_time_back():
    party = Party().build(variants=["sand_timer"])
    party.after(10)
    party.cut("H")
    party.after(40)
    party.undo()
    assert party.view()["clock"] == {"seconds": 110, "paused": True}


def test_an_undo_never_costs_later_turns(party):
    party.cut("D")
    first = party.last_step()
    party.cut("S", "H")
    assert (party.tap(BEN, "revise", step=first), party.bomb.wire) == ("later_turns", 4)


def test_a_corrected_code_keeps_the_turns_that_followed_a_hint_it_makes_false(party):
    party.move(ANNA, "hint", suit="C", wire=4, lay="upright")
    party.cut("D", "S")
    party.do(ANNA, "revise", step=secret(party, ANNA)["code_step"], move={"type": "code", "suits": list("DSCH")})
    assert (party.bomb.wire, party.bomb.halted, len(party.bomb.kings)) == (3, False, 1)
    assert party.bomb.blemishes == {"false_king", "code_corrected"}
