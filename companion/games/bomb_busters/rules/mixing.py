"""The mechanisms by their names, and whether a mix of them can work."""

import difflib
from collections.abc import Iterator
from itertools import permutations

from companion.core.records import Record
from companion.games.bomb_busters.rules.mechanism import Mechanism
from companion.games.bomb_busters.rules.mechanisms.basics import Basics
from companion.games.bomb_busters.rules.mechanisms.blue_as_red import BlueAsRed
from companion.games.bomb_busters.rules.mechanisms.bonus_tokens import BonusTokens
from companion.games.bomb_busters.rules.mechanisms.bunker import Bunker
from companion.games.bomb_busters.rules.mechanisms.called_number import CalledNumber
from companion.games.bomb_busters.rules.mechanisms.clock import Clock
from companion.games.bomb_busters.rules.mechanisms.constraints import Constraints
from companion.games.bomb_busters.rules.mechanisms.count_tokens import CountTokens
from companion.games.bomb_busters.rules.mechanisms.dial_goals import DialGoals
from companion.games.bomb_busters.rules.mechanisms.equipment_gate import EquipmentGate
from companion.games.bomb_busters.rules.mechanisms.false_tokens import FalseTokens
from companion.games.bomb_busters.rules.mechanisms.free_order import FreeOrder
from companion.games.bomb_busters.rules.mechanisms.group_cut import GroupCut
from companion.games.bomb_busters.rules.mechanisms.handicap import Handicap
from companion.games.bomb_busters.rules.mechanisms.memory import Memory
from companion.games.bomb_busters.rules.mechanisms.no_tokens import NoTokens
from companion.games.bomb_busters.rules.mechanisms.number_permit import NumberPermit
from companion.games.bomb_busters.rules.mechanisms.number_trap import NumberTrap
from companion.games.bomb_busters.rules.mechanisms.opening import Opening
from companion.games.bomb_busters.rules.mechanisms.outward_wire import OutwardWire
from companion.games.bomb_busters.rules.mechanisms.oxygen import Oxygen
from companion.games.bomb_busters.rules.mechanisms.parity_tokens import ParityTokens
from companion.games.bomb_busters.rules.mechanisms.predeal import Predeal
from companion.games.bomb_busters.rules.mechanisms.robot_dial import RobotDial
from companion.games.bomb_busters.rules.mechanisms.robot_line import RobotLine
from companion.games.bomb_busters.rules.mechanisms.robot_wires import RobotWires
from companion.games.bomb_busters.rules.mechanisms.secret_constraint import SecretConstraint
from companion.games.bomb_busters.rules.mechanisms.sequence import Sequence
from companion.games.bomb_busters.rules.mechanisms.shrinking_prize import ShrinkingPrize
from companion.games.bomb_busters.rules.mechanisms.speech import Speech
from companion.games.bomb_busters.rules.mechanisms.x_wire import XWire
from companion.games.bomb_busters.rules.missions import Mission
from companion.games.bomb_busters.rules.scripts.chase import Chase
from companion.games.bomb_busters.rules.scripts.circus import Circus
from companion.games.bomb_busters.rules.scripts.leak import Leak
from companion.games.bomb_busters.rules.scripts.short_fuse import ShortFuse
from companion.games.bomb_busters.rules.scripts.stages import Stages
from companion.games.bomb_busters.rules.wires import HIGHEST

KINDS = (
    Predeal,
    XWire,
    OutwardWire,
    Opening,
    BonusTokens,
    FalseTokens,
    ParityTokens,
    CountTokens,
    Memory,
    NoTokens,
    Sequence,
    BlueAsRed,
    GroupCut,
    NumberPermit,
    NumberTrap,
    CalledNumber,
    FreeOrder,
    Handicap,
    Constraints,
    SecretConstraint,
    Oxygen,
    Speech,
    EquipmentGate,
    ShrinkingPrize,
    DialGoals,
    RobotWires,
    RobotDial,
    RobotLine,
    Bunker,
    Clock,
    ShortFuse,
    Chase,
    Circus,
    Leak,
    Stages,
)
MECHANISMS = {f"{kind().name}_{mode}".rstrip("_"): kind(mode) for kind in KINDS for mode in kind.modes}
CUT_SINGLY = {"group_cut_yellows", "group_cut_single_yellow", "bunker"}  # which can cut an odd yellow wire


class Misfit(Record):
    """Why a mix cannot work."""

    rule: str
    mechanism: str = ""
    other: str = ""  # that it clashes with
    part: str = ""  # over which


def known(name: str) -> str:
    """Raises ValueError, in words for the owner's file."""
    if name in MECHANISMS:
        return name
    if modes := [each.mode for each in MECHANISMS.values() if each.name == name]:
        raise ValueError(f"{name} has modes; write one of {', '.join(f'{name}_{mode}' for mode in modes)}")
    close = "".join(f"; did you mean {match!r}?" for match in difflib.get_close_matches(name, MECHANISMS, 1))
    raise ValueError(f"there is no mechanism {name!r}{close}")


def kind_of(name: str) -> tuple[str, str]:
    """The mechanism's own name, and its mode."""
    return MECHANISMS[name].name, MECHANISMS[name].mode


def mechanisms_of(mission: Mission) -> tuple[Mechanism, ...]:
    return *(MECHANISMS[name] for name in mission.mechanisms), *[Basics()] * mission.is_briefed


def misfits(mission: Mission) -> Iterator[Misfit]:
    mix = [(name, MECHANISMS[name]) for name in mission.mechanisms]
    for (name, one), (other_name, other) in permutations(mix, 2):
        if parts := (one.takes() | one.needs()) & other.takes():
            yield Misfit(rule="clash", mechanism=name, other=other_name, part=min(parts))
    for name, each in mix:
        if "twelve" in each.needs() and mission.blue < HIGHEST:
            yield Misfit(rule="needs_twelve", mechanism=name)
        if "no_yellow" in each.needs() and mission.yellow.used:
            yield Misfit(rule="needs_no_yellow", mechanism=name)
        if rule := each.misfit(mission):
            yield Misfit(rule=rule, mechanism=name)
    if mix and mission.yellow.used % 2 and CUT_SINGLY.isdisjoint(mission.mechanisms):
        yield Misfit(rule="odd_yellow")


def fitted(mission: Mission) -> Mission:
    """Without the equipment and the characters that its mechanisms leave in the box."""
    barred = {card for each in mechanisms_of(mission) for card in each.without()}
    kept = {
        part: tuple(card for card in getattr(mission, part) if card not in barred)
        for part in ("equipment", "characters")
    }
    return mission.model_copy(update=kept)
