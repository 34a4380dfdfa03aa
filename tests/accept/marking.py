"""Marks a referee's lines against what was played."""

from dataclasses import dataclass, field

EARLIEST_S = -0.3  # from when the hand lets go
PATIENCE_S = 3  # after which people would have tapped the move


@dataclass
class Marks:
    moves: int
    lines: list[dict]
    wrong: list[dict] = field(default_factory=list)  # verdicts on what nobody did
    missed: list[dict] = field(default_factory=list)
    asked: list[dict] = field(default_factory=list)
    delays: list[float] = field(default_factory=list)  # of the right verdicts


def _tells(line, move):
    agrees = all(line.get(key) == value for key, value in move.items() if key not in ("t", "covered_for"))
    return agrees and round(line["t"] - move["t"], 2) >= EARLIEST_S


def mark(acted, lines):
    """A wrong verdict derails the game, so all the moves after it are missed."""
    marks, due = Marks(len(acted.moves), lines), list(acted.moves)
    for line in (line for line in lines if "move" in line or "foul" in line):
        skipped = next((number for number, move in enumerate(due) if _tells(line, move)), None)
        if skipped is None:
            marks.wrong.append(line)
            break
        marks.missed += due[:skipped]
        move, *due = due[skipped:]
        marks.delays.append(round(line["t"] - move["t"], 2))
        if marks.delays[-1] > PATIENCE_S:
            marks.missed.append(move)
    marks.missed += due
    if not marks.wrong and not acted.ending.items() <= lines[-1].items():
        if lines[-1].get("outcome") != "unfinished":
            marks.wrong.append(lines[-1])
        elif not marks.missed:
            marks.missed.append(acted.ending)
    return marks
