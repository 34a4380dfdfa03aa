"""Who is here this evening, in seating order, and which phone is whose."""

import hashlib
import secrets
import unicodedata
from dataclasses import dataclass

from pydantic import Field

from companion.records import Record, RefusalError, require

MOST_PLAYERS = 5
LONGEST_NAME = 20
CODE_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"  # none that look alike
CODE_LENGTH = 8


def fingerprint(token: str) -> str:
    """Stored instead of a phone's token, so that a copy of the journal opens no seat."""
    return hashlib.sha256(token.encode()).hexdigest()


class Player(Record):
    id: int
    name: str
    phone: str | None = None


@dataclass(frozen=True)
class Claim:
    """A phone that waits for the table's yes to take a seat."""

    id: int
    player: int
    phone: str
    expires: float


class Evening(Record):
    code: str = Field(default_factory=lambda: "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH)))
    players: tuple[Player, ...] = ()
    arrivals: int = 0  # ids are never reused, so a newcomer inherits no seat
    quiet: bool = False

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

    def _with(self, players: list[Player]) -> "Evening":
        return self.model_copy(update={"players": tuple(players)})

    def added(self, name: str) -> "Evening":
        # Control and direction characters could make one name pass for another. The joiner builds emoji.
        kept = (c for c in " ".join(name.split()) if unicodedata.category(c)[0] != "C" or c == "\N{ZERO WIDTH JOINER}")
        name = unicodedata.normalize("NFC", "".join(kept)).strip()
        require(0 < len(name) <= LONGEST_NAME, "name_length")
        require(all(player.name.casefold() != name.casefold() for player in self.players), "name_taken")
        require(len(self.players) < MOST_PLAYERS, "table_full")
        newcomer = Player(id=self.arrivals + 1, name=name)
        return self.model_copy(update={"players": (*self.players, newcomer), "arrivals": newcomer.id})

    def without(self, id_: int) -> "Evening":
        return self._with([player for player in self.players if player.id != id_])

    def reseated(self, id_: int, place: int) -> "Evening":
        others = list(self.without(id_).players)
        others.insert(place, self.player(id_))
        return self._with(others)

    def with_phone(self, id_: int, phone: str) -> "Evening":
        """A phone holds one seat, so it leaves the one it had."""
        phones = {p.id: None if p.phone == phone else p.phone for p in self.players} | {id_: phone}
        return self._with([player.model_copy(update={"phone": phones[player.id]}) for player in self.players])
