"""The table: who sits at it, and who may tap what. One thread owns it (see `service`)."""

import logging
import sqlite3
from collections.abc import Callable, Mapping
from random import Random, SystemRandom
from typing import Any

from pydantic import ValidationError

from companion import taps
from companion.bots import Bots, Think, at_once
from companion.game import Game
from companion.journal import Journal
from companion.records import RefusalError, require
from companion.referee import Referee, question_id
from companion.seats import Claim, Evening

log = logging.getLogger(__name__)

CLAIM_S = 60
REMEMBERED_TAPS = 1000


class Table:
    """A `phone` is a device's fingerprint. None stands for the kiosk on the machine itself."""

    def __init__(
        self,
        journal: Journal,
        games: Mapping[str, Game[Any]],
        now: Callable[[], float],
        rng: Random | None = None,
        think: Think = at_once,
    ) -> None:
        self.journal, self._rng = journal, rng or SystemRandom()
        self.now, self.think = now, think
        self.referee = Referee(journal, games, now)
        self.bots = Bots(self.referee, think, now)
        self.claim: Claim | None = None
        self._claims = 0
        self._outcomes: dict[tuple[str | None, str], str | None] = {}
        stored = journal.evening()
        self.evening = Evening.model_validate_json(stored) if stored else Evening()
        if not stored:
            self._save(self.evening)

    def _save(self, evening: Evening) -> None:
        self.journal.save_evening(evening.model_dump_json())
        self.evening = evening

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
        except sqlite3.Error as error:
            log.error("Cannot save to the journal: %s", error)
            return "cannot_save"

    def _outcome(self, phone: str | None, tap: taps.SeatTap | taps.GameTap) -> str | None:
        try:
            if isinstance(tap, taps.SeatTap):
                self._seat_tap(phone, tap)
            else:
                self._game_tap(phone, tap)
        except RefusalError as refusal:
            return refusal.rule
        return None

    def _seat_tap(self, phone: str | None, tap: taps.SeatTap) -> None:
        match tap:
            case taps.Arrive():
                evening = self.evening.added(tap.name)
                self._save(evening.with_phone(evening.arrivals, phone) if phone and tap.sit else evening)
            case taps.Leave():
                match = self.referee.match
                if match and tap.player in match.game.players(match.state):
                    require(match.game.is_over(match.state), "still_playing")
                    self.referee.close()
                self._save(self.evening.without(tap.player))
                self.claim = None if self.claim and self.claim.player == tap.player else self.claim
            case taps.Reseat():
                self._save(self.evening.reseated(tap.player, tap.place))
            case taps.Sit():
                self._sit(phone, self.evening.player(tap.player).id)
            case taps.Allow():
                if not self.claim or self.claim.id != tap.claim:
                    raise RefusalError("stale")
                require(not tap.yes or self.may_allow(phone), "yes_at_the_table")
                self.settle(self.claim, tap.yes)
            case taps.Quiet():
                self._save(self.evening.model_copy(update={"quiet": tap.on}))

    def _sit(self, phone: str | None, player: int) -> None:
        holder = self.evening.player(player).phone
        if not phone or phone == holder:
            return
        if not holder and player not in self.referee.keepers():
            self._save(self.evening.with_phone(player, phone))
            return
        # One at a time, or a yes could land on another claim than the one that people were looking at.
        require(not self.claim or (self.claim.phone, self.claim.player) == (phone, player), "claim_pending")
        self._claims += 1
        self.claim = self.claim or Claim(self._claims, player, phone, self.now() + CLAIM_S)

    def may_allow(self, phone: str | None) -> bool:
        """Not just any other phone: one person can open a second browser."""
        return self.claim is not None and (phone is None or self.evening.seat_of(phone) == self.claim.player)

    def settle(self, claim: Claim, yes: bool) -> None:
        if yes:
            self._save(self.evening.with_phone(claim.player, claim.phone))
        self.claim = None

    def _game_tap(self, phone: str | None, tap: taps.GameTap) -> None:
        referee, player = self.referee, self.evening.seat_of(phone)
        source = "kiosk" if phone is None else f"phone {player or ''}".strip()
        require(tap.match == (referee.last.id if referee.last else 0), "stale")
        if isinstance(tap, taps.Start):
            require(tap.game in referee.games and not referee.match, "stale")
            self._start(tap.game, tap.options)
            return
        match = referee.current()
        game, state = match.game, match.state
        if isinstance(tap, taps.Command):
            self._command(tap.type, source)
        elif isinstance(tap, taps.Answer):
            question = referee.question
            if not question or question_id(question) != tap.question or tap.answer >= len(question.answers):
                raise RefusalError("stale")
            require(question.only_for in (None, player), "not_your_move")
            referee.answer(question, question.answers[tap.answer], source)
        else:
            move = None if tap.move is None else game.parse_move(tap.move)
            # Checked before the rules are, whose refusals could give the code away.
            require(move is None or game.may_tap(state, move, player), "not_your_move")
            require(tap.turn == game.turn(state), "stale")
            if isinstance(tap, taps.Play):
                referee.play(move, source)
                return
            wrong = match.step(tap.step).move
            require(move is None or game.may_tap(state, wrong, player), "not_your_move")
            turns = game.can_take_back(wrong) and (move is None or game.can_take_back(move))
            require(turns or type(move) is type(wrong), "cannot_undo")
            referee.revise(tap.step, move, source)

    def _command(self, command: str, source: str) -> None:
        referee = self.referee
        if command == "hold":
            self.bots.hold()
            return
        if command in ("pause", "resume"):
            referee.pause(command == "pause")
            return
        match = referee.current()
        if command == "redeal" and not match.game.is_over(match.state):
            referee.play(match.game.abandon(), source)
            match = referee.current()
        require(match.game.is_over(match.state), "stale")
        if command == "lobby":
            referee.close()
        else:
            self._start(match.name, match.game.offer(match.state, self.evening.ids)["options"])

    def _start(self, game: str, options: object) -> None:
        self.referee.start(game, options, self.evening.names, self._rng)

    def tick(self) -> None:
        if self.claim and self.now() > self.claim.expires:
            self.claim = None
        self.referee.tick()
        self.bots.tick()
