"""Tells the next move from the cards that no turn accounts for. There are several when the camera has been away.

Each turn brings one card, so the new cards that no cut explains are waits. Those are taken before the cuts, and Kings
from the lowest wire up, which gives each King a turn before its wire is cut. None of this looks at the code.
"""

from collections.abc import Iterator, Sequence
from math import inf

from companion.core.camera import Finding, Notice, Proposal, Question
from companion.follow.gate import ASK_S, MOMENT_S, NOTICE_S, Unread
from companion.games.defuse.camera.sightings import KINGS, SPARKS, Sighting, Sightings, is_king, is_tool
from companion.games.defuse.rules import moves as m
from companion.games.defuse.rules.rulebook import LAYS, SUITS, refusal
from companion.games.defuse.rules.state import Bomb, suit_of, tool_of
from vision.scene import JOKER

KING_S = 0.49  # for a King that was laid with a cut, and is slower to be read
HELD_S = 2  # a card that was held back for the sake of the order still counts if a hand has covered it since


class Turns:
    def __init__(self, seen: Sightings) -> None:
        self._seen = seen
        self._dealt_at = -inf
        self._unread = Unread()
        self._unexplained: set[str] = set()  # cards that no turn brought, and that were not seen to come

    def look(self, bomb: Bomb) -> None:
        seen = self._seen
        self._unread.look(seen.all, (bomb.verdicts, bomb.dismissed))
        if bomb.dealt is None:
            self._dealt_at = seen.scene.t
        elif seen.settled:
            new = [s for s in self._new_in_hands(bomb) if s.sure]
            self._unexplained &= {s.card for s in new}
            if not (bomb.owed or bomb.deal_unseen or seen.played(bomb)):
                self._unexplained |= {s.card for s in new if not self._was_seen_to_come(s)}

    def findings(self, bomb: Bomb) -> list[Finding]:
        findings = [*self._hints(bomb), *self._arrivals(bomb), *self._turn(bomb), *self._doubts(bomb)]
        if any(isinstance(finding, Question) for finding in findings):
            # What the camera missed may be in order once that is answered.
            missed = {s.card for s in self._seen.all if s.missed}
            return [finding for finding in findings if not (isinstance(finding, Notice) and finding.card in missed)]
        return findings

    def _act(self, bomb: Bomb, s: Sighting, move: m.Move) -> Iterator[Finding]:
        if rule := refusal(bomb, move):
            if not (bomb.halted or bomb.dispute):
                yield from s.say(Notice(rule, s.card, bomb.wire), ASK_S if s.missed else NOTICE_S)
        elif s.age < HELD_S:
            yield Proposal(move, s.piece.landed, s.piece)
        else:
            yield from s.act(move)

    def _ask(self, bomb: Bomb, s: Sighting, about: str, answers: Sequence[m.Move]) -> Iterator[Finding]:
        """The last answer is always the one that plays nothing."""
        legal = tuple(dict.fromkeys(move for move in answers if not refusal(bomb, move)))
        if len(legal) > 1:
            crop = None if s.may_be_code else self._seen.scene.crops.get(s.piece)
            only_for = bomb.setup.expert if about == "which_hint" else None
            doubtful = None if s.sure or s.may_be_code else s.piece
            yield from s.ask(Question(about, legal, s.piece.landed, crop, only_for, about == "was_it_a_wait", doubtful))

    # Kings

    def _new_kings(self, bomb: Bomb) -> list[Sighting]:
        """At the uncut wires, the most urgent first."""
        settled = {king.card for king in bomb.kings} | {dismissed.card for dismissed in bomb.dismissed}
        new = (s for s in self._seen.kings() if s.card not in settled and max(s.place.wires) >= bomb.wire)
        return sorted(new, key=lambda s: (s.place.wire, s.piece.landed))

    def _hints(self, bomb: Bomb) -> Iterator[Finding]:
        for s in self._new_kings(bomb):
            kings = _meanings(s)
            if s.sure and len(kings) == 1 and s.place.zone != "on":
                yield from self._act(bomb, s, kings[0])
            else:
                yield from self._ask(bomb, s, "which_hint", [*kings, m.Dismiss(card=s.card)])
            if self._is_due(bomb, s):
                return

    @staticmethod
    def _is_due(bomb: Bomb, s: Sighting) -> bool:
        """Whether a King that the camera missed or doubts takes this turn, so that all else waits for it."""
        return (s.missed or not s.sure) and not s.hidden and any(not refusal(bomb, king) for king in _meanings(s))

    def _king_may_be_landing(self, bomb: Bomb) -> bool:
        if bomb.hinted or bomb.setup.pi_hints or len(bomb.kings) == len(SUITS):
            return False
        return any(map(self._seen.visibility.is_busy, self._seen.places(KINGS, first=bomb.wire)))

    # New cards

    def _new_in_hands(self, bomb: Bomb) -> list[Sighting]:
        new = (s for s in self._seen.in_hands(bomb) if s.card not in bomb.hands)
        return sorted(new, key=lambda s: s.piece.landed)

    def _was_seen_to_come(self, s: Sighting) -> bool:
        return s.piece.arrived and s.piece.landed > self._dealt_at

    def _is_plain(self, bomb: Bomb, s: Sighting) -> bool:
        return s.sure and s.card not in self._unexplained and not self._seen.is_renamed(s, bomb)

    def _drawn(self, bomb: Bomb) -> list[Sighting]:
        """The cards that have come from the fuse, in the order that they are needed."""
        seen = self._seen
        in_hands = [s for s in self._new_in_hands(bomb) if self._is_plain(bomb, s)]
        # Otherwise a card from nowhere is of the deal, a misreading, or one of the stand-in wires turned over.
        if bomb.deal_unseen or seen.missing(bomb) or bomb.setup.dealer != "expert":
            return in_hands
        return [s for s in seen.played(bomb) if s.sure and s.card not in bomb.hands] + in_hands

    def _arrivals(self, bomb: Bomb) -> Iterator[Finding]:
        """New cards that cost no turn."""
        still_dealing = not (bomb.turns or bomb.kings or self._seen.played(bomb))
        for s in self._drawn(bomb):
            of_the_deal = bomb.deal_unseen and (still_dealing or not self._was_seen_to_come(s))
            if of_the_deal and not _is_ignored(bomb, s):
                yield from self._act(bomb, s, m.Deal(cards=(s.card,)))
            elif bomb.owed:
                yield from self._act(bomb, s, m.Draw(card=s.card))

    def _doubts(self, bomb: Bomb) -> Iterator[Finding]:
        seen = self._seen
        for s in self._new_in_hands(bomb):
            if self._is_plain(bomb, s) or _is_ignored(bomb, s):
                continue
            if s.card in self._unexplained or (s.sure and not bomb.owed):
                yield from self._ask_about_wait(bomb, s)
            else:
                arrivals = [_arrival(bomb, card) for card in _tools(s)]
                yield from self._ask(bomb, s, "which_card", [*arrivals, m.Dismiss(card=s.card, place="hand")])
        for s in seen.all:
            if self._unread.is_open(s) and (s.place.zone, s.place.wire) == ("on", bomb.wire):
                cuts = [_cut(card, bomb.wire) for card in seen.missing(bomb)[:3]]
                cuts += [m.Cut(wire=bomb.wire, tool=suit) for suit in SUITS] if bomb.deal_unseen else []
                yield from self._ask(bomb, s, "which_cut", [*cuts, m.Dismiss(card=JOKER)])  # any name will do

    # Turns

    def _turn(self, bomb: Bomb) -> Iterator[Finding]:
        seen = self._seen
        kings = self._new_kings(bomb)
        if any(self._is_due(bomb, king) for king in kings):
            return
        drawn = [s for s in self._drawn(bomb) if not _is_ignored(bomb, s)]
        # With every card of the hands in its place, a doubtful one at the bomb may be no card at all.
        played = seen.played(bomb)
        cuts = [s for s in played if s.sure or bomb.deal_unseen or seen.missing(bomb)]
        under_way = len(cuts) + len(seen.played_again(bomb))
        if len(drawn) > bomb.owed + under_way:
            yield from self._wait(bomb, drawn, under_way)
            return
        at_wire = [s for s in cuts if bomb.wire in s.place.wires]
        if at_wire:
            yield from self._next_cut(bomb, at_wire, drawn, kings)
        for s in played:
            if bomb.wire not in s.place.wires and s.sure and self._may_be_held(bomb, s):
                yield from self._act(bomb, s, _cut(s.card, s.place.wire))
            elif bomb.wire in s.place.wires and s not in cuts:
                yield from self._ask_about_cut(bomb, s)

    def _next_cut(
        self, bomb: Bomb, at_wire: list[Sighting], drawn: list[Sighting], kings: list[Sighting]
    ) -> Iterator[Finding]:
        # A doubtful card goes first only if it may well be the earlier one.
        s = next((s for s in at_wire if s.sure or (s.missed and _tools(s))), at_wire[0])
        on_wire = [other for other in at_wire if other.place.zone == "on"]
        stranded = [king for king in kings if king.sure and king.missed and king.place.wires == (bomb.wire,)]
        if s in drawn:
            if not bomb.owed:  # only a wait can have brought it
                yield from self._ask_about_wait(bomb, s)
        elif s in on_wire and stranded and drawn and bomb.hinted:  # that King needs a turn of its own before the cut
            answers = m.Wait(drawn=drawn[0].card), m.Dismiss(card=stranded[0].card)
            yield from self._ask(bomb, drawn[0], "was_it_a_wait", answers)
        elif s.missed and s in on_wire and len(on_wire) > 1:  # nothing says which came first
            yield from self._ask_about_cut(bomb, s, [other.card for other in on_wire if other.sure])
        elif not self._is_a_cut(bomb, s):
            yield from self._ask_about_cut(bomb, s)
        elif s.card not in bomb.hands and not bomb.owed:
            yield from self._act(bomb, s, m.Deal(cards=(s.card,)))
        elif s.age >= KING_S or not self._king_may_be_landing(bomb):
            yield from self._act(bomb, s, _cut(s.card, bomb.wire))

    def _may_be_held(self, bomb: Bomb, s: Sighting) -> bool:
        return s.card in bomb.hands or (bomb.deal_unseen and not self._seen.missing(bomb))

    def _is_a_cut(self, bomb: Bomb, s: Sighting) -> bool:
        seen = self._seen
        if not s.sure or len(s.place.wires) > 1 or not self._may_be_held(bomb, s):
            return False
        if s.missed and seen.missing(bomb):  # that card may have been played first, and lie under this one
            return False
        if s.place.zone != "above":
            return s.place.zone == "on"
        # It was a spark too quick to see, unless it lay there all along, or that guess could end the game.
        last_chance = bomb.fuse == 1 or bomb.sparks + 1 == bomb.setup.level.explodes_on
        return (s.piece.arrived or s.card in seen.homes) and not last_chance

    def _ask_about_cut(self, bomb: Bomb, s: Sighting, others: Sequence[str] = ()) -> Iterator[Finding]:
        own = [s.card] if s.sure and s.card in bomb.hands else []
        cards = [*own, *others, *self._seen.missing(bomb)[:3], *_tools(s)]
        cuts = [_cut(card, bomb.wire) for card in cards]
        yield from self._ask(bomb, s, "which_cut", [*cuts, m.Dismiss(card=s.card)])

    def _wait(self, bomb: Bomb, drawn: list[Sighting], cuts: int) -> Iterator[Finding]:
        if bomb.owed:  # those draws come first
            return
        seen = self._seen
        s = drawn[0]
        wait = m.Wait(drawn=s.card)
        evident = all(map(self._was_seen_to_come, drawn)) and self._no_cut_is_unseen(bomb)
        burns_down = bomb.fuse is not None and bomb.fuse <= 1 + cuts
        if not evident or (burns_down and bomb.fuse != 1):
            yield from self._ask_about_wait(bomb, s)
        elif burns_down:
            if seen.settled and not refusal(bomb, wait):
                answers = wait, m.Dismiss(card=s.card, place="hand")
                yield Question("last_wait", answers, s.piece.landed, yes_or_no=True)
        # A hand that has just come over a card may be taking it to the wire.
        elif s.age >= MOMENT_S or not (
            any(map(seen.visibility.is_busy, bomb.hands)) or self._king_may_be_landing(bomb)
        ):
            yield from self._act(bomb, s, wait)

    def _no_cut_is_unseen(self, bomb: Bomb) -> bool:
        """Either all the cards that could have made one show, or the places where it would lie."""
        seen = self._seen
        if bomb.deal_unseen or seen.missing(bomb):
            return False
        if not any(s.hidden and s.card in bomb.hands for s in seen.in_hands(bomb)):
            return True
        last = max((s.place.wire for s in seen.played(bomb) if s.sure), default=0)
        wires = range(bomb.wire, min(max(last + 1, bomb.wire), bomb.setup.level.wires) + 1)
        return all(seen.shows(wire) and seen.visibility.has_seen((wire, SPARKS)) for wire in wires)

    def _ask_about_wait(self, bomb: Bomb, s: Sighting) -> Iterator[Finding]:
        yield from self._ask(bomb, s, "was_it_a_wait", [m.Wait(drawn=s.card), m.Deal(cards=(s.card,))])


def _cut(card: str, wire: int) -> m.Cut:
    return m.Cut(wire=wire, tool=tool_of(card), card=card)


def _meanings(s: Sighting) -> list[m.King]:
    """The hints that a King may be."""
    cards = [s.card] if s.sure else [card for card, _ in s.piece.readings if is_king(card)]
    lays = [s.place.lay] if s.place.lay else LAYS
    return [m.King(suit=suit_of(card), wire=wire, lay=lay) for card in cards for wire in s.place.wires for lay in lays]


def _is_ignored(bomb: Bomb, s: Sighting) -> bool:
    return m.Dismiss(card=s.card, place="hand") in bomb.dismissed


def _arrival(bomb: Bomb, card: str) -> m.Move:
    """What a new card in the open hands would mean."""
    if bomb.owed:
        return m.Draw(card=card)
    return m.Deal(cards=(card,)) if bomb.deal_unseen else m.Wait(drawn=card)


def _tools(s: Sighting) -> list[str]:
    """The tools that a card may be, as far as people may be told."""
    if s.sure or s.card == JOKER:
        return [s.card]
    return [] if s.may_be_code else [card for card, _ in s.piece.readings if is_tool(card)]
