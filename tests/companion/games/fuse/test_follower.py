"""From scenes to moves, with two players. Anna has bombs 18 and 41, and Ben 31 and 17."""

import cmath
from dataclasses import replace
from random import Random

import pytest

from companion.games.fuse.camera import seating
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.state import start
from companion.table.referee import Referee
from tests.support.fuse.acting import Game
from tests.support.fuse.bench import CENTRE, IDS, Bench
from tests.support.fuse.traces import Tracer
from tests.support.fuse.watching import watch

ROLL = "red 1", "blue 2", "black 3", "yellow 4"


@pytest.fixture
def bench():
    return Bench()


def test_the_deal_is_read_and_keeps_its_seats_when_a_card_is_swapped():
    bench = Bench(begin=False)
    assert (bench.ship.hands, bench.ship.centre) == ({1: (18, 41), 2: (31, 17)}, CENTRE)
    bench.tap(m.Deal(hands=[(31, 17), (18, 41)], centre=CENTRE))
    bench.lay(9, bench.cards.pop(41)[0])
    assert bench.wait().ship.hands == {1: (31, 17), 2: (18, 9)}


@pytest.mark.parametrize("players", range(1, 6))
def test_the_deal_is_read_clockwise_however_the_camera_is_turned(players):
    for seed in range(4):
        game, turn = Game(seed, players, until=0), cmath.rect(1, Random(seed).uniform(0, 7))
        places = {int(card.name.split()[1]): card.pose(0)[0] * turn for card in game.cards[1:]}
        deal, hands = seating.deal(start(game.setup), places), list(map(set, game.deal.hands))
        assert set(deal.centre) == set(game.deal.centre)
        assert list(map(set, deal.hands)) in [hands[n:] + hands[:n] for n in range(players)]


def test_a_roll_in_two_batches_is_one_draw_and_the_bag_passes_when_it_is_placed(bench):
    bench.throw(*ROLL[:2]).throw("red 5", "blue 6")
    assert (sorted(bench.ship.turn.roll), bench.ship.turn.player) == (["blue 2", "blue 6", "red 1", "red 5"], 1)
    bench.put(18, 0, "red 1").put(18, 1, "blue 2").put(31, 0, "red 5").put(31, 1, "blue 6").wait()
    assert bench.ship.defused == (m.Defused(card=18, player=1, verified=True),)
    assert (bench.ship.loads[31], bench.ship.turn.player) == (("red 5", "blue 6", None, None), 2)


def test_a_card_is_judged_while_a_hand_lies_on_another(bench):
    bench.throw(*ROLL)
    bench.hidden = {18}
    bench.put(18, 0, "blue 2").put(31, 0, "black 3").wait(0.25)
    assert [flag.card for flag in bench.told(m.Flagged)] == [31]
    bench.hidden = set()
    bench.wait(0.25)
    assert [flag.card for flag in bench.told(m.Flagged)] == [31, 18]


def test_a_flagged_die_stays_until_people_clear_the_card(bench):
    bench.throw(*ROLL).put(31, 0, "red 1").put(31, 1, "black 3").wait(30)
    assert (bench.ship.loads[31][:2], bench.told(m.Clear), bench.referee.paused) == (("red 1", "black 3"), [], False)
    assert not any(bench.scoop(31).wait().ship.loads[31])


def test_a_die_that_people_vouch_for_or_correct_is_left_to_them(bench):
    bench.throw(*ROLL).put(31, 1, "black 3").wait()
    bench.tap(m.Correct(card=31, space=1, die="blue 3"))
    bench.put(31, 0, "red 1").wait()
    assert (bench.ship.loads[31][:2], len(bench.told(m.Flagged))) == (("red 1", "blue 3"), 1)


def test_a_sight_that_is_undone_is_not_seen_again(bench):
    bench.throw(*ROLL).put(18, 0, "red 1").wait()
    bench.referee.revise(bench.referee.match.steps[-1].id, None, "test")
    assert not any(bench.wait(2).ship.loads[18])


def test_dice_buried_in_a_stack_are_remembered_and_safe(bench):
    bench.throw(*ROLL).put(41, 0, "black 3").wait().put(41, 1, "yellow 4").wait()
    assert bench.ship.loads[41] == ("black 3", "yellow 4", None)
    bench.lay("black", 320 - 60j)
    assert bench.wait().ship.due(1) == []
    bench.lay("4", 320 - 60j)
    assert bench.wait().ship.due(1) == [(41, 1)]
    del bench.dice[41, 1]
    assert (bench.wait().ship.loads[41], bench.ship.due(1)) == (("black 3", None, None), [])


