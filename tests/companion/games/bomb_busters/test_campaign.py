"""The campaign's log and seals, and missions of the owner's own."""

import json
from random import Random

import pytest
from click.testing import CliRunner

from companion.cli.simulate import simulate_command
from companion.core import simulation
from companion.games.bomb_busters.files import missions
from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import mixing
from companion.games.bomb_busters.rules.listed import Listed
from companion.games.bomb_busters.rules.setup import Setup
from companion.games.registry import GAMES
from errors import InputError
from tests.support.bomb_busters.team import begun, play_on
from tests.support.party import ANNA, KIOSK, Party


def offer(party):
    return party.view()["offers"]["bomb-busters"]


def tallies(party):
    entries = (entry for box in offer(party)["boxes"] for entry in box)
    return {entry["number"]: (entry["attempts"], entry["wins"]) for entry in entries if entry["attempts"]}


def lose(party, number):
    begun(party, number=number, way="box").move(KIOSK, "begin", counts=party.bomb.setup.counts)
    party.move(KIOSK, "open")
    party.move(KIOSK, "hit_red")
    party.do(KIOSK, "lobby")


def start(party, phone, number):
    return party.tap(phone, "start", game="bomb-busters", options=offer(party)["options"] | {"number": number})


def test_each_group_has_its_own_log_and_goes_on_where_it_was():
    party = Party()
    lose(party, 8)
    play_on(begun(party, number=8, way="phones")).do(KIOSK, "lobby")
    assert (tallies(party), offer(party)["options"]["number"]) == ({8: (2, 1)}, 9)
    party.do(KIOSK, "arrive", name="Dan")
    assert (tallies(party), offer(party)["next"]) == ({}, 1)
    lose(party, 4)
    party.do(KIOSK, "leave", player=4)
    assert (tallies(party), offer(party)["options"]["number"]) == ({8: (2, 1)}, 9)


def test_a_sealed_mission_tells_nothing_and_takes_a_host():
    party = Party()
    assert (start(party, ANNA, 9), offer(party)["boxes"][1][0]["mechanisms"]) == ("sealed", [])
    play_on(begun(party, number=8)).do(KIOSK, "lobby")
    assert (start(party, ANNA, 10), offer(party)["boxes"][1][0]["mechanisms"]) == ("sealed", [("sequence", "pairs")])
    assert (start(party, KIOSK, 40), party.tap(ANNA, "redeal"), party.bomb.setup.number) == (None, None, 40)


def test_a_mission_for_three_is_refused_to_two():
    assert start(Party(names=("Anna", "Ben")), KIOSK, 34) == "too_few_for_the_mission"


def test_an_owners_ninth_mission_goes_first_and_the_shipped_one_stays(tmp_path):
    text = missions.SHIPPED.read_text().partition("# The later missions")[0]
    (tmp_path / "missions.toml").write_text(f"{text}[[mission]]\nblue = 7\n[[mission]]\nnumber = 70\nname = 'Ours'\n")
    lobby = GAMES["bomb-busters"].load(tmp_path).lobby
    own, shipped, later = (lobby.setup({"number": n, "captain": 1}, [1, 2]) for n in (9, "9 shipped", 10))
    assert (list(lobby.own), own.mission.blue, lobby.is_edited(own)) == ([9, 70], 7, True)
    assert (shipped.mission.mechanisms, lobby.is_edited(shipped), later.mission.minutes) == (
        ("sequence_pairs",),
        False,
        12,
    )


def test_a_mix_in_the_file_is_read_as_people_write_it(tmp_path):
    lines = 'Mechanisms = ["Oxygen (Pool)", "parity tokens"]', 'name = "Luftnot"', "new_characters = TRUE"
    (tmp_path / "missions.toml").write_text("\r\n".join(["[[mission]]", *lines]), "utf-16")
    mission = missions.load_own(tmp_path)[1].played_by(4)
    assert (mission.mechanisms, e.RAY in mission.equipment + mission.characters) == (
        ("oxygen_pool", "parity_tokens"),
        False,
    )


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (
            'mechanisms = ["parity_tokens", "count_tokens"]',
            "parity_tokens and count_tokens cannot be mixed: they both need the tokens",
        ),
        ('mechanisms = ["robot_dial", "oxygen_pool"]', "both need the dial"),
        ('mechanisms = ["oxygen_pool"]\ntwo_players = { yellow = 4 }', "works only without yellow wires"),
        ('mechanisms = ["oxygen"]', "line 2: .* write one of oxygen_pool, oxygen_gift"),
        ('mechanisms = ["paritytokens"]', "did you mean 'parity_tokens'"),
        ('mechanisms = ["memory"]\nyellow = 3', "an odd yellow wire could never be cut"),
        ("number = 3\n[[mission]]\nnumber = 3", "mission 3 is there twice"),
    ],
)
def test_a_mix_that_cannot_work_is_refused_with_the_reason(tmp_path, lines, cause):
    (tmp_path / "missions.toml").write_text(f"[[mission]]\n{lines}\n")
    with pytest.raises(InputError, match=cause):
        missions.load_own(tmp_path)


