"""The referee at a real table, on flawless scenes."""

from dataclasses import replace

import pytest

from companion.games.bomb_busters.rules import moves as m
from companion.table.referee import Referee
from companion.table.views import camera_view
from tests.support.bomb_busters.acting import Mission
from tests.support.bomb_busters.filming import Tracer, gist, watch
from tests.support.bomb_busters.team import begun
from tests.support.pages import render
from tests.support.party import ANNA, KIOSK, Party
from vision.scene import Piece, Scene

SIZE, WIDTH = (1920, 1080), 30
# Clockwise, two side by side at the foot of the picture and two at its head.
STANDS = {1: (1250 + 930j, 1j), 2: (670 + 930j, 1j), 3: (670 + 150j, -1j), 4: (1250 + 150j, -1j)}


class Bench:
    """Mission 8 with four players, whose opening tokens say 2, 4, 6 and 8."""

    def __init__(self, opened=True, confirmed=True):
        self.party, self.pieces = begun(Party(names=("Anna", "Ben", "Carla", "Dan")), way="box", number=8), []
        self.referee = self.party.table.referee
        self.covered, self.hidden = frozenset(), ()
        self.party.move(KIOSK, "kit", equipment=[2, 4, 6, 9], reds=[3, 9], yellows=[2, 6, 10])
        if confirmed:
            self.party.move(KIOSK, "begin", counts=[13, 13, 13, 12])
        for n in range(12):
            self.lay(f"token {n + 1}", 900 + 500j + 36 * (n % 4) + 50j * (n // 4))
        for player in STANDS if opened else ():
            self.token(player, 2 * player)

    @property
    def bomb(self):
        return self.party.bomb

    def wait(self, seconds=1):
        for _ in range(seconds):
            self.party.after(1)
            self.referee.see(
                Scene(self.party.now, SIZE, tuple(self.pieces), self.covered, SIZE[0], hidden_pieces=self.hidden)
            )

    def lay(self, name, at, axis=1j, confidence=1):
        self.pieces.append(
            piece := Piece(at, axis, WIDTH, 3 * WIDTH, True, ((name, confidence),), self.party.now + 0.05)
        )
        self.wait()
        return piece

    def before(self, player, name, number, **how):
        middle, way = STANDS[player]
        at = middle + way * -1j * 34 * (number - 6.5)
        while any(abs(piece.at - at) < WIDTH for piece in self.pieces):
            at += way * -34j
        return self.lay(name, at, **how)

    def token(self, player, value, **how):
        return self.before(player, f"token {value}", value, **how)

    def tiles(self, value, *players, number=None, **how):
        return [self.before(player, f"tile {value}", number or value, **how) for player in players]

    def lift(self, *pieces):
        self.pieces = [piece for piece in self.pieces if piece not in pieces]
        self.wait()

    def undo(self):
        self.party.do(ANNA, "revise", step=self.party.view()["game"]["last"]["step"])

    @property
    def calls(self):
        return [call for call in (self.referee.question and self.referee.question.about,) if call] + [
            notice.rule for notice in self.referee.notices
        ]


@pytest.fixture
def bench():
    return Bench()


@pytest.mark.parametrize("seed", range(8))
def test_a_whole_mission_is_followed_without_a_tap(seed):
    mission = Mission(seed, 2 + seed % 4, equipment=True)
    referee, calls = watch(Tracer(mission), fps=1)
    assert (gist(referee.match.steps), calls) == (gist(mission.match.steps), [])


def test_opening_tokens_go_clockwise_from_the_first_and_the_seats_can_be_turned():
    bench = Bench(opened=False)
    for player in 2, 1, 4, 3:
        assert bench.bomb.opening
        bench.token(player, 2 * player)
    assert bench.party.view()["game"]["seating"]["tokens"] == [(1, "4"), (2, "6"), (3, "8"), (4, "2")]
    bench.party.move(KIOSK, "use", card=0)
    seating = bench.party.view()["game"]["seating"]
    bench.party.do(KIOSK, "revise", step=seating["step"], move=seating["turned"])
    bench.tiles(11, 1, 3)
    assert bench.bomb.left == {1: 12, 2: 13, 3: 12, 4: 12}


def test_a_pair_is_a_dual_cut_and_unlocks_its_equipment(bench):
    bench.tiles(6, 2)
    assert bench.bomb.cut == ()
    bench.tiles(6, 1)
    assert (bench.bomb.left[2], bench.bomb.active, bench.bomb.is_ready(6)) == (12, 2, True)


def test_a_solo_cut_of_four_waits_for_all_of_them(bench):
    bench.tiles(5, 1, 1)
    bench.wait(7)
    assert (bench.bomb.cut, bench.calls) == ((), ["solo_takes_all"])
    bench.tiles(5, 1, 1)
    assert (bench.bomb.left[1], bench.calls) == (9, [])


def test_a_solo_cut_of_four_counts_while_a_hand_rests_on_one_of_them(bench):
    bench.tiles(5, 1, 1, 1)
    assert bench.bomb.cut == ()
    bench.wait(2)
    assert (bench.bomb.left[1], bench.bomb.active) == (9, 2)
    bench.tiles(5, 1)
    bench.wait(20)
    assert (bench.bomb.left[1], bench.bomb.active, bench.calls) == (9, 2, [])


def test_a_new_token_is_a_miss_once(bench):
    bench.token(3, 11)
    bench.wait(30)
    assert (bench.bomb.dial, bench.bomb.active) == (3, 2)


@pytest.mark.parametrize(("answer", "dial"), [(0, 3), (1, 4)])
def test_a_doubtful_token_asks_before_the_needle_moves(bench, answer, dial):
    bench.token(3, 11, confidence=0.6)
    bench.wait(20)
    assert (bench.bomb.dial, bench.calls) == (4, ["token"])
    bench.party.answer(KIOSK, answer)
    bench.wait(20)
    assert (bench.bomb.dial, bench.calls) == (dial, [])


@pytest.mark.parametrize(("answer", "dial"), [(0, 3), (1, 4)])
def test_a_token_of_an_unknown_kind_is_asked_about_once(bench, answer, dial):
    bench.before(3, "token other", 11)
    bench.wait(20)
    assert (bench.bomb.dial, bench.calls) == (4, ["token"])
    bench.party.answer(KIOSK, answer)
    bench.wait(20)
    assert (bench.bomb.dial, bench.calls) == (dial, [])


def test_a_token_that_is_pushed_aside_or_put_back_is_no_miss(bench):
    *_, second, third, _ = bench.pieces
    bench.lift(second, third)
    bench.lay("token 4", second.at - 80j), bench.lay("token 6", 1050 + 560j)
    bench.wait(20)
    assert (bench.bomb.dial, bench.calls) == (4, [])


def test_a_token_that_goes_straight_to_another_stand_asks(bench):
    bench.lift(bench.pieces[-1])
    bench.token(2, 8)
    bench.wait(20)
    assert (bench.bomb.dial, bench.calls) == (4, ["token"])


def test_pieces_that_come_out_from_under_a_resting_hand_are_not_new(bench):
    hidden = [*bench.tiles(7, 1, 4), *bench.pieces[-6:-2]]
    bench.lift(*hidden)
    bench.wait(40)
    bench.pieces += [replace(piece, landed=bench.party.now) for piece in hidden]
    bench.wait(3)
    assert (len(bench.bomb.cut), bench.bomb.dial, bench.calls) == (2, 4, [])


def test_a_bumped_camera_cuts_nothing_and_moves_no_needle(bench):
    bench.tiles(7, 1, 4)
    bench.pieces = [replace(piece.shifted(40 + 25j), landed=bench.party.now) for piece in bench.pieces]
    bench.wait(20)
    assert (len(bench.bomb.cut), bench.bomb.dial, bench.calls) == (2, 4, [])


def test_what_was_tapped_is_not_seen_again(bench):
    bench.party.move(KIOSK, "dual_cut", value="7", mate=3)
    bench.tiles(7, 1, 3)
    bench.party.move(KIOSK, "miss")
    bench.token(4, 1)
    assert (len(bench.bomb.cut), bench.bomb.misses, bench.bomb.active, bench.calls) == (2, 1, 3, [])


@pytest.mark.parametrize("seconds", [6, 20])
def test_a_miss_without_a_token_does_not_swallow_the_next_one(bench, seconds):
    bench.party.move(KIOSK, "miss")
    bench.wait(seconds)
    bench.token(4, 1)
    assert (bench.bomb.misses, bench.calls) == (1, ["token"])


def test_a_late_token_at_the_next_players_own_stand_is_the_tapped_one(bench):
    bench.party.move(KIOSK, "miss")
    bench.wait(8)
    bench.token(2, 1)
    assert (bench.bomb.misses, bench.calls) == (1, [])


@pytest.mark.parametrize(("answer", "misses", "spent"), [(0, 1, set()), (1, 0, {4}), (2, 0, set())])
def test_while_the_post_it_is_ready_a_teammates_token_is_asked_about(bench, answer, misses, spent):
    bench.tiles(4, 1, 3)
    bench.token(4, 12)
    bench.wait(30)
    assert (bench.bomb.misses, bench.calls) == (0, ["token"])
    bench.referee.play(bench.referee.question.answers[answer], "test")
    bench.wait(2)
    assert (bench.bomb.misses, bench.bomb.spent, bench.calls) == (misses, spent, [])


@pytest.mark.parametrize(("off", "calls"), [(16, []), (90j, ["token"])])
def test_a_token_that_was_gone_for_long_is_no_miss_unasked(bench, off, calls):
    bench.tiles(7, 1, 4)
    bench.lift(token := bench.pieces[-4])
    bench.wait(30)
    bench.lay(token.card, token.at + off)
    assert (bench.bomb.misses, bench.calls) == (0, calls)


def test_an_undone_token_that_is_nudged_asks(bench):
    token = bench.token(3, 11)
    bench.undo()
    bench.lift(token)
    bench.lay("token 11", token.at + 8)
    assert (bench.bomb.misses, bench.calls) == (0, ["token"])


def test_an_opening_token_that_is_changed_asks(bench):
    bench.lift(bench.pieces[-2])
    bench.token(3, 7)
    assert (bench.bomb.misses, bench.calls) == (0, ["token"])


def test_opening_tokens_that_the_camera_had_not_counted_are_no_misses():
    bench = Bench(opened=False)
    bench.token(1, 2), bench.token(3, 6)
    bench.party.move(KIOSK, "open")
    bench.wait(3)
    assert (bench.bomb.misses, bench.calls) == (0, [])


def test_the_last_step_of_the_dial_waits_for_a_yes(bench):
    for player, value in (2, 12), (3, 11), (4, 1), (1, 9):
        bench.token(player, value)
    assert (bench.bomb.dial, bench.calls) == (1, ["token"])


def test_a_press_for_the_miss_that_the_camera_has_counted_does_nothing(bench):
    bench.token(3, 11)
    bench.wait(9)
    bench.party.press()
    assert bench.bomb.misses == 1
    bench.wait(9)
    bench.party.press()
    assert bench.bomb.misses == 2


def test_a_cut_that_is_undone_and_tapped_for_another_teammate_is_theirs(bench):
    bench.tiles(7, 1, 3)
    bench.undo()
    bench.party.move(KIOSK, "dual_cut", value="7", mate=4)
    bench.wait(20)
    assert (bench.bomb.left[4], len(bench.bomb.cut), bench.calls) == (11, 2, [])


def test_a_recount_finds_the_tile_that_was_tapped_for_the_wrong_teammate(bench):
    bench.party.move(KIOSK, "dual_cut", value="7", mate=4)
    bench.tiles(7, 1, 3)
    bench.party.move(KIOSK, "recount", more=4, fewer=3)
    bench.wait(20)
    assert bench.calls == []
    bench.tiles(7, 2)
    assert len(bench.bomb.cut) == 2


def test_the_post_it_is_no_miss_and_an_untapped_one_is_pointed_out(bench):
    bench.tiles(4, 1, 3)
    bench.token(2, 12)
    assert (bench.bomb.misses, bench.calls) == (0, ["own_token"])
    bench.party.move(KIOSK, "use", card=4)
    bench.wait()
    assert (bench.bomb.misses, bench.calls) == (0, [])


def test_the_stabilizer_holds_the_needle(bench):
    bench.tiles(9, 1, 3)
    bench.party.move(KIOSK, "use", card=9)
    bench.token(4, 1)
    assert (bench.bomb.dial, bench.bomb.active) == (4, 3)


def test_an_undone_cut_stays_so_until_its_tiles_are_laid_afresh(bench):
    tiles = bench.tiles(7, 1, 4)
    bench.undo()
    bench.wait(3)
    assert (bench.bomb.cut, bench.calls) == ((), ["tile_does_not_count"])
    bench.lift(*tiles)
    for tile in tiles:
        bench.lay("tile 7", tile.at + 9j)
    assert bench.bomb.cut == ("7", "7")


def test_a_cut_out_of_turn_is_called_out_and_counts_once_the_turn_before_is_tapped(bench):
    bench.tiles(7, 2, 3)
    bench.wait(7)
    assert (bench.bomb.cut, bench.calls) == ((), ["cut_out_of_turn"])
    bench.party.move(KIOSK, "miss")
    bench.wait()
    assert (len(bench.bomb.cut), bench.bomb.active) == (2, 3)


def test_a_tile_between_two_stands_asks_whose_it_is(bench):
    bench.tiles(6, 1), bench.lay("tile 6", 975 + 150j)
    bench.wait(3)
    assert sorted(answer.mate for answer in bench.referee.question.answers[:-1]) == [3, 4]


def test_no_bomb_goes_off_on_a_red_tile_without_a_yes(bench):
    bench.tiles("red", 3, number=9)
    bench.wait(2)
    assert (bench.bomb.outcome, bench.calls) == (None, ["red"])
    bench.party.press()
    assert bench.bomb.outcome == "red_wire"


def test_after_a_restart_it_catches_up_in_the_order_of_turns(bench):
    bench.tiles(7, 1, 4)
    referee, bench.referee = bench.referee, Bench().referee  # nobody is watching
    bench.tiles(3, 3, 1), bench.tiles(10, 2, 4)
    bench.pieces = [replace(piece, landed=bench.party.now) for piece in bench.pieces]
    bench.referee = bench.party.table.referee = Referee(bench.party.journal, referee.games, referee._now)
    bench.wait(2)
    assert (bench.bomb.cut[::2], bench.bomb.misses, bench.bomb.active) == (("7", "10", "3"), 0, 4)


def test_only_pieces_that_the_mission_knows_are_named_on_the_cameras_page(bench):
    bench.tiles(7, 2)
    view = camera_view(bench.party.table)
    assert sorted(filter(None, (piece["card"] for piece in view["pieces"]))) == [f"token {n}" for n in (2, 4, 6, 8)]
    assert not view["live"]
    aim = {"is_cropped": False, "degrees": 0, "has_flipped": False, "looks_mirrored": False, "trouble": None}
    assert render("outlines.html", "en", seen=view, simulated=False, **aim).count("data-card=") == 4


def test_the_last_pair_wins_even_if_reds_still_stand(bench):
    while not bench.bomb.outcome:
        value = next(value for value in bench.bomb.setup.wires if bench.bomb.uncut(value))
        mate = max(bench.bomb.mates(bench.bomb.active), key=bench.bomb.left.get)
        bench.referee.play(m.DualCut(value=value, mate=mate), "test")
    assert (bench.bomb.outcome, bench.bomb.cut[-1]) == ("defused", "red")


def test_unused_tiles_that_lie_face_up_are_no_cut():
    bench = Bench(opened=False, confirmed=False)
    bench.tiles("yellow", 1, 1, number=14), bench.tiles("red", 3, number=14)
    bench.party.move(KIOSK, "begin", counts=[13, 13, 13, 12])
    for player in STANDS:
        bench.token(player, 2 * player)
    bench.wait(20)
    assert (bench.bomb.opening, bench.bomb.cut, bench.calls) == (False, (), [])


@pytest.mark.parametrize(("confidence", "landed", "seconds"), [(0.3, 0, 9), (0.7, 0, 1), (1, 0.7, 1)])
def test_a_fleeting_or_faint_token_is_not_even_asked_about(bench, confidence, landed, seconds):
    bench.pieces.append(Piece(500 + 150j, 1j, WIDTH, 42, True, (("token 11", confidence),), bench.party.now + landed))
    bench.wait(seconds)
    assert (bench.bomb.misses, bench.calls) == (0, [])


def test_a_red_that_is_laid_along_with_the_cut_before_is_revealed_in_its_turn(bench):
    left = {1: 5, 2: 1, 3: 5, 4: 5}
    bench.referee.last = replace(bench.referee.last, state=replace(bench.bomb, left=left))
    watching, bench.referee = bench.referee, Bench().referee
    bench.tiles(7, 1, 4), bench.tiles("red", 2, number=9)
    bench.referee = watching
    bench.wait(3)
    assert (bench.bomb.cut, bench.bomb.active, bench.calls) == (("7", "7", "red"), 3, [])


def test_a_token_beside_a_resting_hand_is_asked_about_before_the_turn_moves_on(bench):
    bench.covered = frozenset({(0, 0)})
    bench.token(2, 7, confidence=0.98)
    assert bench.calls == []
    bench.wait(3)
    assert (bench.calls, bench.bomb.misses) == (["token"], 0)


def test_a_token_that_is_beyond_doubt_counts_beside_a_resting_hand(bench):
    bench.covered = frozenset({(0, 0)})
    bench.token(2, 7)
    bench.wait(3)
    assert (bench.calls, bench.bomb.misses) == ([], 1)


def test_a_tile_under_a_resting_hand_does_not_stand_in_for_a_new_one_at_another_stand(bench):
    covered, _ = bench.tiles(7, 1, 4)
    bench.hidden = (covered,)
    bench.lift(covered)
    bench.tiles(7, 2, 3)
    assert bench.bomb.cut == ("7",) * 4


def test_numbers_on_the_board_are_no_opening_tokens():
    bench = Bench(opened=False)
    for player in STANDS:
        bench.lay(f"token {player}", 600 + 400j + 150 * player)
    assert bench.bomb.opening


def test_an_opening_token_counts_while_a_hand_lies_on_it():
    bench = Bench(opened=False)
    bench.hidden = (bench.token(1, 2),)
    bench.lift(*bench.hidden)
    for player in 2, 3, 4:
        bench.token(player, 2 * player)
    assert not bench.bomb.opening


def test_a_pair_that_is_pushed_along_its_row_is_not_cut_again(bench):
    bench.hidden = tuple(bench.tiles(7, 1, 2))
    bench.lift(*bench.hidden)
    for tile in bench.hidden:
        bench.lay("tile 7", tile.at + 50)
    bench.wait(8)
    assert (bench.bomb.cut, bench.calls) == (("7", "7"), [])
