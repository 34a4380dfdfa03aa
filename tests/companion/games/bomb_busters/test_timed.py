"""The five missions that run on a script."""

import pytest

from companion.games.bomb_busters.rules import limits, rulebook
from companion.games.bomb_busters.rules import moves as m
from tests.support.bomb_busters.team import Later, begun, play_on
from tests.support.party import ANNA, KIOSK, Party

ALL = range(1, 13)
TIMED = 19, 30, 42, 54, 66


def started(number, path=None):
    party = begun(Party(path), number=number)
    party.move(KIOSK, "ready")
    return play_on(party, 3)


def run(party, seconds):
    """Announcements are heard out, and the first answer is given to any question."""
    for _ in range(seconds):
        party.after(1)
        while party.bomb.board.asks and not party.bomb.outcome:
            party.table.referee.play(limits.acts(party.bomb)[0], "test")
    return party


def chimes(party):
    return [round(step.move.at) for step in party.table.referee.last.steps if isinstance(step.move, m.Chime)]


def test_the_clock_claims_fifteen_minutes_and_has_ten():
    party = started(19)
    shown = [run(party, seconds).table.referee.panel().digits for seconds in (0, 299, 1, 299)]
    assert (shown, party.bomb.outcome) == (["15:00", "10:01", "5:00", "0:01"], None)
    assert run(party, 1).bomb.outcome == "time_up"


def test_the_clock_stands_during_an_announcement():
    party = started(30)
    party.after(67)
    party.after(500)
    assert (chimes(party), party.table.referee.panel().digits) == ([67], "0:20")
    party.press()
    assert chimes(run(party, 20)) == [67, 87]


@pytest.mark.parametrize("number", TIMED)
def test_its_events_outlast_a_pause_and_a_restart(number, tmp_path):
    plain = run(started(number), 190)
    party = run(started(number, tmp_path / "journal"), 30)
    party.do(ANNA, "pause")
    party.after(1000)
    party.journal.close()
    party = Party(tmp_path / "journal")
    party.after(1000)
    party.do(ANNA, "resume")
    assert chimes(run(party, 160)) == chimes(plain) != []
    assert party.bomb == plain.bomb


@pytest.mark.parametrize(("number", "seconds"), [(19, 185), (30, 70), (42, 35), (54, 50)])
def test_an_undo_takes_later_events_back_and_they_come_again(number, seconds):
    party = started(number)
    before = party.bomb
    run(play_on(party, 1), seconds)
    came = chimes(party)
    party.do(ANNA, "revise", step=party.view()["game"]["last"]["step"])
    assert (chimes(party), party.bomb.stands, party.bomb.hidden) == ([], before.stands, before.hidden)
    party.do(ANNA, "resume")
    assert chimes(run(party, seconds)) == came != []


def test_an_event_waits_for_the_end_of_a_cut():
    team = Later(42, "3 4", "3 5", "4 5")
    team.aim("1A 1B", "0A", 0)
    assert rulebook.due(team.bomb) is None
    team.choose("1A")
    assert rulebook.due(team.bomb) == 33


def test_the_chase_from_its_first_card_to_its_end():
    team = Later(30, "1 2 3 4 5 6 7.1", "1 2 3 4 5 6 8.1", "9 9", elsewhere=ALL, cards=[6, 3])
    told = [team.chime()[:-1] for _ in range(8)]
    assert told == [
        [],
        ["not_met", "lost"],
        ["not_met"],
        ["not_met", "discarded"],
        ["not_met"],
        ["not_met", "mime"],
        ["not_met"],
        ["not_met"],
    ]
    assert (team.board.discarded, len(limits.values(team.bomb, 1)), team.chime()) == ((3,), 3, ["yellows"])
    assert (rulebook.due(team.bomb), team.refused_aim("1A", "0A")) == (None, "yellows_first")
    team.group("yellow", "0G 1G")
    assert (team.chime(), team.chime(), team.bomb.outcome) == (["last"], [], "time_up")


def test_finishing_the_three_cards_wins_whatever_is_left():
    team = Later(30, "5 7.1", "5 8.1", "9 9", phase="three", numbers=(4, 5, 6))
    team.aim("1A", "0A")
    assert team.bomb.outcome == "defused"


def test_the_ringmaster_puts_a_pair_back_and_moves_the_seats():
    team = Later(42, "(3) 4", "(3) 5", "4 5", cards=[3], elsewhere=[3])
    assert team.chime() == ["restore"]
    team.act("pair", value="3")
    assert (team.shown(0), team.bomb.active, team.bomb.is_ready(3)) == ("? ?", 2, True)
    assert team.chime() == ["move_left"]
    assert (team.bomb.held(2), team.bomb.active, team.chime()) == ({"4", "5"}, 2, [])


def test_the_leak_brings_a_red_and_another_turn():
    team = Later(54, "3 4 6", "3 5 6", "4 5")
    assert (team.chime(), team.bomb.left[1], team.bomb.held(1)) == (["red"], 4, {"3", "4", "6", "red"})
    assert team.chime() == ["again"]
    team.play("aim", player=1, targets=[(1, 0)], own=limits.twins(team.bomb, 1, "3"))
    assert team.bomb.active == 1


def test_a_stage_has_its_own_time_and_spare_time_is_lost():
    team = Later(66, "2 5", "2 5", "7 7", compass="ABCDE", pawn=(0, 1, 2))
    team.chime()
    team.aim("1B", "0B")
    team.play("chime", at=10)
    team.act("go_on")
    assert (team.board.task, rulebook.due(team.bomb), team.chime(), team.bomb.outcome) == (2, 85, [], "time_up")


def detector(party):
    """The active player aims the Double Detector at a match, and the teammate has yet to answer."""
    bomb = party.bomb
    for own in limits.halves(bomb, bomb.active):
        for at in limits.targets(bomb, bomb.active):
            if bomb.tile(at).value == bomb.tile(own).value != "yellow":
                other = next(p for p in limits.targets(bomb, bomb.active) if p[0] == at[0] and p != at)
                party.table.referee.play(m.Aim(player=bomb.active, targets=[at, other], own=[own], detector=0), "test")
                return m.Choose(player=bomb.owner(at), own=at)
    raise AssertionError("no wire has a twin")


@pytest.mark.parametrize("number", [19, 54])
def test_an_open_question_does_not_suspend_the_time_limit(number):
    party = run(started(number), 555)
    assert detector(party)
    for _ in range(200):
        party.after(1)
    assert party.bomb.outcome == "time_up"


def test_30_a_card_that_waited_for_a_cut_still_has_its_twenty_seconds():
    party = run(started(30), 66)
    answer = detector(party)
    party.after(19)
    party.table.referee.play(answer, "test")
    party.after(0.01)
    assert party.view()["game"]["announcement"]["lines"][-1]["other"] == 20
    assert party.table.referee.panel().digits == "0:20"
