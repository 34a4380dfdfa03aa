"""Compares the table with the bomb, and says which moves, questions and notices the difference calls for."""

from collections.abc import Iterator, Sequence

from companion.follow.timers import Timers
from companion.game import Finding, Notice, Proposal, Question, View
from companion.games.defuse import moves as m
from companion.games.defuse.row import Place
from companion.games.defuse.rules import LAYS, may_reveal, refusal
from companion.games.defuse.sightings import UNREAD, Sighting, Sightings, is_code_card, is_king, is_tool
from companion.games.defuse.state import Bomb, suit_of, tool_of, unnamed_cut
from vision.scene import JOKER, Scene

ACT_S = 0.09  # a card must be seen twice in the same place
HINT_FIRST_S = 0.29  # a cut waits this long for a King that may be landing with it
TOGETHER_S = 1  # two cards that land within this were played at once
NOTICE_S = 0.75
ASK_S = 1.5  # people often put a doubtful card right by themselves
GONE_S = 1.5
FALSE_KING_S = 8  # the expert's time to take it back
STRAY_S = 10
LAST_REVEAL_S = 10
LOST_S = 4


class Follower:
    def __init__(self) -> None:
        self._seen = Sightings()
        self._had_hands: bool | None = None
        self._dismissed_at: dict[m.Dismiss, Place] = {}
        self._lasted = Timers()

    def look(self, scene: Scene, bomb: Bomb) -> None:
        self._seen.look(scene, bomb)
        self._lasted.next_scene(scene.t)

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
        if not bomb.begun:
            return list(self._flip(bomb))
        if bomb.ending:  # the last wire is still to be checked, and then people tidy up
            last = bomb.verdicts[-1].wire if bomb.verdicts and self._lasted("ending", True) < LAST_REVEAL_S else None
            return [reveal for reveal in self._reveals(bomb) if reveal.move.wire == last]
        if self._lasted("lost", not self._seen.in_place) > LOST_S:
            return [Notice("row_lost")]
        if bomb.dealt is None:
            cards, waited = self._deal(bomb), self._lasted("deal", self._seen.in_place)
            ready = len(cards) >= bomb.setup.dealt or waited > (ASK_S if self._seen.scene.covered else ACT_S)
            return [Proposal(m.Deal(cards=cards))] if ready else []
        tidying = self._tapped_cuts, self._dismissed, self._reveals, self._laid_kings, self._second_cards
        turn = self._hints, self._cuts, self._draws, self._strays
        return [finding for check in (*tidying, *turn) for finding in check(bomb)]

    def _deal(self, bomb: Bomb) -> tuple[str, ...]:
        return tuple(sorted({s.card for s in self._seen.in_hands(bomb) if s.sure}))

    def _played(self, bomb: Bomb) -> list[Sighting]:
        """A card above a wire has sparked already, so it came before one that lies on it."""
        played = (s for s in self._seen.at_bomb(bomb) if m.Dismiss(card=s.card) not in bomb.dismissed)
        return sorted(played, key=lambda s: (s.place.wire, "above" not in s.place.zone, s.piece.landed))

    def _act(self, bomb: Bomb, s: Sighting, move: m.Move, after: float = ACT_S) -> Iterator[Finding]:
        if rule := refusal(bomb, move):
            if self._seen.age(s) > NOTICE_S and not (bomb.halted or bomb.dispute):
                yield Notice(rule, s.card, bomb.wire)
        elif self._seen.age(s) >= after and not s.hidden:
            yield Proposal(move, s.piece.landed, s.piece)

    def _ask(self, bomb: Bomb, s: Sighting, about: str, answers: Sequence[m.Move]) -> Iterator[Finding]:
        """The last answer is always the one that plays nothing."""
        legal = tuple(dict.fromkeys(move for move in answers if not refusal(bomb, move)))
        if self._seen.age(s) > ASK_S and len(legal) > 1:
            crop = None if s.may_be_code else self._seen.scene.crops.get(s.piece)
            only_for = bomb.setup.expert if about == "which_hint" else None
            doubtful = None if s.sure or s.may_be_code else s.piece
            yield Question(about, legal, s.piece.landed, crop, only_for, about == "was_it_a_wait", doubtful)

    def _flip(self, bomb: Bomb) -> Iterator[Finding]:
        """A flip made before the deal mended a guess, which the open hands now replace."""
        has_hands = bool(self._deal(bomb))
        if bomb.flipped and has_hands and self._had_hands is False:
            yield Proposal(m.Flip(flipped=False))
        if self._seen.in_place:
            self._had_hands = has_hands

    def _tapped_cuts(self, bomb: Bomb) -> Iterator[Finding]:
        for s in self._seen.at_bomb(bomb):
            for wire in s.place.wires:
                if s.sure and unnamed_cut(bomb, wire, s.card) is not None:
                    yield Proposal(m.Identify(wire=wire, card=s.card))

    def _dismissed(self, bomb: Bomb) -> Iterator[Finding]:
        seen = self._seen
        self._dismissed_at = {key: place for key, place in self._dismissed_at.items() if key in bomb.dismissed}
        for dismissed in sorted(bomb.dismissed, key=lambda dismissed: dismissed.card):
            in_hand, s = dismissed.place == "hand", seen.find(dismissed.card)
            there = s in (seen.in_hands(bomb) if in_hand else (*seen.at_bomb(bomb), *seen.kings()))
            if s and there and is_king(s.card):  # a King laid at another wire is another hint
                there = self._dismissed_at.setdefault(dismissed, s.place) == s.place
            if self._lasted(dismissed, not there and seen.in_place) > (ACT_S if s else GONE_S):
                yield Proposal(m.Restore(card=dismissed.card))
            elif s and there and s.sure:
                yield Notice("back_on_fuse" if in_hand else "take_back", s.card, s.place.wire)

    def _reveals(self, bomb: Bomb) -> Iterator[Proposal]:
        on_wires = [s for s in self._seen.all if s.place.zone == "on" and s.sure and not s.hidden]
        # A code card at a cut wire is no peek. At an uncut one it counts only with its tool still on it.
        turned_up = set(range(1, bomb.wire)) | {
            s.place.wire for s in on_wires for v in bomb.verdicts if (v.card, v.wire) == (s.card, s.place.wire)
        }
        for s in on_wires:
            if is_code_card(s.card) and len(s.place.wires) == 1 and s.place.wire in turned_up:
                reveal = m.Reveal(wire=s.place.wire, suit=suit_of(s.card))
                if may_reveal(bomb, reveal) and self._seen.age(s) > ACT_S:
                    yield Proposal(reveal)

    def _laid_kings(self, bomb: Bomb) -> Iterator[Finding]:
        for king in bomb.kings:
            s = self._seen.find(king.card)
            there = s in self._seen.kings() and s and king.wire in s.place.wires and s.place.lay in (king.lay, None)
            if king == bomb.false_king:
                gone = not there and (s is not None or self._seen.shows(king.wire, 1))
                if self._lasted((king, "gone"), gone) > NOTICE_S:
                    yield Proposal(m.Withdraw())
                elif self._lasted(king, True) > FALSE_KING_S and s and there and not s.hidden:
                    yield Proposal(m.Expose())
            elif s and s in self._seen.kings() and not there and king.wire >= bomb.wire and self._seen.age(s) > ASK_S:
                yield Notice(f"king_was_{king.lay}", king.card, king.wire)

    def _second_cards(self, bomb: Bomb) -> Iterator[Finding]:
        """When two silent defusers cut at once, only the first card down counts."""
        first = self._seen.find(bomb.verdicts[-1].card) if bomb.verdicts else None
        if first and first.place.zone == "on" and "silent_defusers" in bomb.setup.variants:
            for s in self._played(bomb):
                if s.place.wire == first.place.wire and abs(s.since - first.since) < TOGETHER_S:
                    yield Proposal(m.Dismiss(card=s.card))

    def _strays(self, bomb: Bomb) -> Iterator[Finding]:
        laid = {king.card for king in bomb.kings}
        for s in self._seen.all:
            if not s.sure or self._seen.age(s) < NOTICE_S:
                continue
            if self._is_played_again(bomb, s):
                yield Notice("card_spent", s.card)
            # Said for a while only: it may be a hint from when the camera was away, or the expert's spare.
            astray = s.place.zone == "above" or (s in self._seen.kings() and max(s.place.wires) < bomb.wire)
            if is_king(s.card) and s.card not in laid and astray and self._seen.age(s) < STRAY_S:
                yield Notice("hint_uncut_wire", s.card)

    @staticmethod
    def _is_played_again(bomb: Bomb, s: Sighting) -> bool:
        on_next = (s.place.zone, s.place.wires) == ("on", (bomb.wire,))
        return on_next and any(v.card == s.card and v.wire != bomb.wire for v in bomb.verdicts)

    def _hints(self, bomb: Bomb) -> Iterator[Finding]:
        settled = {king.card for king in bomb.kings} | {dismissed.card for dismissed in bomb.dismissed}
        for s in sorted((s for s in self._seen.kings() if s.card not in settled), key=lambda s: s.piece.landed):
            kings = [
                m.King(suit=suit_of(card), wire=wire, lay=lay)
                for card in ([s.card] if s.sure else [card for card, _ in s.piece.readings if is_king(card)])
                for wire in s.place.wires
                for lay in ([s.place.lay] if s.place.lay else LAYS)
            ]
            if max(s.place.wires) < bomb.wire:
                continue
            if s.sure and len(kings) == 1 and s.place.zone != "on":
                yield from self._act(bomb, s, kings[0])
            else:
                yield from self._ask(bomb, s, "which_hint", [*kings, m.Dismiss(card=s.card)])

    def _cuts(self, bomb: Bomb) -> Iterator[Finding]:
        seen, missing = self._seen, self._seen.missing(bomb)
        # Otherwise a card from nowhere is a misreading, or one of the stand-in wires turned over.
        may_be_new = not missing and (bomb.deal_unseen or (bomb.owed and bomb.setup.dealer == "expert"))
        for s in self._played(bomb):
            between_wires = len(s.place.wires) > 1 and bomb.wire in s.place.wires
            # Above the wire it was a spark too quick to see, unless that is a guess which could end the game.
            last_chance = bomb.fuse == 1 or bomb.sparks + 1 == bomb.setup.level.explodes_on
            squarely = s.place.zone == "on" or (s.place.zone == "above" and not last_chance)
            if s.sure and squarely and not between_wires and (s.card in bomb.hands or may_be_new):
                if s.card not in bomb.hands and not bomb.deal_unseen:
                    yield from self._act(bomb, s, m.Draw(card=s.card))
                clear = all(seen.shows(wire, 1) for wire in range(bomb.wire, bomb.setup.level.wires + 1))
                clear = clear and all(seen.age(king) >= ACT_S for king in seen.kings())
                cut = m.Cut(wire=s.place.wire, tool=tool_of(s.card), card=s.card)
                yield from self._act(bomb, s, cut, ACT_S if clear or bomb.hinted else HINT_FIRST_S)
            elif bomb.wire in s.place.wires:
                cuts = [m.Cut(wire=bomb.wire, tool=tool_of(card), card=card) for card in missing[:3] + _tools(s)]
                yield from self._ask(bomb, s, "which_cut", [*cuts, m.Dismiss(card=s.card)])
        for s in seen.all:
            if (s.card, s.place.zone, s.place.wire) == (UNREAD, "on", bomb.wire) and missing and seen.age(s) > ASK_S:
                yield Notice("unreadable", place=bomb.wire)

    def _draws(self, bomb: Bomb) -> Iterator[Finding]:
        new = (s for s in self._seen.in_hands(bomb) if s.card not in bomb.hands)
        for s in sorted(new, key=lambda s: s.piece.landed):
            ignore = m.Dismiss(card=s.card, place="hand")
            if s.sure and bomb.owed and not self._seen.replaces_a_card(s, bomb):
                yield from self._act(bomb, s, m.Draw(card=s.card))
            elif ignore in bomb.dismissed:
                continue
            elif s.sure and not bomb.owed:
                yield from self._wait(bomb, s)
            else:
                yield from self._ask(bomb, s, "which_card", [*(_arrival(bomb, card) for card in _tools(s)), ignore])

    def _wait(self, bomb: Bomb, s: Sighting) -> Iterator[Finding]:
        """A draw with none owed is a wait, unless it may belong to a cut that is still being laid."""
        wait = m.Wait(drawn=s.card)
        cutting = any(other.card != UNREAD or bomb.wire in other.place.wires for other in self._played(bomb))
        if cutting or any(self._is_played_again(bomb, other) for other in self._seen.all):
            return
        if bomb.deal_unseen and not bomb.turns:  # the fuse was lit while they were still dealing
            yield from self._act(bomb, s, m.Deal(cards=(s.card,)))
        elif self._seen.missing(bomb) or not self._seen.shows(bomb.wire) or bomb.deal_unseen:
            yield from self._ask(bomb, s, "was_it_a_wait", [wait, m.Deal(cards=(s.card,))])
        elif bomb.fuse != 1:
            yield from self._act(bomb, s, wait)
        elif self._seen.age(s) >= ACT_S and not refusal(bomb, wait):
            yield Question("last_wait", (wait, m.Dismiss(card=s.card, place="hand")), s.piece.landed, yes_or_no=True)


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
