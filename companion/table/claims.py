"""Phones that wait for a yes: for a seat, or to be a host or the camera. Each shows a number, to tell rivals apart."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from errors import RefusalError, require

NUMBERS = range(100, 1000)
MOST_WAITING = 4  # as many as the kiosk has room for
WAITING_S, TOLD_S, KEPT_S = 120, 15, 600  # for an answer; then for which the kiosk, and the phone, say that none came


@dataclass(frozen=True)
class Claim:
    number: int
    phone: str
    player: int | None  # None is to be a host, or the camera
    since: float  # when it came into its state
    state: Literal["waiting", "lapsed", "refused"] = "waiting"
    to_film: bool = False


class Claims:
    def __init__(self, now: Callable[[], float]) -> None:
        self._now = now
        self.all: tuple[Claim, ...] = ()

    @property
    def waiting(self) -> list[Claim]:
        return [claim for claim in self.all if claim.state == "waiting"]

    @property
    def just_lapsed(self) -> list[Claim]:
        return [claim for claim in self.all if claim.state == "lapsed" and self._now() - claim.since < TOLD_S]

    def numbered(self, number: int) -> Claim:
        for claim in self.all:
            if claim.number == number:
                return claim
        raise RefusalError("stale")

    def add(self, phone: str, player: int | None, to_film: bool = False) -> None:
        """A phone has one at a time."""
        if any((claim.phone, claim.player) == (phone, player) for claim in self.waiting):
            return
        require(sum(claim.phone != phone for claim in self.waiting) < MOST_WAITING, "too_many_claims")
        number = secrets.choice(sorted(set(NUMBERS) - {claim.number for claim in self.all}))
        settled = [claim for claim in self.all if claim.state != "waiting"][-50:]
        others = (claim for claim in (*settled, *self.waiting) if claim.phone != phone)
        self.all = (*others, Claim(number, phone, player, self._now(), to_film=to_film))

    def remove(self, claim: Claim) -> None:
        self.all = tuple(other for other in self.all if other != claim)

    def end(self, is_ended: Callable[[Claim], bool], state: Literal["lapsed", "refused"]) -> None:
        ended = {claim: replace(claim, state=state, since=self._now()) for claim in self.waiting if is_ended(claim)}
        self.all = tuple(ended.get(claim, claim) for claim in self.all)

    def tick(self) -> None:
        now = self._now()
        self.end(lambda claim: now - claim.since > WAITING_S, "lapsed")
        self.all = tuple(claim for claim in self.all if now - claim.since < KEPT_S)
