"""Compares the table with the bomb, and says which moves, questions and notices the difference calls for."""

from collections.abc import Iterator

from companion.core.camera import Finding, Follower, Notice, Proposal, Question
from companion.core.records import View
from companion.follow.gate import ASK_S, GONE_S, LOST_S, NOTICE_S
from companion.follow.timers import Timers
from companion.games.defuse.camera.row import Place
from companion.games.defuse.camera.sightings import KINGS, SPARKS, WIRE, Sighting, Sightings, is_code_card, is_king
from companion.games.defuse.camera.turns import Turns
from companion.games.defuse.rules import moves as m
from companion.games.defuse.rules.rulebook import may_reveal
from companion.games.defuse.rules.state import Bomb, suit_of, unnamed_cut
from vision.scene import Scene

TOGETHER_S = 1  # two cards that land within this were played at once
FALSE_KING_S = 8  # the expert's time to take it back
STRAY_S = 10
LAST_REVEAL_S = 10


class DefuseFollower(Follower[Bomb]):
    def __init__(self) -> None:
        self._seen = Sightings()
        self._turns = Turns(self._seen)
        self._lasted = Timers()
        self._had_hands: bool | None = None
        self._just_dealt = False
        self._dismissed_at: dict[m.Dismiss, Place] = {}  # of Kings

    def look(self, scene: Scene, bomb: Bomb) -> None:
        seen = self._seen
        seen.look(scene, bomb)
        self._turns.look(bomb)
        self._lasted.next_scene(scene.t)
        has_hands = bool(self._deal(bomb))
        self._just_dealt = has_hands and self._had_hands is False
        if seen.in_place:
            self._had_hands = has_hands
        places = {m.Dismiss(card=s.card): s.place for s in seen.kings()} | self._dismissed_at
        self._dismissed_at = {dismissed: place for dismissed, place in places.items() if dismissed in bomb.dismissed}

    def view(self, bomb: Bomb) -> View:
        seen = self._seen
        wires = seen.row.wires if seen.row else ()
        apart = (p for p in seen.scene.pieces if all(abs(p.at - wire.at) > wire.width / 2 for wire in wires))
        found = {
            "wires": seen.in_place,
            "crowded": seen.crowded,
            "hands": len(self._deal(bomb)),
            "fuse": seen.in_place and any(not piece.face_up for piece in apart),
            "underway": any(s.sure for s in (*seen.kings(), *seen.at_bomb(bomb))),
        }
        return {
            "found": None if bomb.begun else found,
            "numbered": [wire.at for wire in wires],
            "public": [s.piece.at for s in seen.in_hands(bomb) if s.sure and not s.may_be_code],
        }

    def findings(self, bomb: Bomb) -> list[Finding]:
        seen = self._seen
        if not bomb.begun:  # a flip made before the deal mended a guess, which the open hands now replace
            return [Proposal(m.Flip(flipped=False))] if bomb.flipped and self._just_dealt else []
        if bomb.ending:  # the last wire is still to be checked, and then people tidy up
            last = bomb.verdicts[-1].wire if bomb.verdicts and self._lasted("ending", True) < LAST_REVEAL_S else None
            return [Proposal(reveal) for reveal in self._turned_up(bomb) if reveal.wire == last]
        lost = not seen.in_place and not seen.scene.troubles  # which are reported themselves
        if self._lasted("lost", lost) > LOST_S:
            return [Notice("row_lost")]
        if bomb.dealt is None:
            return list(self._first_deal(bomb))
        tidying = self._tapped_cuts, self._dismissed, self._reveals, self._laid_kings, self._second_cards
        findings = [finding for check in (*tidying, self._turns.findings, self._strays) for finding in check(bomb)]
        # An open question stays open, since it holds the clock.
        return findings if seen.settled else [finding for finding in findings if isinstance(finding, Question)]

    def _deal(self, bomb: Bomb) -> tuple[str, ...]:
        return tuple(sorted({s.card for s in self._seen.in_hands(bomb) if s.sure}))

    def _first_deal(self, bomb: Bomb) -> Iterator[Proposal]:
        """Cards that stay covered are added when they show."""
        seen = self._seen
        cards = self._deal(bomb)
        # A camera that comes late must see the drawn cards too.
        complete = len(cards) >= bomb.setup.dealt and (seen.settled or not bomb.turns)
        if complete or seen.settled:
            yield Proposal(m.Deal(cards=cards))

    def _tapped_cuts(self, bomb: Bomb) -> Iterator[Finding]:
        for s in self._seen.at_bomb(bomb):
            for wire in s.place.wires:
                if s.sure and unnamed_cut(bomb, wire, s.card) is not None:
                    yield Proposal(m.Identify(wire=wire, card=s.card))

    def _dismissed(self, bomb: Bomb) -> Iterator[Finding]:
        seen = self._seen
        for dismissed in sorted(bomb.dismissed, key=lambda dismissed: dismissed.card):
            s = seen.find(dismissed.card)
            gone = not s and seen.visibility.has_left(dismissed.card, *seen.places(SPARKS, WIRE, KINGS))
            moved = s and not s.hidden and not self._lies_as_dismissed(bomb, s, dismissed)
            if moved or self._lasted(dismissed, gone) > GONE_S:
                yield Proposal(m.Restore(card=dismissed.card))
            elif s and s.sure:
                yield Notice("back_on_fuse" if dismissed.place == "hand" else "take_back", s.card, s.place.wire)

    def _lies_as_dismissed(self, bomb: Bomb, s: Sighting, dismissed: m.Dismiss) -> bool:
        if is_king(s.card):  # a King laid at another wire is another hint
            return s in self._seen.kings() and self._dismissed_at.get(dismissed, s.place) == s.place
        return s in (self._seen.in_hands(bomb) if dismissed.place == "hand" else self._seen.at_bomb(bomb))

    def _reveals(self, bomb: Bomb) -> Iterator[Proposal]:
        return map(Proposal, self._turned_up(bomb))

    def _turned_up(self, bomb: Bomb) -> Iterator[m.Reveal]:
        on_wires = [s for s in self._seen.all if s.place.zone == "on" and s.sure and not s.hidden]
        # A code card at a cut wire is no peek. At an uncut one it counts only with its tool still on it.
        turned_up = set(range(1, bomb.wire)) | {
            s.place.wire for s in on_wires for v in bomb.verdicts if (v.card, v.wire) == (s.card, s.place.wire)
        }
        for s in on_wires:
            if is_code_card(s.card) and len(s.place.wires) == 1 and s.place.wire in turned_up:
                reveal = m.Reveal(wire=s.place.wire, suit=suit_of(s.card))
                if may_reveal(bomb, reveal):
                    yield reveal

    def _laid_kings(self, bomb: Bomb) -> Iterator[Finding]:
        seen = self._seen
        for king in bomb.kings:
            s = seen.find(king.card)
            if king == bomb.false_king:
                yield from self._false_king(king, s)
            elif s and s in seen.kings() and not self._lies_as_laid(king, s) and king.wire >= bomb.wire:
                yield from s.say(Notice(f"king_was_{king.lay}", king.card, king.wire), ASK_S)

    def _lies_as_laid(self, king: m.King, s: Sighting) -> bool:
        return s in self._seen.kings() and king.wire in s.place.wires and s.place.lay in (king.lay, None)

    def _false_king(self, king: m.King, s: Sighting | None) -> Iterator[Proposal]:
        gone = not self._lies_as_laid(king, s) if s else self._seen.visibility.has_left(king.card, (king.wire, KINGS))
        overdue = self._lasted(king, True) > FALSE_KING_S
        if self._lasted((king, "gone"), gone) > NOTICE_S:
            yield Proposal(m.Withdraw())
        elif overdue and s and not gone and not s.hidden:
            yield Proposal(m.Expose())

    def _second_cards(self, bomb: Bomb) -> Iterator[Finding]:
        """When two silent defusers cut at once, only the first card down counts."""
        first = self._seen.find(bomb.verdicts[-1].card) if bomb.verdicts else None
        if first and first.place.zone == "on" and not first.missed and "silent_defusers" in bomb.setup.variants:
            for s in self._seen.played(bomb):
                if s.place.wire == first.place.wire and abs(s.piece.landed - first.piece.landed) < TOGETHER_S:
                    yield Proposal(m.Dismiss(card=s.card))

    def _strays(self, bomb: Bomb) -> Iterator[Finding]:
        seen = self._seen
        for s in seen.played_again(bomb):
            if s.sure:
                yield from s.say(Notice("card_spent", s.card))
        laid = {king.card for king in bomb.kings}
        spare = (s for s in seen.all if s.sure and is_king(s.card) and s.card not in laid)
        for s in spare:
            astray = s.place.zone == "above" or (s in seen.kings() and max(s.place.wires) < bomb.wire)
            # Said for a while only: it may be the expert's spare, or a hint that lay covered until its wire was cut.
            if astray and s.age < STRAY_S:
                yield from s.say(Notice("hint_uncut_wire", s.card))
