"""The one rule for records: a game is marked if a move was changed after a secret was shown, or after a loss."""

import shutil
from contextlib import suppress
from importlib.resources import files

import pytest

from companion.games.registry import GAMES
from errors import RefusalError
from tests.companion.games.test_conformance import each_game, parties, random_play
from tests.support.bomb_busters.team import begun, play_on
from tests.support.party import BEN, KIOSK, Party

pytestmark = pytest.mark.usefixtures("with_the_fifth_game")


def is_lost(match):
    return bool(match.result and not match.result.winners and match.result.outcome != "abandoned")


def shows_a_secret(step, setup):
    """By each rulebook, and not by what the game says of itself."""
    kinds = {event.type for event in step.events}
    if not getattr(setup, "pi_deals", True):
        return False
    return bool(kinds & {"verdict", "disclose", "cut", "missed", "echo", "reveal", "fuse"})


@each_game
def test_no_undo_or_correction_hides_a_loss_or_a_secret_that_was_shown(name):
    marked = spared = 0
    for party, rng in parties(name):
        matches = list(random_play(party, rng))
        for match in [matches[-1]] * 3 + rng.sample(matches, min(8, len(matches))):
            game = match.game
            if not (turns := [step for step in match.steps if game.undo.can_take_back(step.move)]):
                continue
            wrong = match.action_of(rng.choice(turns[-4:]))
            place = match.steps.index(wrong)
            instead = game.bots.random_move(match.until(place).state, rng) if rng.random() < 0.5 else None
            with suppress(RefusalError):
                revised = match.revise(wrong, instead)
                knows_more = any(shows_a_secret(step, match.setup) for step in match.steps[place:])
                assert revised.status.is_marked or not (is_lost(match) or knows_more)
                marked, spared = marked + revised.status.is_marked, spared + (not revised.status.is_marked)
                assert_the_mark_stays(revised, rng)
    assert (marked > 0, spared > 0 or name == "hunch") == (True, True)  # in which every move tells something


def assert_the_mark_stays(match, rng):
    game, turns = match.game, [step for step in match.steps if match.game.undo.can_take_back(step.move)]
    if match.status.is_marked and turns:
        again = match.revise(match.action_of(rng.choice(turns[-2:])), None)
        assert again.status.is_marked
        assert (again.result or again.play(game.rules.abandon()).result).marked


def test_a_win_after_the_sand_timer_ran_out_is_marked():
    party = Party().build("DSHC", variants=["sand_timer"])
    party.cut(*"DSH")
    party.after(121)
    party.undo()
    party.cut("C")
    assert [(line["outcome"], line["marked"]) for line in party.logged("defuse")] == [("defused", True)]


def test_a_lost_bomb_whose_code_was_shown_is_marked_when_its_last_wait_is_corrected():
    party = Party().build("DSHC")
    party.cut(*"DSH")
    while not party.bomb.ending:
        party.move(BEN, "wait")
    last = party.last_step()
    party.move(BEN, "disclose")
    party.do(BEN, "revise", step=last, move={"type": "cut", "wire": 4, "tool": "C"})
    assert [(line["outcome"], line["marked"]) for line in party.logged("defuse")] == [("defused", True)]


def win_a_bomb(party):
    party.build("DSHC").cut(*"DSHC")


def win_a_mission(party):
    play_on(begun(party, number=1))


@pytest.mark.parametrize("is_edited", [False, True])
@pytest.mark.parametrize(
    ("name", "file", "edit", "win"),
    [
        ("defuse", "defuse/levels.toml", ("fuse = 8", "fuse = 20"), win_a_bomb),
        ("bomb-busters", "bomb_busters/missions.toml", ("blue = 6", "blue = 5"), win_a_mission),
    ],
)
def test_a_win_by_an_edited_file_sets_no_record(tmp_path, name, file, edit, win, is_edited):
    own = shutil.copy(files("companion.games") / file, tmp_path)
    if is_edited:
        (tmp_path / own).write_text((tmp_path / own).read_text().replace(*edit, 1))
    party = Party()
    party.table.referee.games[name] = GAMES[name].load(tmp_path)
    win(party)
    result = party.table.referee.last.result
    assert (result.outcome, result.merit is None) == ("defused", is_edited)
    party.do(KIOSK, "lobby")
