"""What is said of a round. Only cards that lie on the table are named, never the pile's next ones."""

import re
from collections.abc import Iterator

from companion.core.announcer import LOOK, Announcer, Effect, Phrase, phrase
from companion.core.camera import Notice, Question
from companion.core.records import BOTS
from companion.games.explosiv.rules import moves as m
from companion.games.explosiv.rules.rulebook import legal_plays, sets_off
from companion.games.explosiv.rules.setup import Suit
from companion.games.explosiv.rules.state import Board, suit_of, value_of
from hardware.panel import Sound

COLOURS = {"H": "red", "D": "blue", "C": "green", "S": "yellow"}  # of the box
EFFECTS: dict[Sound | None, Effect] = {"hint": "card", "exploded": "blast", "defused": "score"}  # within a match
QUESTIONS = "which_card", "does_it_stand", "was_it_set_aside"
NOTICES = (
    "heads_lost", "not_as_named", "crowded", "head_unread", "unreadable", "out_of_turn", "must_play", "card_is_out",
    "belongs_in", "take_it_back",
)  # fmt: skip
SAID_AS = {"swapped": "belongs_in", "take_back": "take_it_back", "not_in_play": "take_it_back"}


def _card(board: Board, card: str | None) -> str:
    """As it looks in the deck that is played with."""
    if not (card and re.fullmatch("[A2-8][HSDC]", card)):
        return "?"
    if board.setup.deck == "box":
        return f"{COLOURS[suit_of(card)]} {value_of(card)}"
    return card if board.setup.deck == "ordinary" else f"{value_of(card)}{suit_of(card)}"


def _player(board: Board, suit: Suit) -> int:
    return board.setup.players[board.setup.suits.index(suit)]


def _totals(board: Board) -> Iterator[Phrase]:
    for suit, score in sorted(board.scores().items(), key=lambda pair: -pair[1]):
        yield phrase("total", name=_player(board, suit), number=score)


def _event(event: m.Event, board: Board) -> Iterator[Phrase]:
    match event:
        case m.Deal():
            yield phrase("round", number=(board.round - 1) % board.setup.rounds + 1)
            yield phrase("deal", points=event.explosives)
        case m.Redeal():
            yield phrase("deal", points=event.explosives)
        case m.Laid():
            yield phrase("laid", card=_card(board, event.card), line=event.line)
            if board.in_round and sets_off(board, board.lines[event.line - 1]):
                yield phrase("about_to_blow")
        case m.Foul():
            yield phrase(event.rule)
            yield phrase("card_is_out", card=_card(board, event.card))
        case m.SetAside():
            yield phrase("set_aside", card=_card(board, event.card))
        case m.Explosion():
            yield phrase("explodes", line=event.line, points=board.lines[event.line - 1].points)
        case m.Scoring():
            yield phrase("scoring")
            for line, take in enumerate(event.takes, 1):
                if take.suit:
                    yield phrase("takes", line=line, name=_player(board, take.suit), points=take.points)
            yield from _totals(board)


def _headline(step: m.Step, board: Board) -> Iterator[Phrase]:
    match step.events[-1]:
        case m.Ending(winners=()):
            yield phrase("abandoned")
        case m.Ending(winners=(winner,)):
            yield phrase("wins", name=_player(board, winner))
        case m.Ending():
            yield phrase("shared_win")
        case _ if m.Explosion in map(type, step.events):
            yield phrase("boom")


class ExplosivAnnouncer(Announcer[Board, m.Move, m.Event]):
    def report(self, before: Board, step: m.Step, after: Board) -> Iterator[Phrase]:
        yield from _headline(step, after)
        if after.ending and after.ending.winners and not before.ending:
            yield from _totals(after)
            return
        for event in step.events:
            yield from _event(event, after)

    def prompt(self, state: Board) -> Iterator[Phrase]:
        if not state.in_round:
            yield from [phrase("starts", name=state.player)] if state.round else ()
        elif named := state.named:
            key = "named_discard" if named.line == m.DISCARDS else "named"
            yield phrase(key, name=state.player, card=_card(state, named.card), line=named.line)
        elif state.player not in BOTS:
            yield phrase("turn" if legal_plays(state) else "must_discard", name=state.player)

    def effect(self, step: m.Step, sound: Sound | None) -> Effect | None:
        return sound if isinstance(step.events[-1], m.Ending) else EFFECTS.get(sound, sound)

    def question(self, state: Board, question: Question) -> Iterator[Phrase]:
        yield phrase(question.about) if question.about in QUESTIONS else LOOK
        if question.about == "which_card" and isinstance(likeliest := question.answers[0], m.Play | m.Discard):
            yield phrase("perhaps", card=_card(state, likeliest.card))

    def notice(self, state: Board, notice: Notice) -> Phrase:
        key = SAID_AS.get(notice.rule, notice.rule)
        return phrase(key, card=_card(state, notice.card), line=notice.place) if key in NOTICES else LOOK
