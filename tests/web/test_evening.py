"""Coming and going during a game, and the page that ends an evening."""

from bs4 import BeautifulSoup

from companion.table import highlights
from tests.support.site import Site


def texts(client, path, selector):
    found = BeautifulSoup(client.get(path).text, "html.parser").select(selector)
    return [" ".join(element.get_text().split()) for element in found]


def bomb(site, tools):
    """The code is DSHC."""
    site.build("DSHC").party.cut(*tools)
    site.tap(site.kiosk, "lobby")


def moments(site):
    return texts(site.kiosk, "/kiosk/history/evening", "#moments b")


def test_a_latecomer_is_told_that_they_are_watching():
    site = Site().build("DSHC")
    carla = site.phone("Carla")
    assert [len(texts(phone, "/phone", "#watching")) for phone in (carla, site.ben)] == [1, 0]


def test_a_player_may_leave_in_the_middle_and_the_seat_goes_when_the_game_is_over():
    site = Site(names=("Anna", "Ben", "Carla")).build("DSHC")
    assert site.tap(site.ben, "leave", player=2).status_code == 200
    assert site.ben.get("/phone").status_code == 403
    site.party.after(1)
    assert texts(site.kiosk, "/kiosk", ".has-left bdi") == ["Ben"]
    site.party.cut(*"DSHC")
    site.party.after(1)
    assert site.service.view(None)["game"]["ending"]["outcome"] == "defused"
    assert site.party.table.evening.names == {1: "Anna", 3: "Carla"}


def test_the_code_of_an_expert_who_has_left_goes_to_another_phone_only_with_a_yes():
    site = Site().build("DSHC")
    site.tap(site.anna, "leave", player=1)
    site.tap(site.phone(), "sit", player=1)
    assert site.party.table.evening.player(1).phone is None
    site.tap(site.kiosk, "allow", claim=site.service.view(None)["claims"][0]["number"], yes=True)
    site.party.cut(*"DSHC")
    site.party.after(1)
    assert site.party.table.evening.player(1).phone


def test_the_evening_ends_with_its_games_wins_and_best_moments():
    site = Site()
    bomb(site, "HDSHC")
    assert moments(site) == []
    bomb(site, "DSHC")
    bomb(site, "HDSHC")
    assert moments(site) == ["A new record!", "3 wins in a row", "4 wires without a spark"]
    assert texts(site.anna, "/phone/history/evening", "#wins li") == ["Anna 3 wins", "Ben 3 wins"]


def test_a_new_evening_has_only_its_own_games_even_after_a_deletion():
    site = Site()
    bomb(site, "HDSHC")
    bomb(site, "HDSHC")
    site.tap(site.kiosk, "new_evening")
    assert texts(site.kiosk, "/kiosk/history/evening", "#games li") == []
    site.tap(site.kiosk, "delete", game=2)
    site.anna = site.phone()
    site.tap(site.anna, "sit", player=1)
    bomb(site, "DSHC")
    assert len(texts(site.kiosk, "/kiosk/history/evening", "#games li")) == 1


def test_a_comeback_counts_the_attempts_at_one_level_and_no_marked_win():
    def lines(*games):
        return [
            {"id": 0, "game": "defuse", "level": level, "marked": end == "marked", "players": [{"won": end != "lost"}]}
            for level, end in games
        ]

    tries = ("2", "lost"), ("1", "won"), ("2", "lost")
    (comeback,) = highlights.highlights(lines(*tries, ("2", "won")), ())
    assert (comeback["kind"], comeback["count"]) == ("comeback", 3)
    assert highlights.highlights(lines(*tries, ("2", "marked")), ()) == []
