"""What the table needs from a game. It knows no game's rules, only these terms."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random
from typing import Any, Protocol, TypeAlias, TypeVar

from companion.storage.results import Result
from hardware.panel import Panel, Sound
from vision.render.layout import Card
from vision.scene import Piece, Scene
from vision.track.sought import PLAYING_CARDS, Sought

State = TypeVar("State")
Watched = TypeVar("Watched", contravariant=True)
# Each game has its own `Record`s for these three.
Move: TypeAlias = Any
Event: TypeAlias = Any
Setup: TypeAlias = Any
View = dict[str, Any]


@dataclass(frozen=True)
class Step:
    """A move, and what came of it."""

    id: int
    move: Move
    events: tuple[Event, ...]
    seconds_left: float | None = None


@dataclass(frozen=True)
class Proposal:
    move: Move
    landed: float | None = None  # for a move that must beat the clock
    piece: Piece | None = None  # the card that made it


@dataclass(frozen=True)
class Question:
    """What the camera asks when it will not act alone. Each answer is a move."""

    about: str
    answers: tuple[Move, ...]
    landed: float = field(compare=False)
    crop: bytes | None = field(default=None, compare=False)
    only_for: int | None = None  # the one player who may answer
    yes_or_no: bool = False  # then the button gives the first answer
    piece: Piece | None = field(default=None, compare=False)  # a doubtful card, which the answer names


@dataclass(frozen=True)
class Notice:
    """Where the table and the game disagree."""

    rule: str
    card: str | None = None
    place: int | None = None  # a wire or a line
    loud: bool = False  # called out with a chime


@dataclass(frozen=True)
class Puzzle:
    """Something to think about in another process, which gets these `facts` and nothing else."""

    player: int | None  # a bot, whose move the answer is; or who is shown it, with None for everyone
    solve: Callable[[Any], Any]
    facts: object

    def solved(self) -> Any:
        return self.solve(self.facts)


Finding = Proposal | Question | Notice


class Follower(Protocol[Watched]):
    """Turns scenes into moves."""

    def look(self, scene: Scene, state: Watched) -> None: ...

    def findings(self, state: Watched) -> list[Finding]:
        """What the last scene calls for, most urgent first. Ask again after each move."""

    def view(self, state: Watched) -> View:
        """Public: the parts of the set-up `found`, and where the `numbered` things and the `public` cards lie."""


class Game(Protocol[State]):
    """A game inherits from this. The methods that have a body suit a game without that feature."""

    real_time: bool = False  # then an undo leaves the clock running, a fault stops it, and a pause is not watched
    bot_pause_s: float = 1  # before a bot's move, so that people can follow and its thinking time tells nothing

    def __init__(self, data: Path | None) -> None:
        """Loads the game's editable data, from the owner's folder if it has any."""

    def parse_setup(self, data: object, /) -> Setup: ...
    def parse_move(self, data: object, /) -> Move: ...
    def parse_event(self, data: object, /) -> Event: ...

    # Before play

    def offer(self, last: State | None, players: Sequence[int]) -> View:
        """The lobby's choices: whether it is `playable`, and the `options` for the game that should follow `last`."""

    def setup(self, options: object, players: Sequence[int]) -> Setup: ...
    def start(self, setup: Setup) -> State: ...

    def deal(self, setup: Setup, rng: Random) -> list[Move]:
        """The opening moves that chance makes. All shuffling is done here, so that no undo can deal again."""

    # The rules

    def decide(self, state: State, move: Move, /) -> list[Event]:
        """Raises RefusalError, or says what happens. Pure."""

    def evolve(self, state: State, event: Event, /) -> State:
        """Applies what was decided. It judges nothing, so old games open after the rules change."""

    def random_move(self, state: State, rng: Random, /) -> Move:
        """A legal move of any seat, or of chance."""

    def players(self, state: State) -> Sequence[int]: ...
    def is_over(self, state: State) -> bool: ...
    def winners(self, state: State) -> Sequence[int]: ...
    def abandon(self) -> Move: ...

    # Bots and advice

    def puzzles(self, state: State, steps: Sequence[Step], /) -> list[Puzzle]:
        """Each holds only what its player may see."""
        return []

    def simulated(self, state: State, steps: Sequence[Step], rng: Random, reference: bool, /) -> Iterable[Move]:
        """The next moves of chance and of the strongest bots, or of those that strength is measured against."""
        return [self.random_move(state, rng)]

    # After play

    def result(self, state: State, steps: Sequence[Step], /) -> Result:
        """A finished game's line in the history."""

    def debrief(self, setup: Setup, steps: Sequence[Step], /) -> Puzzle | None:
        return None

    def is_replayed(self, move: Move) -> bool:
        """Whether a replay stops after it."""
        return self.can_take_back(move)

    def replayed(self, state: State, steps: Sequence[Step], /) -> View:
        """A moment of a finished game, with its secrets shown."""
        return self.view(state, steps, None)

    # Taps and corrections

    def may_tap(self, state: State, move: Move, player: int | None) -> bool: ...

    def turn(self, state: State) -> int:
        """A tap names this, and is stale when it has changed. Without turns, each move must name what it touches."""
        return 0

    def button(self, state: State) -> Move | None:
        return None

    def late_press_s(self, state: State) -> float:
        """A press this soon after the game has moved on is someone asking for what has just been done."""
        return 5

    def can_take_back(self, move: Move) -> bool: ...

    def completes(self, move: Move) -> bool:
        """Whether it is the end of an action that the move before began. An undo takes back both."""
        return False

    def told(self, state: State) -> Mapping[str, object]:
        """What people have been shown of each kind of secret. `Match.revise` marks a game by this."""
        return {}

    def mark(self, cause: str, /) -> Move:
        """Keeps the game from setting a record. The cause is a kind of secret, or "loss"."""

    def is_marked(self, state: State) -> bool: ...

    def need_phones_for(self, state: State, move: Move) -> Sequence[int]:
        """The players without whose phones that move is refused."""
        return ()

    def restate(self, state: State, step: Step) -> list[Move]:
        """The moves that make a step again when something before it has changed. May raise RefusalError."""
        return [step.move]

    def amends(self, before: State, after: State) -> list[Move]:
        """What an undo or a correction entails, besides a mark."""
        return []

    # The clock

    def seconds(self, setup: Setup) -> float | None:
        return None

    def is_ticking(self, state: State) -> bool:
        """Whether play is under way, which is when a clock runs."""

    def time_up(self) -> Move:
        return self.abandon()

    # The camera

    def follower(self) -> Follower[State]: ...

    def is_watched(self, setup: Setup) -> bool:
        return True

    def sought(self, setup: Setup) -> Sought:
        """The kind of pieces that the camera should look for."""
        return PLAYING_CARDS

    def box(self, setup: Setup) -> str | None:
        """The set of printed cards that the camera should look for."""
        return None

    def pictured(self, move: Move) -> str | None:
        """The card, or just the suit, that a move is made with."""
        return None

    def lay_out(self, state: State, rng: Random, /) -> list[Card]:
        """Cards for the simulated table."""

    def round(self, state: State) -> int:
        """The simulated table is laid afresh when this changes."""
        return 0

    # What is shown

    def keepers(self, state: State) -> Sequence[int]:
        """The players who hold a secret now."""
        return ()

    def view(self, state: State, steps: Sequence[Step], player: int | None) -> View: ...
    def panel(self, state: State, seconds_left: float | None, /) -> Panel: ...
    def sound(self, events: Sequence[Event]) -> Sound | None: ...
