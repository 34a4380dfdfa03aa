"""What a page can ask of the table."""

from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from companion.core.records import Record


class _Tap(Record):
    id: str = Field(min_length=1, max_length=64)  # a resent tap keeps its id, and counts once
    match: int = 0  # the game and the turn that the page was showing
    turn: int = 0


class Arrive(_Tap):
    type: Literal["arrive"]
    name: str
    sit: bool = False


class Leave(_Tap):
    type: Literal["leave"]
    player: int


class Reseat(_Tap):
    type: Literal["reseat"]
    player: int
    place: int = Field(ge=0, le=99)


class Sit(_Tap):
    type: Literal["sit"]
    player: int


class AskToHost(_Tap):
    type: Literal["ask_to_host"]


class Host(_Tap):
    """Makes a player's phone one, or no longer."""

    type: Literal["host"]
    player: int
    on: bool


class NewEvening(_Tap):
    type: Literal["new_evening"]


class Allow(_Tap):
    type: Literal["allow"]
    claim: int  # its number
    yes: bool


class Quiet(_Tap):
    type: Literal["quiet"]
    on: bool


class Address(_Tap):
    """For the QR codes to name."""

    type: Literal["address"]
    address: str = Field(pattern=r"^[0-9.]{7,15}$")


class Noted(_Tap):
    """A host has read what was lost."""

    type: Literal["noted"]


class PastGame(_Tap):
    type: Literal["reopen", "delete"]
    game: int = Field(ge=1, le=2**53)


class Start(_Tap):
    type: Literal["start"]
    game: str
    options: dict[str, Any]


class Play(_Tap):
    type: Literal["play"]
    move: dict[str, Any]


class Revise(_Tap):
    """With no move, an undo; with one, a correction."""

    type: Literal["revise"]
    step: int
    move: dict[str, Any] | None = None


class Answer(_Tap):
    type: Literal["answer"]
    question: str
    answer: int = Field(ge=0)


class Command(_Tap):
    type: Literal["pause", "resume", "hold", "rematch", "redeal", "lobby"]


SeatTap = Arrive | Leave | Reseat | Sit | AskToHost | Host | NewEvening | Allow | Quiet | Address
HostTap = Noted | PastGame
GameTap = Start | Play | Revise | Answer | Command
Tap = SeatTap | HostTap | GameTap
TAPS: TypeAdapter[Tap] = TypeAdapter(Annotated[Tap, Field(discriminator="type")])
