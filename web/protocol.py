"""All that the pages need from the table. Any of it may raise `RefusalError`.

A `token` is a joined device's; None is the kiosk on the machine.
"""

from collections.abc import Callable, Hashable
from typing import IO, Any, Protocol

View = dict[str, Any]


class Simulated(Protocol):
    def view(self, own: dict[int, str], public: dict[int, str]) -> View:
        """With those faces of secret cards that this device, and everyone, may see."""

    def move(self, card: int, x: float, y: float, degrees: float, face_up: bool) -> None: ...
    def art(self, name: str) -> bytes | None: ...


class Teacher(Protocol):
    def view(self, lesson: str) -> View | None:
        """What lies under the camera, named as that lesson would name it. None if there is no such lesson."""

    def learn(self, lesson: str) -> None: ...

    def forget(self, course: str) -> None: ...


class HardwareTest(Protocol):
    def show(self, build: str, number: int) -> None:
        """Puts one of the hardware's checks on the lights."""

    def confirm(self, board: object) -> None:
        """That it is the prop, and may be opened."""

    def view(self, build: str, number: int) -> View | None:
        """Keeps it there a little longer. None if there is no such check."""


class History(Protocol):
    def page(self, game: str | None, player: str | None, before: int | None) -> View: ...
    def evening(self) -> View: ...
    def export(self, game: str | None, player: str | None, as_csv: bool) -> bytes: ...
    def debrief(self, id_: int) -> View: ...
    def replay(self, id_: int, step: int) -> View: ...


class Doctor(Protocol):
    """Only the machine's own browser is `at_table`."""

    def findings(self, at_table: bool) -> list[View]: ...
    def lines(self, at_table: bool) -> list[View]: ...
    def bundle(self, with_picture: bool) -> bytes: ...
    def backup(self) -> IO[bytes]: ...
    def backups(self) -> list[View]: ...
    def upload(self, at: int, piece: bytes) -> None: ...
    def restore(self, name: object) -> None: ...

    @property
    def shut_down(self) -> Callable[[], None] | None: ...


class PhoneCamera(Protocol):
    """Its `token` is no joined device's, and opens nothing else."""

    def invitation(self) -> View:
        """The port of its page, and the key with which a phone may ask."""

    def ask(self, token: str, key: str) -> None: ...
    def standing(self, token: str) -> View: ...
    def is_approved(self, token: str) -> bool: ...

    def post(self, token: str, jpeg: bytes, battery: float | None) -> View:
        """Says what the phone is to do."""


class Cameras(Protocol):
    @property
    def phone(self) -> PhoneCamera: ...

    def choices(self) -> View: ...
    def choose(self, source: object) -> None: ...
    def turn(self) -> None: ...
    def mirror(self) -> None: ...
    def crop(self, box: tuple[float, float, float, float] | None) -> None: ...
    def state(self) -> View: ...


class Table(Protocol):
    running: bool

    @property
    def simulated(self) -> Simulated | None: ...

    @property
    def teacher(self) -> Teacher: ...

    @property
    def hardware_test(self) -> HardwareTest: ...

    @property
    def history(self) -> History: ...

    def join(self, code: str) -> str | None:
        """A new token, if the code is the table's."""

    def admits(self, token: str) -> bool: ...

    def is_host(self, token: str | None) -> bool: ...

    def view(self, token: str | None, as_kiosk: bool = False) -> View:
        """Holds only what this device may see."""

    def viewer(self, token: str | None) -> tuple[int, Hashable]:
        """The current version, and a value that is equal for devices that see the same."""

    def tap(self, token: str | None, body: object) -> None: ...

    def wait(self, version: int, seconds: float) -> int:
        """Returns the current version, as soon as it is another."""

    def camera(self) -> View | None: ...

    def picture(self) -> bytes | None:
        """The camera's newest frame, unless a secret lives."""

    def crop(self, question: str) -> bytes | None: ...

    def save_a_misread(self, token: str | None) -> None: ...
    def misreads(self) -> list[View]: ...

    def misread(self, number: int) -> IO[bytes]:
        """As a ZIP file, unless a secret lives."""

    def delete_a_misread(self, number: int) -> None: ...