def test_a_die_that_was_built_on_under_one_hand_is_known_from_the_roll(bench):
    bench.throw(*ROLL).put(41, 0, "black 3").put(41, 1, "yellow 4").wait()
    assert (bench.ship.loads[41], bench.told(m.Flagged)) == (("black 3", "yellow 4", None), [])


def test_a_wrong_die_that_showed_beside_a_resting_hand_is_flagged_though_it_has_been_built_on(bench):
    bench.throw("red 1", "blue 2", "black 3", "yellow 4").touched = {41}
    bench.put(41, 0, "blue 2").wait().put(41, 1, "yellow 4").wait().touched = set()
    assert (bench.wait().ship.loads[41][:2], len(bench.told(m.Flagged))) == (("blue 2", "yellow 4"), 1)


def test_a_wrong_die_on_top_of_a_stack_is_flagged(bench):
    bench.throw(*ROLL).put(41, 0, "black 3").wait().put(41, 1, "blue 2").wait()
    assert bench.told(m.Flagged) == [m.Flagged(card=41, spaces=(1,))]


def test_a_stack_that_topples_clears_its_card_and_its_dice_are_no_roll(bench):
    bench.throw(*ROLL).put(41, 0, "black 3").wait().put(41, 1, "yellow 4").wait()
    top = bench.dice.pop((41, 1))
    bench.dice["fallen"] = replace(top, at=top.at - 100j, value=2, landed=bench.t)
    bench.wait(2)
    assert (any(bench.ship.loads[41]), bench.notices, bench.ship.rolled) == (False, ["fallen"], 4)
    del bench.dice["fallen"]
    assert (bench.scoop(41).wait().notices, any(bench.ship.loads[41])) == ([], False)


def test_a_leftover_die_thrown_again_is_the_penalty_roll(bench):
    bench.throw("red 1", "blue 2", "black 3", "green 4")
    bench.put(18, 0, "red 1").put(41, 0, "black 3").put(31, 1, "blue 2").wait()
    del bench.dice["green 4"]
    bench.wait().throw("green 2").wait(1)
    assert (bench.ship.due(1), bench.ship.due(2), bench.ship.turn.player) == ([], [(31, 1)], 2)


def test_a_penalty_roll_counts_if_it_shows_the_same_number_and_is_scooped_up_at_once(bench):
    bench.throw("red 1", "blue 2", "black 3", "yellow 4")
    bench.put(18, 0, "red 1").put(41, 0, "black 3").put(31, 1, "blue 2").wait()
    lifted = bench.dice.pop("yellow 4")
    bench.wait().dice["yellow 4"] = replace(lifted, at=lifted.at + 150, landed=bench.t, id=-1)
    del bench.wait().dice["yellow 4"]
    assert [unused.die for unused in bench.wait(2).told(m.Unused)] == ["yellow 4"]


@pytest.mark.parametrize(("tumbled", "called"), [(True, ["blue 2"]), (False, [])])
def test_a_die_that_would_fit_and_shows_the_same_number_is_a_penalty_roll_only_if_it_tumbled(bench, tumbled, called):
    bench.throw("red 1", "blue 2", "black 3", "yellow 4").put(18, 0, "red 1").wait(2)
    lifted = bench.dice.pop("blue 2")
    bench.wait().dice["blue 2"] = replace(lifted, at=lifted.at + 150, landed=bench.t, id=-1, tumbled=tumbled)
    assert [unused.die for unused in bench.wait(2).told(m.Unused)] == called


def test_a_leftover_that_was_missed_in_its_roll_is_still_a_penalty_roll(bench):
    bench.throw("red 1", "blue 2", "black 3").put(18, 0, "red 1").put(41, 0, "black 3").wait(2)
    bench.dice["green 5"] = replace(bench.dice["blue 2"], colour="green", value=5, landed=bench.t, id=-1, tumbled=True)
    del bench.dice["blue 2"]
    assert [unused.die for unused in bench.wait(2).told(m.Unused)] == ["green 5"]


def test_dice_that_are_seen_late_on_their_cards_do_not_move_the_bag_on_twice(bench):
    bench.throw("red 1", "blue 2", "black 3", "red 4").put(18, 0, "red 1").put(41, 0, "black 3")
    bench.put(31, 0, "red 4").put(31, 1, "blue 2").wait(2).put(41, 1, "yellow 6").wait(3)
    assert bench.throw(*ROLL).ship.turn.player == 2


