"""The choices before a game."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

from companion.core.lobby import Lobby
from companion.core.records import View
from companion.games.fuse.files.box import Box
from companion.games.fuse.files.deck import load_deck
from companion.games.fuse.rules import dealing
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.setup import Options, Setup
from companion.games.fuse.rules.state import State
from errors import require


class FuseLobby(Lobby[Setup, State, m.Move]):
    def __init__(self, data: Path | None) -> None:
        self._printed = load_deck(data)
        self._shipped = load_deck(None)
        self._box = Box(data)

    def offer(self, last: State | None, players: Sequence[int]) -> View:
        agreed = last.setup.model_dump(include=set(Options.model_fields)) if last else {}
        return {"options": Options.model_validate(agreed).model_dump(), "playable": bool(players)}

    def setup(self, options: object, players: Sequence[int]) -> Setup:
        chosen = Options.model_validate(options)
        require(players, "nobody_here")
        bombs = {} if chosen.way == "clock" else self._box.bombs() if chosen.deck == "box" else self._printed
        setup = Setup(players=tuple(players), bombs=bombs, **chosen.model_dump())
        needed = setup.to_defuse + setup.cards_each * len(players)
        require(setup.way == "clock" or len(setup.in_play) >= needed, "deck_too_small")
        return setup

    def deal(self, setup: Setup, rng: Random) -> list[m.Move]:
        return list(dealing.deal(setup, rng)) if setup.pi_deals else []

    def is_edited(self, setup: Setup) -> bool:
        return setup.way != "clock" and setup.deck == "printed" and setup.bombs != self._shipped
