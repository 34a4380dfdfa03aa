"""Who may sit where, and who may change that. A `phone` is a device's fingerprint; None is the kiosk on the machine."""

import logging
import math
import time
from collections.abc import Callable, Sequence

from companion.storage.journal import Journal
from companion.table import taps
from companion.table.claims import Claim, Claims
from companion.table.referee import Referee
from companion.table.seats import Evening
from errors import require

log = logging.getLogger(__name__)

EVENING_S = 6 * 3600  # for which nobody has used the table, when the evening is over
NOTED_S = 600  # how closely the journal knows when it was last used


class Seating:
    def __init__(
        self, journal: Journal, referee: Referee, now: Callable[[], float], wall: Callable[[], float] = time.time
    ) -> None:
        self._journal = journal
        self._referee = referee
        self._now = now
        self._wall = wall
        self.claims = Claims(now)
        self._used_at = -math.inf
        stored = journal.evening()
        self.evening = Evening.model_validate_json(stored) if stored else Evening()
        if self.evening.after is None:
            self.evening = self.evening.changed(after=self._last_finished())
        if self.evening.used_at is None:
            self._save(self.evening)
        self.tick()

    def _save(self, evening: Evening) -> None:
        evening = evening.changed(used_at=self._wall())
        self._journal.save_evening(evening.model_dump_json())
        if evening.code != self.evening.code:
            log.info("The join code is now %s.", evening.code)
        self.evening = evening

    def _players(self) -> Sequence[int]:
        """Of the game on the table."""
        return match.status.players if (match := self._referee.match) else ()

    def _playing(self) -> Sequence[int]:
        return self._players() if self._referee.is_under_way else ()

    def _last_finished(self) -> int:
        return self._journal.next_id() - 1 - self._referee.is_under_way

    def require_a_seat(self, phone: str | None) -> None:
        require(self.evening.is_host(phone) or self.evening.seat_of(phone), "sit_down_first")

    def require_a_player(self, phone: str | None) -> None:
        require(self.evening.is_host(phone) or self.evening.seat_of(phone) in self._players(), "not_your_game")

    def require_a_host(self, phone: str | None, or_player: int | None = None) -> None:
        is_own_seat = or_player is not None and self.evening.seat_of(phone) == or_player
        require(self.evening.is_host(phone) or is_own_seat, "hosts_only")

    def tap(self, phone: str | None, tap: taps.SeatTap) -> None:
        match tap:
            case taps.Arrive():
                self._arrive(phone, tap)
            case taps.Leave():
                self.require_a_host(phone, or_player=tap.player)
                self._leave(tap.player)
            case taps.Reseat():
                self.require_a_host(phone, or_player=tap.player)
                self._save(self.evening.reseated(tap.player, tap.place))
            case taps.Sit() if phone:
                self._sit(phone, tap.player)
            case taps.AskToHost() if phone and not self.evening.is_host(phone):
                self.claims.add(phone, None)
            case taps.Allow():
                self._answer(phone, self.claims.numbered(tap.claim), tap.yes)
            case taps.Host():
                require(phone is None, "yes_at_the_table")
                self._save(self.evening.hosting(self.evening.player(tap.player).phone, tap.on))
            case taps.NewEvening():
                self.require_a_host(phone)
                self.begin_a_new_evening()
            case taps.Address():
                self.require_a_host(phone)
                self._save(self.evening.changed(address=tap.address))
            case taps.Quiet():
                self.require_a_seat(phone)
                self._save(self.evening.changed(quiet=tap.on))

    def _arrive(self, phone: str | None, tap: taps.Arrive) -> None:
        if not tap.sit:
            self.require_a_seat(phone)
        evening = self.evening.added(tap.name)
        self._save(evening.with_phone(evening.arrivals, phone) if phone and tap.sit else evening)

    def _leave(self, player: int) -> None:
        phone = self.evening.player(player).phone
        if player in self._playing():
            self._save(self.evening.left_by(player))
        else:
            if player in self._players():
                self._referee.close()
            self._save(self.evening.without(player))
        self.claims.end(lambda claim: player == claim.player or phone == claim.phone, "refused")

    def _sit(self, phone: str, player: int) -> None:
        holder = self.evening.player(player).phone
        own = self.evening.seat_of(phone)
        is_outsider = player in self._players() and own not in self._players() and not self.evening.is_host(phone)
        if not (holder or is_outsider or player in self._referee.keepers()):
            self._save(self.evening.with_phone(player, phone))
        elif phone != holder:
            self.claims.add(phone, player)

    def may_allow(self, phone: str | None, claim: Claim) -> bool:
        """Not just any other phone: one person can open a second browser."""
        if claim.to_film:
            return self.evening.is_host(phone)
        if phone is None or claim.player is None:
            return phone is None
        return phone != claim.phone and (self.evening.is_host(phone) or self.evening.seat_of(phone) == claim.player)

    def _answer(self, phone: str | None, claim: Claim, yes: bool) -> None:
        if phone == claim.phone and not yes:
            self.claims.remove(claim)
            return
        require(self.may_allow(phone, claim), "yes_at_the_table")
        require(claim.state == "waiting", "stale")
        if yes:
            self.allow(claim)
        else:
            self.claims.end(lambda other: other == claim, "refused")

    def allow(self, claim: Claim) -> None:
        if claim.to_film:
            self._save(self.evening.changed(camera=claim.phone))
        elif claim.player is None:
            self._save(self.evening.hosting(claim.phone, True))
        else:  # the phone that had the seat may be lost, so it is a host no longer
            lost = self.evening.player(claim.player).phone
            self._save(self.evening.hosting(lost, False).with_phone(claim.player, claim.phone))
        self.claims.remove(claim)
        self.claims.end(lambda rival: claim.player is not None and rival.player == claim.player, "refused")

    def dismiss_the_camera(self) -> None:
        if self.evening.camera:
            self._save(self.evening.changed(camera=None))

    def begin_a_new_evening(self) -> None:
        self._save(self.evening.next_one(self._playing()).changed(after=self._last_finished()))
        self.claims.all = ()

    def note_use(self) -> None:
        self._used_at = self._now()

    def tick(self) -> None:
        """Both clocks must agree that the evening is over, since a Pi's date jumps when it finds a network."""
        self.claims.tick()
        for player in self.evening.players:
            if player.has_left and player.id not in self._playing():
                self._save(self.evening.without(player.id))
        idle_s = self._now() - self._used_at
        by_the_date_s = abs(self._wall() - (self.evening.used_at or 0))
        if min(idle_s, by_the_date_s) > EVENING_S:
            self.begin_a_new_evening()
        elif idle_s < NOTED_S < by_the_date_s:
            self._save(self.evening)