def test_a_player_who_takes_more_than_their_share_is_called(bench):
    bench.throw("red 1", "blue 2", "black 3", "green 4")
    assert bench.put(18, 0, "red 1").put(41, 0, "black 3").wait().notices == []
    assert bench.put(18, 1, "blue 2").wait().notices == ["over_share"]


def test_a_die_that_is_only_pushed_towards_someone_is_no_roll(bench):
    bench.throw(*ROLL)
    bench.dice["red 1"] = replace(bench.dice["red 1"], at=bench.dice["red 1"].at + 70j)
    assert (bench.wait(2).ship.rolled, bench.told(m.Unused)) == (4, [])


def test_dice_grabbed_before_they_settle_are_caught_up_from_the_cards(bench):
    bench.put(18, 0, "red 1").put(41, 0, "black 3").put(31, 0, "red 2").put(31, 1, "blue 6").wait()
    assert (bench.ship.in_bag, bench.ship.turn.player, bench.told(m.Flagged)) == (21, 2, [])


def test_too_many_dice_are_called_out_and_do_not_count(bench):
    bench.throw(*ROLL[:2]).throw("red 5", "red 6", "green 1")
    assert (bench.notices, bench.ship.turn.roll, bench.ship.turn.player) == (["too_many_dice"], (), 1)
    bench.dice = {}
    assert (bench.wait(2).throw(*ROLL).notices, len(bench.ship.turn.roll)) == ([], 4)


def test_a_doubtful_die_shows_and_holds_nothing_up(bench):
    bench.throw("red 1", confidence=0.5)
    assert (bench.notices, bench.ship.turn.roll, bench.referee.question) == (["doubtful_die"], ("red 1",), None)


def test_a_card_taken_away_with_its_last_die_unseen_is_defused_and_unverified(bench):
    bench.throw(*ROLL).put(18, 0, "red 1").wait().replace(18, by=3, turned_up=9)
    assert bench.ship.defused == (m.Defused(card=18, player=1, verified=False),)
    assert (bench.ship.hands[1], bench.ship.centre) == ((3, 41), (1, 2, 9, 4, 5))


def test_a_covered_card_has_not_gone_and_one_that_was_lifted_comes_back(bench):
    bench.hidden = {18}
    assert bench.wait(20).ship.defused == ()
    bench.hidden, at = set(), bench.cards[18][0]
    assert len(bench.remove(18).wait(2).ship.defused) == 1
    bench.lay(18, at)
    assert (bench.wait().ship.defused, bench.ship.hands[1]) == ((), (18, 41))


def test_a_card_that_is_taken_before_it_was_seen_in_the_centre_counts(bench):
    bench.replace(18, by=3)
    bench.lay(9, bench.cards[31][0])
    assert (bench.remove(31).wait().ship.hands[2], bench.ship.taken) == ((9, 17), 2)


def nearly_won(bench):
    held, deck = 18, iter([6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 19])
    for _ in range(16):
        bench.replace(held, held := bench.ship.on_offer[0], next(deck, None))
    return bench.remove(held).wait(2)


def test_the_last_card_wins_when_it_leaves_the_centre_even_if_it_is_seen_after_zero(bench):
    nearly_won(bench)
    bench.t += bench.referee.clock.left(bench.t) - 0.5
    bench.wait(0.25).remove(bench.ship.on_offer[0]).wait(2)
    assert (bench.ship.outcome, bench.referee.clock.left(bench.t)) == ("won", 0.125)


def test_a_card_that_leaves_after_zero_is_too_late(bench):
    nearly_won(bench)
    bench.t += bench.referee.clock.left(bench.t)
    assert bench.wait(0.25).remove(bench.ship.on_offer[0]).wait(3).ship.outcome == "time_up"


def test_after_a_restart_it_catches_up_from_what_lies_there(bench):
    bench.throw(*ROLL).put(41, 0, "black 3").wait().put(41, 1, "yellow 4").wait()
    bench.referee = Referee(bench.referee._journal, bench.referee.games, lambda: bench.t)
    assert (bench.wait(2).referee.paused, bench.ship.rolled) == (True, 4)
    assert bench.put(41, 2, "green 1").wait().referee.paused  # only people end a pause
    bench.referee.pause(False)
    assert (bench.wait().ship.defused, bench.ship.rolled) == ((m.Defused(card=41, player=1, verified=True),), 4)


