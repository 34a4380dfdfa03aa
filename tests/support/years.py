"""A journal of many games: a few that are really played, and then copies of them."""

from random import Random

from companion.games.registry import GAMES
from tests.support.party import KIOSK, Party

PEOPLE = "Anna", "Ben", "Carla"


def journal_of(path, games):
    party, rng = Party(path, PEOPLE), Random(0)
    referee, journal = party.table.referee, party.journal
    journal._db.execute("PRAGMA synchronous = OFF")
    played = []
    for name in list(GAMES) * 5:
        party.do(KIOSK, "start", game=name, options=party.view()["offers"][name]["options"])
        while not referee.match.result:
            referee.play(referee.match.game.bots.random_move(referee.match.state, rng), "test")
        played.append(referee.match.result)
        party.do(KIOSK, "lobby")
    with journal._db as db:
        for id_ in range(len(played) + 1, games + 1):
            ids = id_, (id_ - 1) % len(played) + 1
            db.execute(
                "INSERT INTO games SELECT ?, game, setup, names, started, seconds_left, 1 FROM games WHERE id = ?", ids
            )
            db.execute("INSERT INTO entries SELECT NULL, ?, source, takes_back, steps FROM entries WHERE game = ?", ids)
            journal.results.write(id_, played[ids[1] - 1])
    journal.close()