def test_a_mix_from_the_page_is_stored_whole(tmp_path):
    mix = Listed(
        number=2, name='Ä "b" \\', note="# [x]", red="1 of 2", characters=(3,), equipment=(), mechanisms=("memory",)
    )
    missions.save_mixes(tmp_path, {102: mix})
    assert missions.load_mixes(tmp_path) == {102: mix}
    missions.save_mixes(tmp_path, {})
    assert missions.load_mixes(tmp_path) == {}


def mixes(rng):
    """Those of two to four mechanisms that the table takes."""
    while True:
        wires = {"red": rng.choice([0, 1, 3]), "yellow": rng.choice([0, 0, 2, 3, 4]), "minutes": rng.choice([0, 0, 9])}
        names = rng.sample(list(mixing.MECHANISMS), rng.randint(2, 4))
        try:
            yield Listed(mechanisms=names, adds=range(13, 19), new_characters=True, fewest_players=3, **wires)
        except ValueError:
            continue


@pytest.mark.parametrize("count", [40, pytest.param(1500, marks=pytest.mark.accept)])
def test_any_mix_that_is_taken_can_be_played_to_its_end(count):
    game, rng = GAMES["bomb-busters"].load(None), Random(count)
    for number, mix in zip(range(count), mixes(rng), strict=False):
        game.lobby.own = {1: mix}
        match = simulation.dealt(game, rng.randint(3, 5), rng, {"way": rng.choice(["phones", "phones", "box"])})
        while not match.status.is_over:
            assert len(match.steps) < 600, mix
            by_a_bot = number % 8 == 0 and match.state.setup.pi_deals
            moves = (
                game.bots.simulated(match.state, match.steps, rng, False)
                if by_a_bot
                else [game.bots.random_move(match.state, rng)]
            )
            match = match.play(*moves)
        assert match.state.outcome != "abandoned"


def test_simulate_takes_a_later_mission():
    said = CliRunner().invoke(simulate_command(), "bomb-busters --games 1 --mission 66,34 --players 3 --json".split())
    assert json.loads(said.stdout.splitlines()[-1])["games"] == 2


def sealed(party):
    return [entry["number"] for box in offer(party)["boxes"] for entry in box if entry["is_sealed"]]


def test_winning_an_own_mission_unseals_nothing():
    party = Party()
    party.table.referee.games["bomb-busters"].lobby.own = {60: Listed(number=60, blue=5, equipment=())}
    play_on(begun(party, number=60)).do(KIOSK, "lobby")
    assert sealed(party) == list(range(9, 67))


def test_another_group_does_not_inherit_open_missions():
    party = begun(Party(), number=25)
    party.move(KIOSK, "ready")
    play_on(party).do(KIOSK, "lobby")
    for player in 1, 2, 3:
        party.do(KIOSK, "leave", player=player)
    for name in "Dan", "Eve":
        party.do(KIOSK, "arrive", name=name)
    assert (offer(party)["next"], sealed(party)) == (1, list(range(9, 67)))


def test_a_later_mission_that_the_last_release_stored_is_the_owners_own():
    stored = {"way": "phones", "number": 12, "mission": {"blue": 5}, "players": [1, 2], "won": []}
    assert (Setup(**stored).is_own, Setup(**stored | {"number": 8}).is_own) == (True, False)


def test_a_mix_whose_number_cards_could_never_come_back_is_refused():
    with pytest.raises(ValueError, match="number cards"):
        Listed(mechanisms=("group_cut_sevens", "number_permit_single"))
