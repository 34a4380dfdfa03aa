"""How a round looks and sounds on the prop."""

from collections.abc import Sequence

from companion.games.explosiv.rules import moves as m
from companion.games.explosiv.rules.rulebook import sets_off
from companion.games.explosiv.rules.state import Board, Line
from hardware.panel import Lamp, Mood, Panel, Sound

SOUNDS: dict[type, Sound] = {  # the weightiest first
    m.Foul: "spark",  # even as a round's last card
    m.Explosion: "exploded",
    m.Scoring: "defused",
    m.SetAside: "wait",
    m.Laid: "hint",
    m.Name: "question",
    m.Deal: "start",
}


def _goes_off(board: Board) -> bool:
    """An explosion shows until the next card, or the next deal."""
    if board.setup.longest_line:
        return any(line.exploded for line in board.lines)
    last = board.turns[-1] if board.turns else None
    return isinstance(last, m.Laid) and len(board.lines[last.line - 1].cards) == board.setup.explodes_on


def _cards_left(board: Board) -> tuple[int, int]:
    """Until the next explosion, and out of how many."""
    if board.setup.longest_line:
        return board.setup.turns - len(board.turns), board.setup.turns
    longest = max((len(line.cards) for line in board.lines if not line.exploded), default=0)
    return board.setup.explodes_on - longest, board.setup.explodes_on


def _mood(board: Board, left: int) -> Mood:
    if board.ending:
        return "idle" if board.ending.outcome == "abandoned" else "defused"
    if _goes_off(board):
        return "exploded"
    if not board.in_round:
        return "defused" if board.round else "ready"
    return "urgent" if left == 1 else "burning"


def _lamp(board: Board, line: Line) -> Lamp:
    if line.exploded:
        return "red"
    longest = len(line.cards) == max(len(other.cards) for other in board.lines) > 0
    return "yellow" if sets_off(board, line) or (board.setup.longest_line and longest) else "green"


def panel(board: Board, seconds_left: float | None) -> Panel:
    left, most = _cards_left(board)
    mood = _mood(board, left)
    left = 0 if mood == "exploded" else left
    return Panel(
        mood,
        fuse=left / most,
        strikes=sum(line.exploded for line in board.lines),
        dial=1 - left / most,
        digits=str(left),
        lamps=tuple(_lamp(board, line) for line in board.lines),
    )


def sound(events: Sequence[m.Event]) -> Sound | None:
    if isinstance(end := events[-1], m.Ending) and end.winners:
        return "defused"
    return next((sound for kind, sound in SOUNDS.items() if kind in map(type, events)), None)
