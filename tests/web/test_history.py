"""Past games: the list, records, replay, debrief and export."""

import csv
import io
import re
import sqlite3
from contextlib import closing
from random import Random

import pytest

from companion.games.registry import GAMES
from companion.storage.results import Choice
from companion.table.export import as_text
from tests.companion.games.test_conformance import OPTIONS
from tests.support.party import Party
from tests.support.places import FIXTURES
from tests.support.site import Site
from tests.support.years import journal_of
from web.rendering.renderer import LANGUAGES


def bomb(site, cuts, number=1):
    site.build("DSHC" if number == 1 else "DSHCD", number).party.cut(*cuts)
    site.tap(site.kiosk, "lobby")


def listed(site, query="", part="games"):
    page = site.kiosk.get(f"/kiosk/history{query}").text
    found = re.search(rf'<ol id="{part}".*?</ol>', page, re.DOTALL)
    return [int(id_) for id_ in re.findall(r'history/(\d+)"', found[0])] if found else []


def played(site, name, options, rng):
    offer = site.service.view(None)["offers"][name]["options"]
    assert site.tap(site.kiosk, "start", game=name, options=offer | options).status_code == 200
    referee = site.party.table.referee
    while not referee.match.status.is_over:
        site.party.now += 1
        referee.play(referee.match.game.bots.random_move(referee.match.state, rng), "test")
    site.tap(site.kiosk, "lobby")
    return referee.last


def test_games_are_listed_by_game_and_player_with_their_records():
    site = Site()
    bomb(site, "HDSHC")
    bomb(site, "DSHC")
    bomb(site, "HHH")
    site.phone("Carla")
    bomb(site, "DSHCD", 2)
    site.build("DSHC").move(site.kiosk, "abandon")
    site.tap(site.kiosk, "lobby")
    played(site, "explosiv", {}, Random(0))
    assert (listed(site), listed(site, "?game=defuse")) == ([6, 4, 3, 2, 1], [4, 3, 2, 1])
    assert (listed(site, "?player=CARLA"), listed(site, "?game=fuse"), listed(site, "?before=3")) == (
        [6, 4],
        [],
        [2, 1],
    )
    assert (listed(site, "?game=defuse", "records"), listed(site, "?game=defuse&player=Carla", "records")) == (
        [2, 4],
        [4],
    )
    people = site.party.journal.results.people("defuse", 9)
    assert [tuple(person.values()) for person in people] == [("Anna", 4, 3), ("Ben", 4, 3), ("Carla", 1, 1)]


def test_an_undone_ending_leaves_the_history_and_a_marked_win_holds_no_record():
    site = Site().build("DSHC")
    site.party.cut(*"DSHC")
    assert listed(site) == [1]
    site.tap(site.ben, "revise", step=site.party.last_step())
    assert listed(site) == []
    site.party.cut("C")
    assert (listed(site), listed(site, part="records")) == ([1], [])


def test_long_histories_come_in_pages_and_are_exported_whole(monkeypatch):
    monkeypatch.setattr("companion.table.history.A_PAGE", 2)
    monkeypatch.setattr("companion.table.history.A_FETCH", 2)
    site = Site()
    for _ in range(5):
        bomb(site, "DSHC")
    assert 'href="?player=Ben&amp;before=4"' in site.kiosk.get("/kiosk/history?player=Ben").text
    assert (listed(site), listed(site, "?before=4")) == ([5, 4], [3, 2])
    assert [game["id"] for game in site.ben.get("/history/games.json").json["games"]] == [5, 4, 3, 2, 1]


def test_nothing_is_replayed_while_a_secret_lives_or_to_a_stranger():
    site = Site()
    bomb(site, "DSHC")
    site.build("DSHC").party.cut(*"HHH")
    paths = [f"/phone/history/{game}{page}" for game in (1, 2) for page in ("", "/replay")]
    assert {site.ben.get(path).status_code for path in paths} == {409}
    site.move(site.kiosk, "disclose")
    assert {site.ben.get(path).status_code for path in paths} == {200}
    assert {site.stranger().get(path).status_code for path in (*paths, "/kiosk/history", "/history/games.csv")} == {403}
    site.tap(site.kiosk, "lobby")
    site.tap(site.kiosk, "start", game="fuse", options={})
    assert [site.ben.get(f"/phone/history/{game}/replay").status_code for game in (3, 4, 10**30)] == [404] * 3


