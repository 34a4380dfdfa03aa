"""What cutting a value is worth to a mission's own rule, as a share of the mission. It reads only the board."""

from collections import deque
from collections.abc import Callable
from functools import cache

from companion.games.bomb_busters.rules import bunker_map, challenges, constraint_cards
from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.board import Deed, Square
from companion.games.bomb_busters.rules.mechanisms import bunker, oxygen
from companion.games.bomb_busters.rules.state import State
from companion.games.bomb_busters.rules.wires import HIGHEST, is_blue


def _sequence(state: State, number: int) -> float:
    row = state.board.numbers[:: state.board.facing]
    return 0.07 if number in row[:1] and row[1:] else 0


def _shown(state: State, number: int) -> float:
    return 0.015 * (number in state.board.numbers)


def _robot_wires(state: State, number: int) -> float:
    """A value that it is about to reach had best be left for then."""
    board = state.board
    ahead = (number - (board.robot or 0)) * board.facing
    return 0 if not board.robot_wires else 0.25 if ahead == 0 else -0.04 if 0 < ahead <= 3 else 0


def _robot_dial(state: State, number: int) -> float:
    robot = state.board.robot or 0
    return 0.02 + 0.03 * robot if number == robot else -0.08 if robot - 1 <= number < HIGHEST else 0


def _robot_line(state: State, number: int) -> float:
    """Cards at the ends go first, which leaves fewer places to be caught in."""
    row = [card for card in state.board.numbers if card in state.unfinished]
    return 0.01 * (number in (row[0], row[-1]))


def _shared_oxygen(mode: str) -> Callable[[State, int], float]:
    def worth(state: State, number: int) -> float:
        to_come = len(state.with_wires) - state.with_wires.index(state.active)
        over = oxygen.Oxygen(mode).cost(str(number)) - state.board.oxygen[m.TEAM] / to_come
        return (-0.03 * over if over > 0 else 0.012 * over) / (1 if mode == "pool" else oxygen.BAND)

    return worth


def _finishing(state: State, number: int) -> float:
    return 0.03 * (state.uncut(str(number)) == e.PAIR)


@cache
def distance(square: Square, task: int) -> int:
    """Moves to where the task is done, with a trap counted as three."""
    found = {square: 0}
    queue = deque([square])
    while queue:
        here = queue.popleft()
        for there in filter(None, (bunker_map.step(here, way, task) for way in bunker_map.WAYS)):
            moves = found[here] + 1 + 2 * (there in bunker_map.TRAPS)
            if moves < found.get(there, moves + 1):
                found[there] = moves
                queue.append(there)
    goal = bunker_map.GOALS.get(task, (bunker_map.BASEMENT, *bunker_map.STAIRS))
    return found.get(goal, 0) + 2 * (square in bunker_map.TRAPS)


def _bunker(state: State, number: int) -> float:
    board = state.board
    if not board.pawn or board.task == bunker_map.THE_REST:
        return 0
    if board.pawn == bunker_map.GOALS.get(board.task):
        return 0.15 * constraint_cards.allows(board.compass[-1], str(number))
    now = distance(board.pawn, board.task)
    return 0.08 * (
        now - min((distance(to, board.task) for to in bunker.ways(board, [str(number)]).values()), default=now)
    )


def _challenges(state: State, number: int) -> float:
    deeds = *state.board.deeds, Deed(kind="dual", values=(str(number),), count=e.PAIR)
    after = state.board.model_copy(update={"deeds": deeds})
    cards = {*state.board.challenges} - {*state.board.met}
    is_on_the_way = (challenges.EVENS in cards and number % 2 == 0) or number in state.board.numbers
    return 0.05 * sum(challenges.is_played(card, after) for card in cards) + 0.01 * is_on_the_way


WORTH: dict[str, Callable[[State, int], float]] = {
    **{f"sequence_{mode}": _sequence for mode in ("pairs", "fours", "either_end")},
    "equipment_gate_blind": _shown,
    "dial_goals_numbers": _shown,
    "dial_goals_challenges": _challenges,
    "clock_chase": _shown,
    "robot_wires": _robot_wires,
    "robot_dial": _robot_dial,
    "robot_line": _robot_line,
    "oxygen_pool": _shared_oxygen("pool"),
    "oxygen_relay": _shared_oxygen("relay"),
    "oxygen_gift": lambda _, number: 0.008 * number,
    "oxygen_own": lambda state, number: _finishing(state, number) - 0.002 * number,
    "number_permit_owned": _finishing,
    "bunker": _bunker,
}


def worth(state: State, value: str) -> float:
    rules = (WORTH[name] for name in state.setup.mission.mechanisms if name in WORTH and is_blue(value))
    return sum(rule(state, int(value)) for rule in rules)
