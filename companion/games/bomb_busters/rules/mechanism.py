"""The points at which a mechanism joins the game. It overrides those that it needs, and keeps no state of its own."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from companion.core.records import View
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.board import Deed
from companion.games.bomb_busters.rules.effects import lay
from companion.games.bomb_busters.rules.missions import Mission
from companion.games.bomb_busters.rules.setup import Setup
from companion.games.bomb_busters.rules.stands import Place
from companion.games.bomb_busters.rules.state import Ruling, State


@dataclass(frozen=True)
class Group:
    """Wires that the active player may point at all at once."""

    value: str
    count: int
    of_mates: bool = False  # alone
    is_forced: bool = True  # on a player who can do nothing else


@dataclass(frozen=True)
class Mechanism:
    """A `bars_…` gives the rule that forbids something, and may read only what that player can see."""

    mode: str = ""
    modes: ClassVar[tuple[str, ...]] = ("",)
    may_leave_stuck: ClassVar[bool] = False  # so that real tiles need a way to pass
    needs_the_value: ClassVar[bool] = False  # of a miss, which real tiles do not show

    @property
    def name(self) -> str:
        return type(self).__module__.rpartition(".")[2]

    @property
    def has_secrets(self) -> bool:
        """Besides wires, so that real tiles need phones too."""
        return False

    # Mixing

    def takes(self) -> set[str]:
        """The components and parts of the rules that no other mechanism can have as well."""
        return set()

    def needs(self) -> set[str]:
        """Those that no other may take. Also "twelve" blues, and "no_yellow"."""
        return set()

    def misfit(self, mission: Mission) -> str | None:
        """Any other reason why it cannot work there."""
        return None

    def without(self) -> set[int]:
        """Equipment and characters that it leaves in the box."""
        return set()

    def is_exact(self) -> bool:
        """Whether the odds count all that it lets a seat know."""
        return True

    # The deal

    def arranged(self, setup: Setup) -> Setup:
        return setup

    def kit(self, setup: Setup, seed: int, kit: m.Kit) -> m.Kit | None:
        """None draws it again."""
        return kit

    def deal(self, setup: Setup, seed: int, deal: m.Deal) -> m.Deal | None:
        """Before the stands are sorted. None shuffles again."""
        return deal

    def brief(self, rule: Ruling) -> None:
        """Before anyone sees a wire."""

    def set_up(self, rule: Ruling) -> None:
        """After the deal, and before the opening tokens."""

    def opens(self, state: State, player: int) -> bool:
        """Whether it has other opening tokens for that player than the usual one."""
        return False

    def open(self, rule: Ruling, player: int) -> None:
        """Calls for those."""

    def begin(self, rule: Ruling) -> None:
        """After the opening tokens."""

    # The start of a turn

    def start_round(self, rule: Ruling) -> None:
        """The turn has reached or passed the captain again."""

    def start_turn(self, rule: Ruling) -> None:
        pass

    def opens_the_turn(self, ask: m.Words) -> bool:
        """Whether that question is the start of the active player's turn, which the Coffee Mug skips."""
        return False

    # What may be named

    def bars_value(self, state: State, player: int, value: str) -> str | None:
        return None

    def bars_target(self, state: State, player: int, place: Place) -> str | None:
        return None

    def bars_own(self, state: State, player: int, place: Place) -> str | None:
        return None

    def bars_solo(self, state: State, player: int) -> str | None:
        return None

    def bars_reveal(self, state: State, player: int) -> str | None:
        return None

    def bars_card(self, state: State, player: int, card: int, is_personal: bool) -> str | None:
        return None

    def locks(self, state: State, card: int) -> bool:
        return False

    def group(self, state: State) -> Group | None:
        return None

    def may_pass(self) -> bool:
        """By choice. A player who is stuck always may."""
        return False

    def spares_a_pass(self, rule: Ruling) -> bool:
        """Whether it has let the active player go on instead."""
        return False

    # A cut

    def pay(self, rule: Ruling, values: Sequence[str]) -> None:
        """Once they are named, hit or miss."""

    def cut_together(self, rule: Ruling, target: Place) -> None:
        """A dual cut has succeeded."""

    def cost_of_a_miss(self, state: State) -> int | None:
        """In steps, if that is not one."""
        return None

    def hides_a_miss(self, state: State, owner: int) -> bool:
        return False

    def token_places(self, state: State, player: int) -> list[Place] | None:
        """Where that player may choose to lay a token, if that is not at any blue wire without one."""
        return None

    def token(self, rule: Ruling, place: Place, named: Sequence[str]) -> bool:
        """Whether it has laid another in place of a true one. A miss has `named` values."""
        return False

    def signs(self) -> tuple[str, ...]:
        """What its real tokens show in place of numbers."""
        return ()

    def fail_a_group(self, rule: Ruling, targets: Sequence[Place]) -> bool:
        """Whether the bomb outlasts that."""
        return False

    # The end of a turn

    def finish_a_value(self, rule: Ruling, number: int) -> None:
        pass

    def end_turn(self, rule: Ruling, deed: Deed) -> None:
        pass

    def breaks_a_deadlock(self, rule: Ruling) -> bool:
        """Whether play goes on, although everyone has passed."""
        return False

    def allows_a_win(self, state: State) -> bool:
        return True

    def next_turn(self, rule: Ruling) -> bool:
        """Whether it has seen to who is next."""
        return False

    # Time

    def is_timed(self) -> bool:
        return False

    def due(self, state: State) -> float | None:
        """When it next has an event, in seconds of play."""
        return None

    def chime(self, rule: Ruling, at: float) -> None:
        pass

    # Players' choices. They may depend only on what their player can see.

    def choices(self, state: State, ask: m.Words) -> Iterable[m.Act]:
        """The answers to a question of its own. One that has none is dropped, for all to see."""
        return ()

    def offers(self, state: State) -> Iterable[m.Act]:
        """What anyone may do between two actions."""
        return ()

    def act(self, rule: Ruling, act: m.Act) -> None:
        pass

    def view(self, state: State, viewer: int | None) -> View:
        """What that seat sees of it, besides the board."""
        return {}

    # For its own use

    def words(self, about: str, player: int = m.TEAM, **more: Any) -> m.Words:
        return m.Words(by=self.name, about=about, player=player, **more)

    def choice(self, about: str, player: int = m.TEAM, **more: Any) -> m.Act:
        return m.Act(by=self.name, about=about, player=player, **more)

    def ask(self, rule: Ruling, about: str, player: int = m.TEAM, is_urgent: bool = False, **more: Any) -> None:
        asks = rule.state.board.asks
        new = self.words(about, player, **more)
        lay(rule, asks=(new, *asks) if is_urgent else (*asks, new))

    def tell(self, rule: Ruling, about: str, player: int = m.TEAM, **more: Any) -> None:
        rule(m.Told(by=self.name, about=about, player=player, **more))
