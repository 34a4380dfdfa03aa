"""What stood out in an evening, whatever the games. A game's own moments are in its `moment.html`."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from companion.core.records import View

LEAST_STREAK = 3
LEAST_TRIES = 3


def _winners(line: View) -> list[str]:
    return [player["name"] for player in line["players"] if player["won"] and not player["bot"]]


def _is_a_team_win(line: View) -> bool:
    return all(player["won"] for player in line["players"])


def _comebacks(lines: Sequence[View]) -> Iterator[View]:
    tries = Counter[tuple[str, str]]()
    for line in lines:
        level = line["game"], line["level"]
        tries[level] += 1
        is_won = any(player["won"] for player in line["players"])
        if is_won and (count := tries.pop(level)) >= LEAST_TRIES:
            yield {"kind": "comeback", "count": count, "line": line}


def _streak(lines: Sequence[View]) -> Iterator[View]:
    streaks = (list(run) for is_won, run in groupby(lines, _is_a_team_win) if is_won)
    longest = max(streaks, key=len, default=[])
    if len(longest) >= LEAST_STREAK:
        yield {"kind": "streak", "count": len(longest), "line": longest[-1]}


def highlights(lines: Sequence[View], records: Collection[int]) -> list[View]:
    """Of these games, the earliest first. `records` are the ids of those that have beaten an earlier game."""
    beaten = [{"kind": "record", "line": line} for line in lines if line["id"] in records]
    fair = [line for line in lines if not line["marked"]]
    return [*beaten, *_comebacks(fair), *_streak(fair)]


def wins(lines: Sequence[View]) -> list[tuple[str, int]]:
    """Of each person, the most first."""
    people = {player["name"]: 0 for line in lines for player in line["players"] if not player["bot"]}
    counts = Counter(people)
    counts.update(name for line in lines for name in _winners(line))
    return counts.most_common()
