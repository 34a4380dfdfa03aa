"""Referees a film of one round, with the same referee as live play and nobody to ask."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random

from companion.game import View
from companion.games.explosiv import moves as m
from companion.games.explosiv.game import Explosiv
from companion.games.explosiv.setup import Deck
from companion.games.explosiv.state import Board
from companion.records import InputError, RefusalError
from companion.referee import Referee
from companion.storage.journal import Journal
from vision.scene import Scene


def _line(event: m.Event, board: Board) -> View | None:
    match event:
        case m.Laid():
            return {"move": "play", "card": event.card, "line": event.line}
        case m.Foul():
            return {"move": "illegal", "card": event.card, "line": event.line, "rule": event.rule}
        case m.SetAside():
            return {"move": "discard", "card": event.card}
        case m.Deal() | m.Redeal():
            return {"explosives": event.explosives}
        case m.Explosion():
            return {"explodes": event.line}
        case m.Scoring():
            return {"scores": board.scores(), "takes": [take.model_dump() for take in event.takes]}
    return None


def _dealt(referee: Referee, suits: str, explosives: str | None, deck: Deck, longest_line: bool) -> None:
    options = {
        "suits": list(suits),
        "starter": suits[:1],
        "deck": "printed" if deck == "ordinary" else deck,  # as with printed cards, the deal is not the Pi's
        "variants": ["longest_line"] * longest_line,
    }
    try:
        referee.start("explosiv", options, dict(enumerate(suits, 1)), Random())
    except (ValueError, RefusalError):
        raise InputError(f"--suits is 2 to 4 of the letters H S D C in turn order, each once; got {suits!r}") from None
    if explosives is None and deck != "ordinary":
        return
    try:
        pluses = tuple(map(int, re.findall(r"[^,\s]+", explosives or "")))
        referee.play(m.Deal(explosives=pluses, stands=True), "film")
    except (ValueError, RefusalError):
        raise InputError(
            f"with {len(suits)} players, --explosives is {len(suits) + 1} numbers from 1 to 8, with commas between; "
            f"got {explosives or ''!r}"
        ) from None


def watch(
    scenes: Iterable[Scene],
    suits: str,
    explosives: str | None,
    deck: Deck = "ordinary",
    longest_line: bool = False,
    data: Path | None = None,
) -> Iterator[View]:
    t = 0.0
    referee = Referee(Journal(), {"explosiv": Explosiv(data)}, lambda: t)
    _dealt(referee, suits.strip().upper(), explosives, deck, longest_line)
    told, said = len(referee.current().steps), set[object]()
    for scene in scenes:
        t = scene.t
        referee.see(scene)
        # People would answer, and the round cannot go on until they do.
        while referee.question:
            yield {"question": referee.question.about, "t": round(t, 2)}
            referee.play(referee.question.answers[0], "film")
            referee.see(scene)
        match = referee.current()
        lines = [_line(event, match.state) for step in match.steps[told:] for event in step.events]
        lines += [{"notice": n.rule, "card": n.card, "line": n.place} for n in referee.notices if n not in said]
        yield from (line | {"t": round(t, 2)} for line in lines if line)
        if match.state.scorings:
            return
        told, said = len(match.steps), set(referee.notices)
    yield {"outcome": "unfinished", "t": round(t, 2)}
