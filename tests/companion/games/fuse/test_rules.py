"""The rulebook's examples, and the rulings by their numbers."""

from random import Random

import pytest

from companion.core import simulation
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules import scoring
from companion.games.fuse.rules.dice import are_in_the_set
from companion.games.registry import GAMES
from tests.support.fuse.crew import Crew

ROW = "_, _, _, _"
TABLE = {"training": 16, "standard": 19, "expert": 21, "elite": 23, "insane": 25}
GAME = GAMES["fuse"].load(None)


def kinds(events):
    return [event.type for event in events]


@pytest.mark.parametrize("players", range(1, 6))
def test_the_deal_follows_the_table_and_the_opening_limits(players):
    for seed, (level, solo) in enumerate(list(TABLE.items()) * 8):
        variants = ["six_pointers"] * (seed % 2)
        ship = simulation.dealt(GAME, players, Random(seed), {"level": level, "variants": variants}).state
        bombs = [card for card in ship.pile if isinstance(card, int)]
        assert (len(ship.centre), len(bombs) + 5, len(ship.pile) - len(bombs)) == (5, solo + players - 1, 6)
        cards = [*bombs, *ship.centre, *ship.loads]
        assert len(set(cards)) == len(cards)
        assert variants or all(ship.setup.bombs[card].points < 6 for card in cards)
        for hand in ship.hands.values():
            points = [ship.setup.bombs[card].points for card in hand]
            assert (
                (len(hand), len(set(points)) >= 3) == (4, True)
                if players == 1
                else (len(hand), min(points) <= 2) == (2, True)
            )


@pytest.mark.parametrize(("players", "draw", "each"), [(1, 3, 3), (2, 4, 2), (3, 3, 1), (4, 4, 1), (5, 5, 1)])
def test_draws_and_shares_by_player_count(players, draw, each):
    crew = Crew(*[[ROW]] * players)
    assert crew.refusal(m.Roll(dice=["red 1", "blue 1"] * 3, after=0)) == "too_many_dice"
    crew.roll(*["red 1"] * (draw - 1))
    crew.roll("red 1")
    for space in range(each):
        crew.place(1, space, "red 1")
    assert crew.refusal(m.Place(card=1, space=each, die="red 1")) == ("share_taken" if players > 1 else "stale")


def test_the_bag_passes_clockwise_once_every_die_is_dealt_with():
    crew = Crew([ROW], [ROW], [ROW])
    crew.roll("red 1", "blue 2", "green 3")
    crew.place(1, 0, "red 1"), crew.place(3, 0, "blue 2")
    assert crew.ship.turn.player == 1
    crew.play(m.Reroll(was="green 3", number=6))
    assert (crew.ship.turn.player, crew.ship.to_draw, crew.ship.in_bag) == (2, 3, 23)


def test_the_rulebooks_unused_red_5():
    crew = Crew([ROW], [ROW], ["stack red, _, _"])
    crew.loaded({1: ["blue 5", "green 1"], 3: ["red 2", "black 4"], 5: ["red 3", "yellow 1"]})
    crew.roll("red 1")
    crew.play(m.Reroll(was="red 1", number=5))
    assert [crew.ship.due(player) for player in (1, 2, 3)] == [[(1, 0)], [(3, 0)], []]
    assert crew.refusal(m.GiveBack(card=5, space=0)) == "die_is_safe"
    assert crew.refusal(m.GiveBack(card=1, space=1)) == "die_stays"


def test_the_rulebooks_blue_fuse_card_costs_each_player_one_die_and_a_new_card_follows():
    crew = Crew(["_", ROW], [ROW, ROW], pile=["blue", 30])
    crew.loaded({2: ["blue 1"], 3: ["blue 2"], 4: ["blue 3", "red 3"]}).defuse(1)
    assert kinds(crew.play(m.Take(player=1, card=23))) == ["take", "fuse", "owes", "owes", "reveal"]
    assert (crew.ship.centre, crew.ship.due(2)) == ((21, 22, 30, 24, 25), [(3, 0), (4, 0)])
    crew.play(m.GiveBack(card=4, space=0))  # 9: its owner picks, and one is all
    assert (crew.ship.due(1), crew.ship.due(2)) == ([(2, 0)], [])


def test_a_completed_card_is_immune():
    crew = Crew(["red, red"], [ROW]).loaded({1: ["red 1"]})
    crew.roll("red 2", "red 3")
    assert kinds(crew.place(1, 1, "red 2")) == ["placed", "defused"]
    assert kinds(crew.play(m.Reroll(was="red 3", number=1))) == ["unused"]


def test_7_a_die_that_fits_may_be_left_unless_the_team_plays_otherwise():
    for variants, refusal in ((), None), (["must_take"], "must_take"):
        crew = Crew([ROW], variants=variants)
        crew.roll("red 1")
        assert crew.refusal(m.Reroll(was="red 1", number=2)) == refusal


