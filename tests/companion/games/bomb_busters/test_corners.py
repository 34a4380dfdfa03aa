"""The later missions where two rules meet: equipment, empty stands, real tiles and undo."""

import re
from dataclasses import replace
from random import Random

from companion.core import simulation
from companion.games.bomb_busters.files.missions import shipped
from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import limits, rulebook
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.setup import Setup
from companion.games.bomb_busters.rules.state import evolve
from companion.games.bomb_busters.views import table as views
from companion.games.registry import GAMES
from tests.support.bomb_busters.team import Later, begun, place, places, play_on
from tests.support.pages import EXTRAS, render
from tests.support.party import KIOSK, Party

GAME = GAMES["bomb-busters"].load(None)


class Box(Later):
    """Real tiles, three players, in the captain's first turn."""

    def __init__(self, number, cards=(), seed=0, cut=(), left=None, **board):
        setup = Setup(way="box", number=number, mission=shipped()[number].played_by(3), players=(1, 2, 3))
        self.bomb = rulebook.start(setup)
        self.play("shuffle", seed=seed)
        self.bomb = evolve(self.bomb, m.Kit(equipment=cards))
        self.play("ready")
        self.play("begin", counts=setup.counts)
        self.play("open")
        self.bomb = replace(
            self.bomb, cut=tuple(cut), left=left or self.bomb.left, board=self.board.model_copy(update=board)
        )


def box(number, players=3, seed=0):
    match = simulation.dealt(GAME, players, Random(seed), {"number": number, "way": "box"}).play(m.Ready())
    return match.play(m.Begin(counts=match.state.setup.counts)).play(m.Open())


def acts(match, about, **fields):
    return [act for act in limits.acts(match.state) if act.about == about and fields.items() <= dict(act).items()]


def test_44_the_last_player_may_pass_with_the_stabilizer():
    team = Later(44, "12", "11 11 12", "(3) (3)", cards=[e.STABILIZER], oxygen={0: 4})
    team.aim("1C", "0A")
    assert (team.bomb.with_wires, team.board.oxygen) == ([2], {0: 1})
    team.play("use", card=e.STABILIZER, by=2)
    team.act("pass")
    assert (team.bomb.outcome, team.board.oxygen) == (None, {0: 6})


def test_61_a_swap_between_passes_is_no_deadlock():
    """Ann names even values, Ben odd ones, and Cy 1 to 6. Cy is stuck, so he gives Ann an 8 that she can cut."""
    team = Later(61, "7 9", "8 10", "7 8 9 10", cards=[e.WALKIE_TALKIES], constraints={1: "A", 2: "B", 3: "C"})
    team.act("pass")
    team.act("pass")
    team.play("offer", player=3, own=place("2B"), mate=1)
    team.choose("0A")
    assert limits.halves(team.bomb, 1)
    team.act("pass")
    assert team.bomb.outcome is None


def test_65_a_reveal_gives_no_second_gift():
    team = Later(65, "3", "2.5", "3 4 5", "4 5", owned={1: (3, 4, 5), 2: (), 3: (), 4: ()})
    team.aim("2A", "0A")
    team.act("give", number=4, mate=3)
    assert (team.bomb.outcome, team.acts("give")) == ("special_rule", [])


def test_51_the_picked_teammate_has_no_coffee_mug():
    team = Later(51, "2 9", "2 5", "5 9", cards=[e.COFFEE_MUG], numbers=(9,))
    team.act("pick", mate=3)
    assert rulebook.refusal(team.bomb, m.Use(card=e.COFFEE_MUG, players=(1,), by=3))


def test_51_the_active_player_may_use_the_coffee_mug():
    team = Later(51, "2 5", "2 9", "5 9", cards=[e.COFFEE_MUG], numbers=(9,))
    assert rulebook.refusal(team.bomb, m.Use(card=e.COFFEE_MUG, players=(3,), by=1)) is None


