"""The pile of explosive cards, and the choices before a match."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import get_args

from pydantic import Field

from companion.core.lobby import Lobby
from companion.core.records import BOTS, Record, View, bots_again
from companion.games.explosiv.rules import moves as m
from companion.games.explosiv.rules.setup import FEWEST_PLAYERS, MOST_GAMES, MOST_PLAYERS, Options, Plus, Setup, Suit
from companion.games.explosiv.rules.state import Board
from companion.storage import toml_file
from errors import require

PILE_FILE = "explosiv.toml"
AGREED = {"deck", "games", "variants", "strength", "first"}
FIRST_HEADS = 8, 3, 6, 1, 4  # one is worth a fight, and one is better left alone


class Pile(Record):
    version: toml_file.Version = 1
    explosives: tuple[Plus, ...] = Field(min_length=MOST_PLAYERS + 1, max_length=64)


def load_pile(data: Path | None) -> tuple[int, ...]:
    return toml_file.own_or_shipped(data, Path(__file__).with_name(PILE_FILE), Pile).explosives


class ExplosivLobby(Lobby[Setup, Board, m.Move]):
    def __init__(self, data: Path | None) -> None:
        self.explosives = load_pile(data)
        self._shipped = load_pile(None)

    def offer(self, last: Board | None, players: Sequence[int]) -> View:
        """People keep their colours, unless someone who played has left or a colour is free for a newcomer."""
        kept = dict(zip(last.setup.players, last.setup.suits, strict=True)) if last else {}
        kept = {player: suit for player, suit in kept.items() if player not in BOTS}
        kept = kept if kept.keys() <= set(players) else {}
        free = iter(suit for suit in get_args(Suit) if suit not in kept.values())
        suits = [kept.get(player) or next(free, "out") for player in players]
        agreed = last.setup.model_dump(include=AGREED) if last else {}
        agreed["first"] = bool(last and last.setup.first and not last.scorings)  # until it has been played out
        bots = max(bots_again(last.setup.players, players) if last else 0, int(len(players) == 1))
        return {
            "options": Options.model_validate({"suits": suits, "bots": bots} | agreed).model_dump(),
            "most_games": MOST_GAMES,
            "playable": bool(players),
        }

    def setup(self, options: object, players: Sequence[int]) -> Setup:
        chosen = Options.model_validate(options)
        if chosen.first:
            chosen = chosen.model_copy(update={"games": 1, "variants": (), "strength": "easy"})
        require(len(chosen.suits) == len(players), "stale")
        seats = [(player, suit) for player, suit in zip(players, chosen.suits, strict=True) if suit != "out"]
        require(FEWEST_PLAYERS <= len(seats) + chosen.bots <= MOST_PLAYERS, "two_to_four")
        free = (suit for suit in get_args(Suit) if suit not in chosen.suits)
        seats += zip(list(BOTS)[: chosen.bots], free, strict=False)
        suits = [suit for _, suit in seats]
        require(len(set(suits)) == len(suits), "a_colour_each")
        require(chosen.starter in suits, "red_starts")
        first = suits.index(chosen.starter)
        order, colours = zip(*seats[first:], *seats[:first], strict=True)
        agreed = chosen.model_dump(include=AGREED)
        return Setup(players=order, suits=colours, explosives=self.explosives, **agreed)

    def deal(self, setup: Setup, rng: Random) -> list[m.Move]:
        shuffled = (tuple(rng.sample(setup.explosives, len(setup.explosives))) for _ in range(setup.games))
        piles = (FIRST_HEADS,) if setup.first else tuple(shuffled)
        return [m.Shuffle(piles=piles), m.Deal()] if setup.pi_deals else []

    def is_edited(self, setup: Setup) -> bool:
        return sorted(setup.explosives) != sorted(self._shipped)