def test_8_an_unused_die_counts_with_its_new_number():
    crew = Crew([ROW]).loaded({1: ["blue 1", "green 2"]})
    crew.roll("red 1")
    crew.play(m.Reroll(was="red 1", number=2))
    assert crew.ship.due(1) == [(1, 1)]


def test_12_a_second_die_may_go_on_a_card_just_taken():
    crew = Crew([], [])
    crew.roll("red 1", "red 2")
    crew.place(1, 0, "red 1")
    assert crew.refusal(m.Take(player=2, card=21)) == "defuse_first"
    crew.play(m.Take(player=1, card=21))
    assert "defused" in kinds(crew.place(21, 0, "red 2"))


def test_13_a_die_that_spoils_its_card_is_legal_and_only_warned_of():
    crew = Crew(["stack # < # < #"])
    crew.roll("red 6", "red 1")
    assert crew.refusal(m.Place(card=1, space=1, die="red 6")) == "needs_support"
    crew.place(1, 0, "red 6")
    assert crew.refusal(m.Place(card=1, space=1, die="red 1")) == "wrong_order"
    card = GAME.views.view(crew.ship, [], None)["seats"][0]["cards"][0]
    assert (card["stuck"], card["flagged"]) == (True, False)


def test_14_a_die_lost_from_the_middle_opens_its_links():
    crew = Crew(["# < # < # < #"]).loaded({1: ["red 1", "blue 2", "red 4"]})
    crew.roll("blue 6", "green 3")
    crew.play(m.Reroll(was="blue 6", number=6))
    assert crew.refusal(m.Place(card=2, space=0, die="green 3")) == "give_back_first"
    crew.play(m.GiveBack(card=1, space=1))
    crew.place(1, 1, "green 3")
    assert crew.ship.loads[1] == ("red 1", "green 3", "red 4", None)


def test_16_two_fuse_cards_in_a_row_are_resolved_one_after_the_other():
    crew = Crew(["_", "stack _, _, _"], pile=["red", "blue", 30]).loaded({2: ["blue 1", "red 2"]})
    crew.defuse(1)
    crew.play(m.Take(player=1, card=21))
    crew.play(m.GiveBack(card=2, space=1))
    assert crew.ship.due(1) == [(2, 0)]


def emptied_centre(level):
    count = TABLE[level] + 1
    crew = Crew([], [], level=level, pile=[*range(26, 21 + count), "red", "blue", "1", "2", "3", "4"])
    for _ in range(count):
        assert not crew.ship.outcome
        crew.defuse(1)
        crew.play(m.Take(player=1, card=crew.ship.on_offer[0]))
    return crew


def test_the_game_is_won_with_the_last_card_from_the_centre_and_scored():
    ship = emptied_centre("training").ship
    assert (ship.outcome, len(ship.fuses)) == ("won", 6)
    assert scoring.score(ship, 79.9) == {"win": 10, "time": 7, "bombs": 17 * 2, "fuses": 12}


def test_17_insane_goes_on_until_every_card_is_defused_and_the_draw_shrinks():
    crew = emptied_centre("insane")
    crew.defuse(1), crew.defuse(1)
    assert (crew.ship.outcome, crew.ship.draw) == (None, 2)
    crew.defuse(2), crew.defuse(2)
    assert crew.ship.outcome == "won"


def nearly_empty(**options):
    six = "_, _, _, _, _, _"
    crew = Crew([six, six], [six, six], [six, six], **options)
    full = {card: [f"{colour} 1"] * 5 for card, colour in enumerate(("red", "green", "yellow", "black"), 1)}
    return crew.loaded(full | {5: ["blue 1"] * 2})


def test_18_too_few_dice_for_a_draw_lose_unless_the_team_plays_short_draws():
    for variants, outcome in ((), "empty_bag"), (["short_draw"], None):
        crew = nearly_empty(variants=variants)
        crew.play(m.Roll(dice=["blue 2"] * 3, after=0, seen=True))
        crew.place(6, 0, "blue 2")
        crew.play(m.Reroll(was="blue 2", number=3))
        crew.play(m.Reroll(was="blue 2", number=3))
        assert crew.ship.outcome is None  # since a die is owed
        crew.play(m.GiveBack(card=6, space=0))
        crew.play(m.GiveBack(card=5, space=0))
        assert (crew.ship.in_bag, crew.ship.outcome) == (4, None)
        crew.loaded({6: ["blue 1"] * 2}).play(m.Pass(player=1))
        assert (crew.ship.in_bag, crew.ship.outcome) == (2, outcome)


def test_an_empty_bag_that_the_camera_infers_is_confirmed_first():
    crew = nearly_empty(way="referee")
    crew.play(m.Sight(card=6, dice=["blue 1"] + [None] * 5))
    crew.play(m.Pass(player=2))
    assert (crew.ship.bag_is_short, crew.ship.outcome) == (True, None)
    crew.play(m.BagHolds())
    assert not crew.ship.bag_is_short


