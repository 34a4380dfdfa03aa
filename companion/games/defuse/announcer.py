"""What is said of a bomb. A false King sounds like a true one, until the table is told."""

from collections.abc import Iterator

from companion.core.announcer import LOOK, Announcer, Effect, Phrase, phrase
from companion.core.camera import Notice, Question
from companion.games.defuse.rules import moves as m
from companion.games.defuse.rules.state import RED, Bomb
from hardware.panel import Sound

LAST_TURNS = 3  # are counted down
QUESTIONS = "which_cut", "which_hint", "which_card", "was_it_a_wait", "last_wait"
NOTICES = (
    "row_lost", "back_on_fuse", "cut_in_order", "king_was_upright", "king_was_crosswise", "one_king_a_turn",
    "hint_uncut_wire", "card_spent",
)  # fmt: skip


def _event(event: m.Event, bomb: Bomb) -> Iterator[Phrase]:
    match event:
        case m.Begin():
            yield phrase("clock_runs" if bomb.fuse is None else "lit")
        case m.King(lay="upright"):
            yield phrase("upright", card=event.card, wire=event.wire, suit=event.suit)
        case m.King():
            yield phrase("crosswise", card=event.card, wire=event.wire, colour="red" if event.suit in RED else "black")
        case m.NoHint() | m.Withdraw() | m.Expose():
            yield phrase(event.type)
        case m.Verdict():
            yield phrase(event.result, card=event.card or event.tool, wire=event.wire)
        case m.Wait():
            yield phrase("drawn", card=event.drawn) if event.drawn else phrase("wait")
        case m.Pass():
            yield phrase("passes", name=event.player)
        case m.Draw():
            yield phrase("drawn", card=event.card)
        case m.Deal() if event.cards:
            yield phrase("held", card=event.cards)
        case m.Reveal() if event == bomb.dispute:
            yield phrase("dispute", wire=event.wire, suit=event.suit)


def _warnings(event: m.Verdict | m.Wait, bomb: Bomb) -> Iterator[Phrase]:
    has_sparked = isinstance(event, m.Verdict) and event.result == "spark"
    if has_sparked and bomb.sparks + 1 == bomb.setup.level.explodes_on:
        yield phrase("last_spark")
    if bomb.fuse and bomb.fuse <= LAST_TURNS:
        yield phrase(f"fuse {bomb.fuse}")


def _ending(ending: m.Ending) -> list[Phrase]:
    if ending.outcome == "abandoned":
        return [phrase("abandoned")]
    if ending.outcome == "defused":
        return [phrase("defused"), phrase("all_cut")]
    return [phrase("boom"), phrase("time_up" if ending.cause == "time" else str(ending.cause))]


class DefuseAnnouncer(Announcer[Bomb, m.Move, m.Event]):
    def report(self, before: Bomb, step: m.Step, after: Bomb) -> Iterator[Phrase]:
        first, last = step.events[0], step.events[-1]
        if isinstance(last, m.Ending):
            yield from _ending(last)
        yield from _event(first, after)
        if isinstance(first, m.Verdict | m.Wait) and not after.ending:
            yield from _warnings(first, after)

    def prompt(self, state: Bomb) -> Iterator[Phrase]:
        if not state.begun or state.halted or state.dispute:
            return
        if state.hinted or state.no_hint:
            yield phrase("cut_or_wait", wire=state.wire)
        elif not state.setup.pi_hints:
            yield phrase("next_wire", wire=state.wire)
            yield phrase("your_hint", name=state.setup.expert)

    def effect(self, step: m.Step, sound: Sound | None) -> Effect | None:
        return "card" if isinstance(step.events[0], m.Draw) else sound

    def question(self, state: Bomb, question: Question) -> list[Phrase]:
        return [phrase(question.about) if question.about in QUESTIONS else LOOK]

    def notice(self, state: Bomb, notice: Notice) -> Phrase:
        if notice.rule in NOTICES:
            return phrase(notice.rule, card=notice.card, wire=notice.place)
        return phrase("take_it_back", card=notice.card) if notice.card else LOOK
