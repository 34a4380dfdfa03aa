"""All that the pages need from the table. A `token` is a joined device's; None is the kiosk on the machine."""

from collections.abc import Callable, Hashable
from typing import IO, Any, Protocol

View = dict[str, Any]


class Simulated(Protocol):
    def view(self) -> View: ...
    def move(self, card: int, x: float, y: float, degrees: float, face_up: bool) -> None: ...
    def art(self, name: str) -> bytes | None: ...


class Teacher(Protocol):
    def view(self, lesson: str) -> View | None:
        """What lies under the camera, named as that lesson would name it. None if there is no such lesson."""

    def learn(self, lesson: str) -> str | None:
        """The rule that refuses it, if one does."""

    def forget(self, course: str) -> str | None: ...


class Editor(Protocol):
    def cards(self) -> list[View]:
        """Those of a FUSE box that have been entered."""

    def picture(self, name: str) -> bytes | None: ...

    def shown(self) -> bytes | str:
        """The picture of the card under the camera, or the rule that refuses it."""

    def preview(self, dice: str) -> View: ...

    def change(self, body: object) -> str | None:
        """The rule that refuses it, if one does."""


class Tryout(Protocol):
    def show(self, build: str, number: int) -> str | None:
        """Puts one of the hardware's checks on the lights. The rule that refuses it, if one does."""

    def confirm(self, board: object) -> str | None:
        """That it is the prop, and may be opened."""

    def view(self, build: str, number: int) -> View | None:
        """Keeps it there a little longer. None if there is no such check."""


class History(Protocol):
    """A string in place of a view is the rule that refuses it."""

    def page(self, game: str | None, player: str | None, before: int | None) -> View | str: ...
    def export(self, game: str | None, player: str | None, as_csv: bool) -> bytes | str: ...
    def debrief(self, id_: int) -> View | str: ...
    def replay(self, id_: int, step: int) -> View | str: ...


class Forecast(Protocol):
    def __call__(self, options: object, batches: int) -> View | str:
        """How often such a bomb of Defuse! is won, or the rule that refuses it."""


class Doctor(Protocol):
    """A string in place of a file is the rule that refuses it. Only the machine's own browser is `at_table`."""

    def findings(self, at_table: bool) -> list[View]: ...
    def lines(self, at_table: bool) -> list[View]: ...
    def bundle(self, with_picture: bool) -> bytes | str: ...
    def backup(self) -> IO[bytes] | str: ...
    def backups(self) -> list[View]: ...
    def upload(self, at: int, piece: bytes) -> str | None: ...
    def restore(self, name: object) -> str | None: ...

    @property
    def shut_down(self) -> Callable[[], None] | None: ...


class Table(Protocol):
    running: bool

    @property
    def simulated(self) -> Simulated | None: ...

    @property
    def teacher(self) -> Teacher: ...

    @property
    def editor(self) -> Editor: ...

    @property
    def tryout(self) -> Tryout: ...

    @property
    def history(self) -> History: ...

    @property
    def forecast(self) -> Forecast: ...

    def join(self, code: str) -> str | None:
        """A new token, if the code is the table's."""

    def admits(self, token: str) -> bool: ...

    def is_host(self, token: str | None) -> bool: ...

    def view(self, token: str | None, as_kiosk: bool = False) -> View:
        """Holds only what this device may see."""

    def viewer(self, token: str | None) -> tuple[int, Hashable]:
        """The current version, and a value that is equal for devices that see the same."""

    def tap(self, token: str | None, body: object) -> str | None:
        """The rule that refuses it, if one does."""

    def wait(self, version: int, seconds: float) -> int:
        """Returns the current version, as soon as it is another."""

    def camera(self) -> View | None: ...

    def picture(self) -> bytes | None:
        """The camera's newest frame, unless a secret lives."""

    def crop(self, question: str) -> bytes | None: ...