def test_19_too_many_dice_all_go_back_at_no_cost():
    crew = Crew([ROW], [ROW])
    crew.roll("red 1", "red 2")
    crew.play(m.Redraw())
    assert (crew.ship.turn.player, crew.ship.to_draw, crew.ship.in_bag) == (1, 4, 25)


def test_20_a_wrong_die_is_flagged_and_only_people_clear_the_card():
    crew = Crew(["red, blue, green"], way="referee")
    assert kinds(crew.play(m.Sight(card=1, dice=["red 1", "blue 1", "black 1"]))).count("flagged") == 1
    assert (crew.ship.loads[1], crew.ship.defused) == (("red 1", "blue 1", "black 1"), ())
    assert crew.play(m.Vouch(card=1))[-1] == m.Defused(card=1, player=1, verified=False)


def test_21_a_fallen_stack_clears_the_whole_card():
    crew = Crew(["stack _, _, _; _, _, _"], way="referee").loaded({1: ["red 1", "red 2", None, "blue 1"]})
    crew.play(m.Clear(card=1))
    assert (any(crew.ship.loads[1]), crew.ship.in_bag) == (False, 25)


def test_22_a_loss_scores_its_bombs_and_fuse_cards_only():
    crew = Crew([], pile=["red", 30])
    crew.defuse(1)
    crew.play(m.Take(player=1, card=21))
    crew.play(m.End(outcome="time_up"))
    assert scoring.score(crew.ship, 100) == {"win": 0, "time": 0, "bombs": 2, "fuses": 2}


def test_25_the_first_to_take_a_card_has_it():
    crew = Crew([], [])
    crew.defuse(1), crew.defuse(2)
    crew.play(m.Take(player=2, card=21))
    assert crew.refusal(m.Take(player=1, card=21)) == "stale"


@pytest.mark.parametrize("players", range(1, 6))
def test_simulated_games_are_legal(players):
    """Counted here, apart from the rules that allowed them."""
    for seed, level in enumerate(TABLE):
        rng = Random(seed)
        match = simulation.dealt(GAME, players, rng, {"level": level, "variants": ["six_pointers"]})
        while not (ship := match.state).outcome:
            assert are_in_the_set(ship.out_of_the_bag)
            assert all(ship.bomb(c).stands(load) and not ship.bomb(c).misfits(load) for c, load in ship.loads.items())
            assert all(ship.turn.takers.count(player) <= {1: 3, 2: 2}.get(players, 1) for player in ship.hands)
            match = match.play(GAME.bots.random_move(ship, rng))
        if ship.outcome == "won":
            assert (ship.on_offer, ship.pile) == ([], ())
            assert len(ship.defused) >= TABLE[level] + players - 1


def test_the_centre_keeps_five_places_whichever_is_tapped_first():
    crew = Crew([], way="referee")
    for move in m.SetAside(card=1), m.Reveal(card=30), m.Take(player=1, card=22), m.PutBack(card=30):
        crew.play(move)
    assert (crew.ship.centre, crew.ship.deck_left) == ((21, 23, 24, 25, None), 11)


def test_a_die_that_was_tapped_onto_the_wrong_card_is_moved_without_ending_the_turn():
    crew = Crew([ROW, ROW], [], way="referee")
    crew.roll("red 1", "blue 2", "green 3", "black 4")
    for card, die in (1, "red 1"), (1, None), (2, "red 1"):
        crew.play(m.Correct(card=card, space=0, die=die))
    assert (crew.ship.turn.player, len(crew.ship.turn.roll), crew.ship.in_bag) == (1, 3, 21)


def test_passing_the_bag_by_hand_gives_nobody_a_second_die_of_that_roll():
    crew = Crew([ROW], [ROW], [ROW])
    crew.roll("red 1", "blue 2", "green 3")
    crew.place(1, 0, "red 1")
    crew.play(m.Pass(player=2))
    assert crew.refusal(m.Place(card=1, space=1, die="blue 2")) == "share_taken"
    crew.place(3, 0, "blue 2")
    assert crew.refusal(m.Place(card=3, space=1, die="green 3")) == "share_taken"


def test_there_is_no_sixth_red_die():
    crew = Crew(["_, _, _, _, _, _"], [ROW], [ROW]).loaded({1: ["red 1"] * 5})
    assert crew.refusal(m.Roll(dice=["red 2"], after=0)) == "five_of_a_colour"
    crew.roll("blue 2")
    assert crew.refusal(m.Misread(was="blue 2", die="red 2")) == "five_of_a_colour"
    crew.play(m.Roll(dice=["red 2"], after=1, seen=True))
    assert crew.refusal(m.Place(card=2, space=0, die="red 2")) == "five_of_a_colour"
