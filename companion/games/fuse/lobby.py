"""The choices before a game."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

from companion.core.lobby import Lobby
from companion.core.records import View
from companion.games.fuse.files.box import Box
from companion.games.fuse.files.deck import load_deck
from companion.games.fuse.rules import dealing, first_game
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.deck import Card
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
        if last and last.setup.guided and last.outcome == "won":
            agreed["level"] = "training"
        return {"options": Options.model_validate(agreed).model_dump(), "playable": bool(players), "is_new": not last}

    def _bombs(self, chosen: Options) -> dict[int, Card]:
        if chosen.way == "clock":
            return {}
        if chosen.level == "first" and chosen.way != "referee":
            return first_game.bombs()
        return self._box.bombs() if chosen.deck == "box" else self._printed

    def setup(self, options: object, players: Sequence[int]) -> Setup:
        chosen = Options.model_validate(options)
        require(players, "nobody_here")
        if chosen.level == "first":  # it has no variants, and a clock alone could teach nothing
            chosen = Options(level="first", way="screens" if chosen.way == "clock" else chosen.way, deck=chosen.deck)
        setup = Setup(players=tuple(players), bombs=self._bombs(chosen), **chosen.model_dump())
        needed = setup.to_defuse + setup.cards_each * len(players)
        require(setup.way == "clock" or len(setup.in_play) >= needed, "deck_too_small")
        return setup

    def deal(self, setup: Setup, rng: Random) -> list[m.Move]:
        if not setup.pi_deals:
            return []
        return list(first_game.deal(setup) if setup.guided else dealing.deal(setup, rng))

    def is_edited(self, setup: Setup) -> bool:
        is_printed = setup.way != "clock" and setup.deck == "printed" and not setup.guided
        return is_printed and setup.bombs != self._shipped
