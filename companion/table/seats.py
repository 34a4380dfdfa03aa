"""Who is here this evening, in seating order, which phone is whose, and which phones are hosts."""

import hashlib
import secrets
from collections.abc import Collection
from typing import Self

from pydantic import Field

from companion.core.records import Record
from companion.table import names
from errors import RefusalError, require

MOST_PLAYERS = 5
CODE_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"  # none that look alike
CODE_LENGTH = 8


def fingerprint(token: str) -> str:
    """Stored instead of a phone's token, so that a copy of the journal opens no seat."""
    return hashlib.sha256(token.encode()).hexdigest()


def _new_code() -> str:
    return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))


class Player(Record):
    id: int
    name: str
    phone: str | None = None
    has_left: bool = False  # in the middle of a game, whose end the seat waits for


class Evening(Record):
    code: str = Field(default_factory=_new_code)
    players: tuple[Player, ...] = ()
    arrivals: int = 0  # ids are never reused, so a newcomer inherits no seat
    quiet: bool = False
    hosts: tuple[str, ...] = ()
    camera: str | None = None  # the phone that a host has allowed to be that
    address: str | None = None  # of the machine, if a host has picked one for the QR codes
    after: int | None = None  # the last game before it
    used_at: float | None = None  # by the wall clock, roughly

    @property
    def ids(self) -> list[int]:
        return [player.id for player in self.players]

    @property
    def names(self) -> dict[int, str]:
        return {player.id: player.name for player in self.players}

    def player(self, id_: int) -> Player:
        for player in self.players:
            if player.id == id_:
                return player
        raise RefusalError("stale")

    def seat_of(self, phone: str | None) -> int | None:
        return next((player.id for player in self.players if phone and player.phone == phone), None)

    def is_host(self, phone: str | None) -> bool:
        return phone is None or phone in self.hosts

    def admits(self, token: str) -> bool:
        """A token begins with the code that it was given for. A seat or a host outlasts a change of that."""
        has_the_code = secrets.compare_digest(token.partition(".")[0].encode(), self.code.encode())
        phone = fingerprint(token)
        return has_the_code or phone in self.hosts or self.seat_of(phone) is not None

    def changed(self, **fields: object) -> Self:
        return self.model_copy(update=fields)

    def added(self, name: str) -> Self:
        newcomer = Player(id=self.arrivals + 1, name=names.accepted(name, list(self.names.values())))
        require(len(self.players) < MOST_PLAYERS, "table_full")
        return self.changed(players=(*self.players, newcomer), arrivals=newcomer.id)

    def _others(self, id_: int) -> list[Player]:
        return [player for player in self.players if player.id != id_]

    def without(self, id_: int) -> Self:
        """Their phone knows the code, so that changes."""
        phone = self.player(id_).phone
        code = _new_code() if phone else self.code
        return self.changed(players=tuple(self._others(id_)), code=code).hosting(phone, False)

    def _with(self, id_: int, **fields: object) -> Self:
        return self.changed(players=tuple(p.model_copy(update=fields) if p.id == id_ else p for p in self.players))

    def left_by(self, id_: int) -> Self:
        """As `without`, but the seat stays for another to take."""
        return self.without(id_).changed(players=self.players)._with(id_, phone=None, has_left=True)

    def reseated(self, id_: int, place: int) -> Self:
        others = self._others(id_)
        others.insert(place, self.player(id_))
        return self.changed(players=tuple(others))

    def _with_phones(self, phones: dict[int, str | None]) -> Self:
        return self.changed(players=tuple(p.model_copy(update={"phone": phones.get(p.id)}) for p in self.players))

    def with_phone(self, id_: int, phone: str) -> Self:
        """A phone holds one seat, so it leaves the one it had."""
        others = {p.id: p.phone for p in self.players if p.phone != phone}
        return self._with_phones(others)._with(id_, phone=phone, has_left=False)

    def hosting(self, phone: str | None, is_host: bool) -> Self:
        others = tuple(host for host in self.hosts if host != phone)
        return self.changed(hosts=(*others, phone) if phone and is_host else others)

    def next_one(self, playing: Collection[int]) -> Self:
        """The names stay. Only those who are in the middle of a game keep their seats, and their camera."""
        phones = {player.id: player.phone for player in self.players if player.id in playing}
        return self._with_phones(phones).changed(code=_new_code(), hosts=(), camera=self.camera if playing else None)
