"""The table: what each tap does, and who may make it. One thread owns it (see `queue`)."""

import sqlite3
from collections.abc import Callable, Mapping
from functools import lru_cache
from random import Random, SystemRandom
from typing import Any

from pydantic import ValidationError

from companion.core.bots import Think, at_once
from companion.core.game import AnyGame
from companion.core.lobby import Past
from companion.core.records import BOTS, Record, View
from companion.storage.journal import Journal
from companion.table import taps
from companion.table.bots import BotRunner
from companion.table.referee import Referee, question_id
from companion.table.seating import Seating
from companion.table.seats import Evening
from errors import RefusalError, require

REMEMBERED_TAPS = 1000


class Table:
    """A `phone` is a device's fingerprint. None stands for the kiosk on the machine itself."""

    def __init__(
        self,
        journal: Journal,
        games: Mapping[str, AnyGame],
        now: Callable[[], float],
        rng: Random | None = None,
        think: Think = at_once,
    ) -> None:
        self.journal = journal
        self._rng = rng or SystemRandom()
        self.now = now
        self.think = think
        self.referee = Referee(journal, games, now)
        self.seating = Seating(journal, self.referee, now)
        self.bots = BotRunner(self.referee, think, now)
        self.losses: list[View] = []  # of saved data, until a host has read of them
        self._outcomes: dict[tuple[str | None, str], str | None] = {}
        self._ticked = self.referee.last
        self._results = lru_cache(len(games))(lambda game, people, _: journal.results.of_group(game, people))

    @property
    def evening(self) -> Evening:
        return self.seating.evening

    def tap(self, phone: str | None, body: object) -> str | None:
        """Returns the rule that refuses it, if one does."""
        try:
            tap = taps.TAPS.validate_python(body)
            key = phone, tap.id
            if key not in self._outcomes:
                self._outcomes[key] = self._outcome(phone, tap)
                if len(self._outcomes) > REMEMBERED_TAPS:
                    del self._outcomes[next(iter(self._outcomes))]
            return self._outcomes[key]
        except ValidationError:
            return "not_understood"
        except sqlite3.Error:
            return "cannot_save"

    def _outcome(self, phone: str | None, tap: taps.Tap) -> str | None:
        try:
            if isinstance(tap, taps.SeatTap):
                self.seating.tap(phone, tap)
            elif isinstance(tap, taps.HostTap):
                self._host_tap(phone, tap)
            else:
                self._game_tap(phone, tap)
        except RefusalError as refusal:
            return refusal.rule
        self.seating.note_use()
        return None

    def _host_tap(self, phone: str | None, tap: taps.HostTap) -> None:
        self.seating.require_a_host(phone)
        if isinstance(tap, taps.Noted):
            self.losses = []
            return
        require(self.journal.results.has(tap.game), "no_such_game")
        require(not self.referee.is_under_way, "game_is_on")
        if tap.type == "reopen":
            self.referee.reopen(tap.game)
        else:
            self.referee.delete(tap.game)

    def _game_tap(self, phone: str | None, tap: taps.GameTap) -> None:
        referee = self.referee
        player = self.evening.seat_of(phone)
        source = "kiosk" if phone is None else f"phone {player or ''}".strip()
        require(tap.match == (referee.last.id if referee.last else 0), "stale")
        if isinstance(tap, taps.Start):
            self.seating.require_a_seat(phone)
            require(tap.game in referee.games and not referee.match, "stale")
            self._start(tap.game, tap.options, phone)
            return
        referee.current()
        self.seating.require_a_player(phone)
        if isinstance(tap, taps.Command):
            self._command(tap.type, source)
        elif isinstance(tap, taps.Answer):
            self._answer(tap, player, source)
        else:
            self._move(tap, player, source)

    def _answer(self, tap: taps.Answer, player: int | None, source: str) -> None:
        question = self.referee.question
        if not question or question_id(question) != tap.question or tap.answer >= len(question.answers):
            raise RefusalError("stale")
        require(question.only_for in (None, player), "not_your_move")
        self.referee.answer(question, question.answers[tap.answer], source)

    def _move(self, tap: taps.Play | taps.Revise, player: int | None, source: str) -> None:
        match = self.referee.current()
        game = match.game
        state = match.state
        move: Any = None if tap.move is None else game.rules.moves.validate_python(tap.move)
        # Checked before the rules are, whose refusals could give the code away.
        require(move is None or game.controls.may_tap(state, move, player), "not_your_move")
        require(tap.turn == game.rules.status(state).turn, "stale")
        if isinstance(tap, taps.Play):
            require(not self.lacks_a_phone(move), "needs_a_phone")
            self.referee.play(move, source)
            return
        wrong = match.step(tap.step).move
        require(move is None or game.controls.may_tap(state, wrong, player), "not_your_move")
        are_turns = game.undo.can_take_back(wrong) and (move is None or game.undo.can_take_back(move))
        require(are_turns or type(move) is type(wrong), "cannot_undo")
        self.referee.revise(tap.step, move, source)

    def lacks_a_phone(self, move: Record) -> bool:
        """Whether that move would begin a game in which someone cannot see their secret."""
        match = self.referee.current()
        needed = match.game.controls.need_phones_for(match.state, move)
        return any(player.id in needed and not player.phone for player in self.evening.players)

    def _command(self, command: str, source: str) -> None:
        referee = self.referee
        if command == "hold":
            self.bots.hold()
            return
        if command in ("pause", "resume"):
            referee.pause(command == "pause")
            return
        match = referee.current()
        if command == "redeal" and referee.is_under_way:
            referee.play(match.game.rules.abandon(), source)
        require(not referee.is_under_way, "stale")
        if command == "lobby":
            referee.close()
        else:
            self._start(match.name, self.offer(match.name)["options"])

    def offer(self, name: str) -> View:
        latest = self.referee.latest(name)
        lobby = self.referee.games[name].lobby
        offer = lobby.offer(latest.state if latest else None, self.evening.ids)
        if not lobby.has_a_campaign:
            return offer
        people = frozenset(self.evening.names.values())
        played_last = bool(latest and {*latest.status.players} - BOTS.keys() == {*self.evening.ids})
        return lobby.for_group(offer, Past(self._results(name, people, self.journal.results.changes), played_last))

    def _start(self, game: str, options: object, phone: str | None = None) -> None:
        lobby = self.referee.games[game].lobby
        is_sealed = lobby.has_a_campaign and lobby.is_sealed(lobby.setup(options, self.evening.ids), self.offer(game))
        require(self.evening.is_host(phone) or not is_sealed, "sealed")
        self.referee.start(game, options, self.evening.names, self._rng)

    def tick(self) -> None:
        if self.referee.last is not self._ticked:  # the camera may be playing, with no tap for hours
            self._ticked = self.referee.last
            self.seating.note_use()
        self.referee.tick()
        if not self.journal.is_failing:
            self.seating.tick()
            self.bots.tick()
