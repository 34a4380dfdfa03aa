"""`companion watch --game defuse`: a film of one bomb."""

from collections.abc import Iterator
from random import Random

import click
from pydantic import ValidationError

from companion.core.camera import Question
from companion.core.game import AnyGame
from companion.core.match import Match
from companion.core.records import Record, View
from companion.games.declaration import Watch
from companion.games.defuse.rules import moves as m
from companion.games.defuse.rules.rulebook import SUITS
from companion.games.defuse.rules.state import Bomb
from errors import InputError, RefusalError

PLAYERS = 1, 2


class BombWatch(Watch[Bomb, m.Event]):
    flags = (
        click.Option(["--code"], help="the wires' suits from wire 1, such as DSHC."),
        click.Option(["--level"], type=int, default=1, help="its number, or else 1."),
    )

    def __init__(self, game: AnyGame, code: str, level: int) -> None:
        levels = game.lobby.offer(None, PLAYERS)["levels"]
        if not 1 <= level <= len(levels):
            raise InputError(f"there is no level {level}; choose 1 to {len(levels)}")
        # The joker is allowed, since a film cannot say which variants were agreed.
        options = {"number": level, "expert": 1, "dealer": "expert", "variants": ["safety_pin"]}
        setup = game.lobby.setup(options, PLAYERS)
        try:
            move = m.Code.model_validate({"suits": list(code.strip().upper())})
            self.match = Match.dealt(1, game, setup, Random()).play(move)
        except (ValidationError, RefusalError):
            raise InputError(
                f"the code of level {level} is {setup.level.wires} of the letters {' '.join(SUITS)}, "
                f"each at most {'once' if setup.level.copies == 1 else 'twice'}; got {code!r}"
            ) from None

    def lines(self, event: m.Event, after: Bomb) -> Iterator[View]:
        match event:
            case m.King():
                kind = {"foul": "false_king"} if after.false_king else {"move": "hint"}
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

    def answer(self, bomb: Bomb, question: Question | None, seen: View) -> Record | None:
        """Only where it is plain."""
        if not bomb.begun:
            found = seen["found"]
            is_dealt = found["hands"] >= bomb.setup.dealt or found["underway"]
            return m.Begin() if found["wires"] and is_dealt else None
        if question:
            likeliest = question.answers[0]
            is_read = not question.piece or question.piece.card  # a nameless outline is likelier a sleeve than a joker
            if question.about == "last_wait" or (is_read and isinstance(likeliest, m.Deal | m.Draw)):
                return likeliest
        if bomb.halted:
            return m.PlayOn()
        return m.KeepCode() if bomb.dispute else None
