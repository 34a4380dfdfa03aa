"""Referees a film of one bomb, with the same referee as live play and nobody to ask."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random

from companion.game import Step, View
from companion.games.defuse import moves as m
from companion.games.defuse.game import Defuse
from companion.games.defuse.rules import SUITS
from companion.records import InputError, RefusalError
from companion.referee import Referee
from companion.storage.journal import Journal
from vision.scene import Scene


def _lines(step: Step, false_king: bool) -> Iterator[View]:
    for event in step.events:
        match event:
            case m.King():
                kind = {"foul": "false_king"} if false_king else {"move": "hint"}
                yield kind | {"card": event.card, "wire": event.wire, "lay": event.lay}
            case m.Verdict():
                yield {"move": "cut", "card": event.card, "wire": event.wire, "result": event.result}
            case m.Wait():
                yield {"move": "wait", "drawn": event.drawn}
            case m.Draw():
                yield {"draw": event.card}
            case m.Deal():
                yield {"deal": event.cards}
            case m.Reveal():
                yield {"reveal": event.suit, "wire": event.wire}
            case m.Ending():
                yield {"outcome": event.outcome, "cause": event.cause}


def _built(referee: Referee, game: Defuse, level: int, code: str) -> None:
    if not 1 <= level <= len(game.levels):
        raise InputError(f"there is no level {level}; choose 1 to {len(game.levels)}")
    # The joker is allowed, since a film cannot say which variants were agreed.
    options = {"number": level, "expert": 1, "dealer": "expert", "variants": ["safety_pin"]}
    referee.start("defuse", options, {1: "expert", 2: "defuser"}, Random())
    wires, copies = game.levels[level - 1].wires, game.levels[level - 1].copies
    try:
        referee.play(m.Code.model_validate({"suits": list(code.strip().upper())}), "film")
    except (ValueError, RefusalError):
        raise InputError(
            f"the code of level {level} is {wires} of the letters {' '.join(SUITS)}, "
            f"each at most {'once' if copies == 1 else 'twice'}; got {code!r}"
        ) from None


def _guess(referee: Referee) -> m.Move | None:
    """What people would tap, where the answer is plain."""
    bomb = referee.current().state
    if not bomb.begun and referee.follower:
        found = referee.follower.view(bomb)["found"]
        return m.Begin() if found["wires"] and (found["hands"] >= bomb.setup.dealt or found["underway"]) else None
    if question := referee.question:
        likeliest: m.Move = question.answers[0]
        is_read = not question.piece or question.piece.card  # a nameless outline is likelier a sleeve than the joker
        if question.about == "last_wait" or (is_read and isinstance(likeliest, m.Deal | m.Draw)):
            return likeliest
    return m.PlayOn() if bomb.halted else m.KeepCode() if bomb.dispute else None


def watch(scenes: Iterable[Scene], level: int, code: str, data: Path | None = None) -> Iterator[View]:
    t, game = 0.0, Defuse(data)
    referee = Referee(Journal(), {"defuse": game}, lambda: t)
    _built(referee, game, level, code)
    told = referee.current()
    asked = None
    for scene in scenes:
        t = scene.t
        referee.see(scene)
        while move := _guess(referee):
            referee.play(move, "film")
            referee.see(scene)
        for step in referee.current().steps[len(told.steps) :]:
            told = told.play(step.move)
            for line in _lines(step, told.state.false_king is not None):
                yield line | {"t": round(t, 2)}
        if told.state.ending:
            return
        if referee.question and referee.question != asked:
            yield {"question": referee.question.about, "t": round(t, 2)}
        asked = referee.question
    yield {"outcome": "unfinished", "t": round(t, 2)}