def test_without_cards_the_dice_that_people_lay_by_are_no_roll():
    bench = Bench("no_cards").throw(*ROLL)
    die = next(die for die in ROLL if any(bench.ship.homes(die)))
    card, space = next(bench.ship.homes(die))
    bench.tap(m.Place(card=card, space=space, die=die))
    bench.dice[die] = replace(bench.dice[die], at=bench.dice[die].at + 300j, id=next(IDS))
    assert (bench.wait(2).ship.rolled, bench.told(m.Unused), len(bench.ship.turn.roll)) == (4, [], 3)


def test_the_bag_moves_on_when_a_turns_last_die_went_off_with_its_card(bench):
    bench.throw("red 1", "blue 2", "red 3", "blue 4").put(18, 0, "red 1").put(31, 0, "red 3").put(
        31, 1, "blue 4"
    ).wait()
    del bench.dice["blue 2"]
    assert (bench.remove(18).wait(2).ship.turn.player, bench.ship.to_draw) == (2, 4)


@pytest.mark.parametrize(("arms", "holders"), [((2, 1, 2), [1, 1, 2]), ((1, 1, 1), [1, 2, 1])])
def test_the_bag_goes_to_whoever_throws_once_two_draws_agree(bench, arms, holders):
    seen = []
    for player in arms:
        seen.append(bench.wait(3).reach(player).throw(*ROLL).ship.turn.player)
        bench.tap(m.Pass(player=bench.ship.next_player))
        bench.dice.clear()
    assert seen == holders


def test_a_die_dropped_between_turns_costs_nobody_the_bag(bench):
    bench.throw("green 6").dice.clear()
    bench.wait(5).throw(*ROLL)
    assert (bench.ship.turn.player, sorted(bench.ship.turn.roll)) == (1, sorted(ROLL))


def test_a_wrong_die_costs_the_whole_card_and_not_only_itself(bench):
    bench.throw(*ROLL).put(18, 0, "red 1").put(18, 1, "black 3").wait()
    del bench.dice[18, 1]
    bench.wait().put(18, 1, "blue 2").wait()
    assert (bench.ship.is_flagged(18), bench.ship.defused) == (True, ())
    bench.tap(m.Vouch(card=18))
    assert len(bench.ship.defused) == 1


def test_a_replacement_that_is_put_back_for_another_is_followed(bench):
    seat, gap = bench.cards[18][0], bench.cards[3][0]
    bench.replace(18, by=3).remove(3).wait(2).lay(3, gap)
    bench.wait().lay(4, seat)
    assert (bench.wait().ship.hands[1], bench.ship.on_offer, len(bench.ship.defused)) == ((4, 41), [1, 2, 3, 5], 1)


def test_a_card_that_is_put_aside_face_up_is_defused_once_another_takes_its_place(bench):
    seat = bench.cards[18][0]
    bench.lay(18, seat + 110 * (1 if seat.real > 0 else -1))
    assert bench.wait(3).ship.defused == ()
    bench.lay(3, seat)
    assert (bench.wait(3).ship.hands[1], len(bench.ship.defused)) == ((3, 41), 1)


def test_a_lifted_card_that_is_laid_down_elsewhere_is_back_with_its_first_die(bench):
    seat = bench.cards[18][0]
    bench.remove(18).wait(2).lay(18, seat + 70j)
    assert bench.wait().put(18, 0, "red 1").wait().ship.loads[18] == ("red 1", None)


def test_a_fuse_card_that_is_undone_stays_so(bench):
    bench.lay("red", 320 - 60j)
    bench.wait().referee.revise(bench.referee.match.steps[-1].id, None, "test")
    assert bench.wait(2).ship.fuses == ()


def test_a_card_that_was_taken_during_a_pause_is_caught_up(bench):
    bench.remove(18).wait(2).referee.pause(True)
    bench.lay(3, bench.cards[41][0] - 121)
    assert bench.wait(2).ship.hands[1] == (None, 41)
    bench.referee.pause(False)
    assert bench.wait().ship.hands[1] == (3, 41)


def test_the_seats_may_be_turned_at_the_last_moment():
    bench = Bench(begin=False)
    bench.tap(m.Deal(hands=[(31, 17), (18, 41)], centre=CENTRE))
    bench.tap(m.Begin())
    assert bench.wait().replace(18, by=3).ship.hands[2] == (3, 41)


@pytest.mark.parametrize(("seed", "players"), [(51, 1), (52, 2), (53, 5)])
def test_a_whole_game_on_traces(seed, players):
    game = Game(seed, players, "training", think=1)
    tracer = Tracer(game, seed)
    watched = watch(game, tracer, fps=3, tracker=tracer)
    assert (watched.ship.outcome, watched.defused, watched.result["score"]) == ("won", game.defused, game.score)