def test_51_box_picking_a_player_with_only_reds_explodes():
    team = Box(51, left={1: 9, 2: 9, 3: 1})
    team.act("pick", mate=3)
    team.play("reveal_reds")
    assert team.bomb.outcome == "special_rule"


def test_51_box_the_active_player_reveals_without_picking():
    team = Box(51, left={1: 1, 2: 9, 3: 9})
    team.act("reds")
    assert (team.bomb.outcome, team.bomb.active, team.bomb.left[1]) == (None, 2, 0)


def test_20_an_x_wire_is_not_the_own_half_under_the_stabilizer():
    team = Later(20, "3 7x", "3 4.5 9x", "7 9 5.5x", cards=[e.STABILIZER])
    team.play("use", card=e.STABILIZER, by=1)
    assert rulebook.refusal(team.bomb, m.Aim(player=1, targets=places("1B"), own=places("0B")))


def test_20_an_x_wire_is_no_target_under_the_stabilizer():
    team = Later(20, "3 7x", "3 4.5 9x", "7 9 5.5x", cards=[e.STABILIZER])
    team.play("use", card=e.STABILIZER, by=1)
    assert rulebook.refusal(team.bomb, m.Aim(player=1, targets=places("2C"), own=places("0A")))


def test_24_a_second_miss_does_not_correct_a_count():
    team = Later(24, "3 4 9", "5 5 9", "3 4", cards=[e.WALKIE_TALKIES])
    team.aim("1A", "0A")
    team.play("offer", player=2, own=place("1B"), mate=1)
    team.choose("0C")
    team.aim("0C", "1B")
    team.aim("1A", "2A")
    assert team.bomb.tile(place("1A")).signs == ("x2",)


def test_41_box_the_yellow_is_a_teammates():
    match = box(41)
    match = match.play(*acts(match, "group"))
    assert match.state.active not in [act.mate for act in acts(match, "whose")]


def test_34_box_undoing_a_wrong_guess_marks_the_game():
    match = next(match for seed in range(9) if acts(match := box(34, seed=seed), "guess"))
    wrong = next(after for act in acts(match, "guess") if (after := match.play(act)).state.dial < match.state.dial)
    undone = wrong.revise(wrong.steps[-1], None)
    assert undone.state.dial == match.state.dial
    assert undone.state.marked


def test_a_post_it_may_go_at_a_wire_with_the_single_wire_label():
    team = Later(56, "4 6 7o", "4 6 7o", "5 5o", cards=[e.SINGLE_LABEL, e.POST_IT])
    team.play("point", player=1, own=place("0A"), card=e.SINGLE_LABEL)
    assert rulebook.refusal(team.bomb, m.Point(player=1, own=place("0A"))) is None


def test_10_undoing_a_claim_leaves_the_cut_before_it():
    party = begun(Party(), number=10)
    party.move(KIOSK, "ready")
    play_on(party, 4)  # three tokens and a cut
    cut = party.bomb.cut
    party.table.referee.play(limits.acts(party.bomb)[0], "test")
    party.do(KIOSK, "revise", step=party.view()["game"]["last"]["step"])
    assert (len(cut) > 0, party.bomb.cut) == (True, cut)


def test_50_the_undo_sheet_does_not_keep_a_tokens_place():
    party = begun(Party(), number=50)
    party.move(KIOSK, "ready")
    play_on(party, 3)
    party.after(60)
    page = render("kiosk.html", "en", page="kiosk", **party.view() | EXTRAS)
    sheet = page[page.index("Undo the last step?") :].split("</p>")[0]
    assert not re.search(r"s [A-Z]{1,2} is", sheet), " ".join(re.sub("<[^>]*>", "", sheet).split())


def disintegrating(number, **position):
    """Player 1 finishes the 10s with player 2, and the Disintegrator draws a 5."""
    for seed in range(200):
        team = Box(number, cards=(e.DISINTEGRATOR,), seed=seed, **position)
        events = team.play("dual_cut", value="10", mate=2)
        if any(isinstance(told, m.Told) and (told.about, told.number) == ("disintegrated", 5) for told in events):
            return team
    raise AssertionError("it never draws a 5")


