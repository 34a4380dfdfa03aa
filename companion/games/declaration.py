"""What a game declares to the rest of the program: its files, its commands' options, its tools and its pages."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Generic, Literal

import click
from flask import Blueprint

from companion.core.bots import Think
from companion.core.camera import Notice, Question
from companion.core.game import AnyGame
from companion.core.match import Match
from companion.core.records import Record, View
from companion.core.rules import Event, State
from companion.storage.database import Format
from errors import InputError
from vision.scene import Array, Scene
from vision.track.request import Request


@dataclass(frozen=True)
class Flag:
    """Of `companion simulate`. Several games may have one of the same name."""

    help: str
    read: Callable[[str], View]  # the options that one of its values stands for. May raise InputError


@dataclass(frozen=True)
class Simulation:
    flags: Mapping[str, Flag] = field(default_factory=dict)
    reference: str | None = None  # what --reference plays, if the game has reference players
    most_players: int = 5
    refusals: Mapping[str, str] = field(default_factory=dict)  # in words. Any other means too few players
    # The options that seat so many players, with the first seat moved along by so many places.
    seating: Callable[[int, int], View] = lambda players, places: {}


@dataclass(frozen=True)
class Bench:
    """Games whose puzzles `companion bench --bots` times."""

    people: int
    options: View
    games: int
    only_after: Record | None = None  # a move. Then they are not played on


@dataclass(frozen=True)
class Course:
    """Lessons on the pieces of the owner's box. `lesson.html` among the game's pages says how to lay them out."""

    kind: Literal["prints", "tiles"]
    lessons: Mapping[str, Sequence[str]]  # the names of each one's pieces, in order


class Watch(ABC, Generic[State, Event]):
    """Stands in for the players in `companion watch`."""

    flags: ClassVar[Sequence[click.Option]]  # the first is required
    match: Match  # as it stands when the film begins

    @abstractmethod
    def __init__(self, game: AnyGame, **flags: Any) -> None:
        """Raises InputError if a flag's value will not do."""

    @property
    def request(self) -> Request:
        camera = self.match.game.camera
        return camera.request(self.match.setup) if camera else Request()

    @abstractmethod
    def lines(self, event: Event, after: State, /) -> Iterable[View]: ...

    @abstractmethod
    def answer(self, state: State, question: Question | None, seen: View, /) -> Record | None:
        """What people would tap now. `seen` is the follower's view."""

    def remark(self, finding: Question | Notice, is_answered: bool, /) -> View | None:
        return {"question": finding.about} if isinstance(finding, Question) and not is_answered else None

    def is_done(self, match: Match, /) -> bool:
        return match.status.is_over


@dataclass(frozen=True)
class TableAccess:
    """What a game's own routes may use of the running table."""

    game: AnyGame
    data: Path | None
    think: Think
    players: Callable[[], Sequence[int]]
    open_view: Callable[[], tuple[Array, Scene]]  # the newest frame and scene. Refuses while a secret lives


@dataclass(frozen=True)
class Declaration:
    name: str  # in commands, routes and stored games
    title: str
    load: Callable[[Path | None], AnyGame]  # with the owner's files from that data folder
    pages: Path
    files: Sequence[str] = ()  # that owners edit. These and the databases are checked, backed up and restored
    databases: Sequence[Format] = ()
    simulation: Simulation = Simulation()
    benches: Mapping[str, Bench] = field(default_factory=dict)
    watch: type[Watch[Any, Any]] | None = None
    pdf: Callable[[Path, str], bytes] | None = None  # of a data folder's printed set, on that paper
    course: Course | None = None
    routes: Callable[[TableAccess], Blueprint] | None = None


def counted(flag: str, text: str) -> int:
    if not (text.isdecimal() and len(text) < 4 and int(text)):
        raise InputError(f"--{flag} takes numbers from 1 to 999; got {text!r}")
    return int(text)


def number_flag(name: str, help_: str) -> Flag:
    return Flag(help_, lambda text: {"number": counted(name, text)})


def variant_flag(game: str, variants: Sequence[str]) -> Flag:
    def read(text: str) -> View:
        chosen = [] if text == "none" else text.replace("-", "_").split("+")
        if unknown := [variant for variant in chosen if variant not in variants]:
            raise InputError(f"there is no variant {unknown[0]!r}; {game} has {', '.join(variants)}")
        return {"variants": list(dict.fromkeys(chosen))}

    return Flag(f"{', '.join(variants)}.", read)