@pytest.mark.parametrize("name", GAMES)
def test_every_kind_of_game_is_listed_debriefed_and_replayed(name):
    for seed, options in enumerate([{}, *OPTIONS[name]]):
        site, rng = Site(LANGUAGES[seed % 2]), Random(seed)
        match = played(site, name, options, rng)
        assert listed(site) == [1]
        assert site.kiosk.get("/kiosk/history/1", follow_redirects=True).status_code == 200
        frames = site.service.history.replay(1, 0)["frames"]
        assert frames[-1] == match.steps[-1].id
        pages = {site.ben.get(f"/phone/history/1/replay?step={step}").text for step in (0, frames[1], frames[-1])}
        assert len(pages) == len({0, frames[1], frames[-1]})
        assert all('class="told"' in page for page in pages)


def test_a_replay_shows_the_secrets_and_each_moment():
    site = Site()
    bomb(site, "DHHH")
    first, *_, last = (
        site.service.history.replay(1, step)["game"] for step in site.service.history.replay(1, 0)["frames"]
    )
    assert [wire["suit"] for wire in first["wires"]] == list("DSHC")
    assert (first["wire"], first["sparks"], last["wire"], last["sparks"]) == (1, 0, 2, 3)


def test_the_export_holds_each_player_and_names_stay_text():
    site, name = Site(), '=1+1;@a,"<b>ü'
    site.phone(name)
    match = played(site, "explosiv", {"bots": 1}, Random(0))
    (game,) = site.ben.get("/history/games.json?game=explosiv").json["games"]
    assert game.keys() == {"id", "started", "game", "level", "outcome", "marked", "assisted", "players"}
    assert [(p["name"], p["bot"]) for p in game["players"]] == [
        ("Anna", False),
        ("Ben", False),
        (name, False),
        ("Pi", True),
    ]
    assert [player["score"] for player in game["players"]] == list(match.state.scores().values())
    rows = list(csv.DictReader(io.StringIO(site.ben.get("/history/games.csv").data.decode("utf-8-sig"))))
    assert [row["name"] for row in rows] == ["Anna", "Ben", "'=1+1;'@a,\"<b>ü", "Pi"]
    assert [row["won"] == "1" for row in rows] == [player["won"] for player in game["players"]]
    assert "<b>ü" not in site.ben.get("/phone/history").text + site.ben.get("/phone/history/1/replay").text


def test_what_a_spreadsheet_would_change_is_marked_as_text():
    changed = "=A1", "+49", "-x", "@me", "007", "1-2", "1e5", "TRUE", "wahr", "May 5", "März2"
    assert [as_text(name) for name in changed] == [f"'{name}" for name in changed]
    assert [as_text(name) for name in ("Jan", "Ännchen", "R2-D2", "李")] == ["Jan", "Ännchen", "R2-D2", "李"]


def test_the_finished_games_of_an_older_journal_enter_the_history(tmp_path):
    with closing(sqlite3.connect(tmp_path / "journal")) as db:
        db.executescript((FIXTURES / "journal-4-finished.sql").read_text())
    lines = Party(tmp_path / "journal").journal.results.lines(Choice(), None, 9)
    assert [(line["game"], [player["name"] for player in line["players"]]) for line in lines] == [
        ("bomb-busters", ["Anna", "Ben"]),
        ("fuse", ["Anna", "Ben"]),
        ("defuse", ["Anna", "Ben"]),
    ]
    assert [line["players"][0]["score"] for line in lines] == [None, 15, None]


def test_ten_times_the_games_cost_the_database_no_more_steps(tmp_path):
    def steps(games):
        journal_of(tmp_path / str(games) / "journal.sqlite", games)
        site, counted = Site(data=tmp_path / str(games), names=()), []
        site.party.journal._db.set_progress_handler(lambda: counted.append(1), 100)
        for query in "", "game=fuse", "player=anna", "game=explosiv&player=Ben", "player=nobody":
            assert site.kiosk.get(f"/kiosk/history?{query}").status_code == 200
        return len(counted)

    assert steps(1400) < 1.05 * steps(140)