def test_box_65_a_player_emptied_by_the_disintegrator_makes_their_gift():
    team = disintegrating(
        65,
        cut=["10", "10", "5", "5"],
        left={1: 9, 2: 9, 3: 1},
        owned={1: (1, 2, 3, 10), 2: (4, 5, 6, 7, 8, 9, 11), 3: (12,)},
    )
    team.act("whose", mate=3)
    team.act("whose", mate=2)
    while acts := team.acts("give"):
        team.play("act", **acts[0].model_dump(exclude={"type"}))
    assert (team.bomb.outcome, team.board.owned[3]) == (None, ())


def test_box_55_a_challenge_met_by_the_disintegrator_gains_its_step():
    team = disintegrating(55, cut=["10", "10", "5", "5", *"3333"], finished=(3,), challenges=(4,), numbers=())
    team.act("whose", mate=3)
    team.act("whose", mate=2)
    assert team.board.finished == (3, 10, 5)  # 18
    team.play("miss")
    assert team.bomb.outcome is None


def test_box_42_the_kiosk_does_not_list_the_cut_wires_after_a_pair_is_put_back():
    team = Box(42)
    team.play("dual_cut", value="3", mate=2)
    team.play("dual_cut", value="8", mate=3)
    team.chime()
    team.act("pair", value="3")
    assert [seat["cut"] for seat in views.view(team.bomb, [], None)["seats"]] == [[], [], []]


def test_box_42_removed_wires_cannot_come_back():
    team = Box(42)
    team.play("dual_cut", value="3", mate=2)
    team.bomb = replace(team.bomb, hidden=team.bomb.hidden.model_copy(update={"cue": 4, "due": 133}))
    assert (team.bomb.active, team.chime(), team.chime()) == (2, ["clear"], ["flourish"])
    team.chime()
    assert [act.value for act in team.acts("pair")] == []


def test_the_fast_pass_cuts_the_wire_that_was_picked():
    team = Later(55, "4 4 4 6", "4 6 7", "7 8 8", cards=[e.FAST_PASS], challenges=())
    team.alone("0C", is_a_pair=True)
    assert team.bomb.tile((0, 2)).cut


def test_the_fast_pass_cuts_two_of_four_in_one_hand():
    team = Later(66, "4 4 4 4 6", "6 7 6.1", "7 8 8 7.1", cards=[e.FAST_PASS])
    team.alone("0A", is_a_pair=True)
    assert team.bomb.uncut("4") == 2


def test_memory_with_the_ringmaster_keeps_the_markers_hidden():
    team = Later("memory clock_circus", "3 4 5.5", "3 5", "4 5", hidden={"cue": 8, "due": 270})
    assert team.chime() == ["lamps"]
    assert "markers" in team.board.forgotten


def test_challenge_9_names_the_stand_and_not_just_its_owner():
    def told(first, second):
        team = Later(55, "2 4", "4 6", first, second, players=2, challenges=(9,))
        events = team.aim("2A", "0A")
        return [event for event in events if isinstance(event, m.Told) and event.about == "challenges"]

    one, other = told("2 3 3 5 5 7 7", "6 8 8 9 9 12 12"), told("2 6 8 8 9 9 12", "3 3 5 5 7 7 11")
    assert one and other and one != other


def test_66_either_wrong_wire_may_get_the_token_so_that_none_gives_a_yellow_away():
    def has_it_first(seed):
        team = Later(66, "2 5 6.1", "2 5 7.1", "7 7", seed=seed, compass="ABCDE", pawn=(1, 3, 2), task=4)
        team.group("yellow", "1A 2A")
        return team.bomb.tile(place("1A")).token

    assert {*map(has_it_first, range(8))} == {True, False}
