"""The bunker's two floors, and where the pawn may go at each task."""

from companion.games.bomb_busters.rules.board import Square

WIDTH, HEIGHT = 4, 3
GROUND, BASEMENT = 0, 1
START: Square = GROUND, 0, 0
STAIRS = 3, 0
KEY, GUARD, DESCENT, LEVER, REARRANGE, BOSS, THE_REST = range(1, 8)  # the tasks
GOALS: dict[int, Square] = {KEY: (GROUND, 1, 2), GUARD: (GROUND, 3, 1), LEVER: (BASEMENT, 3, 2), BOSS: (BASEMENT, 0, 0)}
TRAPS = (BASEMENT, 1, 0), (BASEMENT, 1, 2), (BASEMENT, 3, 1)
WAYS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}  # in the order of their cards
DOOR_ROW = 2


def _is_blocked(floor: int, one: tuple[int, int], other: tuple[int, int], task: int) -> bool:
    if {one, other} == {STAIRS, (3, 1)}:
        return True
    if {one[0], other[0]} == {1, 2}:  # a wall with a door, or the laser
        return task <= LEVER if floor == BASEMENT else one[1] != DOOR_ROW or task <= KEY
    return other == STAIRS and task < DESCENT


def step(square: Square, way: str, task: int) -> Square | None:
    floor, x, y = square
    to = x + WAYS[way][0], y + WAYS[way][1]
    if not (0 <= to[0] < WIDTH and 0 <= to[1] < HEIGHT) or _is_blocked(floor, (x, y), to, task):
        return None
    return (1 - floor if to == STAIRS else floor, *to)
