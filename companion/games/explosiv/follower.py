"""Compares the table with the board, and says which moves, questions and notices the difference calls for."""

from collections.abc import Iterator

from companion.follow.timers import Timers
from companion.game import Finding, Notice, Proposal, Question, View
from companion.games.explosiv import moves as m
from companion.games.explosiv.dealing import Dealing
from companion.games.explosiv.moves import DISCARDS
from companion.games.explosiv.rules import broken_rule, legal_plays, sets_off
from companion.games.explosiv.sightings import UNREAD, Sighting, Sightings, in_turn_order, is_value_card
from companion.games.explosiv.state import Board, suit_of
from companion.records import BOTS
from vision.scene import SURE, Scene

ACT_S = 0.09  # a card must be seen twice in the same place
CALL_S = 0.29
ASK_S = 1.5  # people often put a doubtful card right by themselves
GONE_S = 1.5
LOST_S = 4
APART = 0.13  # in card lengths: two cards that lie nearer than this in a line are in one place
IN_TURN = 5  # how much likelier a doubtful card is to be one of the player to move


class Follower:
    def __init__(self) -> None:
        self._seen, self._lasted = Sightings(), Timers()
        self._dealing = Dealing(self._seen, self._lasted)

    def look(self, scene: Scene, board: Board) -> None:
        self._seen.look(scene, board)
        self._lasted.next_scene(scene.t)
        self._dealing.look(board)

    def view(self, board: Board) -> View:
        seen = self._seen
        heads = seen.heads.cards if seen.heads and seen.in_place else ()
        return {
            "found": {"heads": bool(heads), "crowded": seen.crowded, "cleared": seen.cleared},
            "numbered": [head.at for head in heads],
        }

    def findings(self, board: Board) -> list[Finding]:
        seen = self._seen
        seen.note_scoring(board)  # the round may have ended on this very scene
        if board.ending:
            return []
        if not seen.in_place:
            return [Notice("heads_lost")] if self._lasted("lost", board.under_way) > LOST_S else []
        findings = [] if board.under_way else list(self._dealing.findings(board))
        if board.under_way or (board.in_round and seen.cleared):
            findings += [*self._dismissed(board), *self._swaps(board), *self._turns(board), *self._misplaced(board)]
        return findings

    def _dismissed(self, board: Board) -> Iterator[Finding]:
        for dismissed in sorted(board.dismissed, key=lambda dismissed: (dismissed.card, dismissed.line)):
            card, line = dismissed.card, dismissed.line
            s = self._seen.find(card, line)
            moved = any(other.card == card and other.sure for other in self._seen.all)
            belongs = board.places.get(card) == line or board.named == m.Name(card=card, line=line)
            if belongs or self._lasted(dismissed, not s) > (ACT_S if moved else GONE_S):
                yield Proposal(m.Restore(card=card))
            elif s and s.sure and card not in board.places and not self._stands_in(board, s):
                yield Notice("take_back", card, line)

    def _stands_in(self, board: Board, s: Sighting) -> bool:
        """A card of its line is not made out, so this may be that card, misread."""
        return any(line == s.line and not self._seen.find(card, line) for card, line in board.places.items())

    def _swapped(self, board: Board, s: Sighting) -> str | None:
        """The card that lay in this one's place, near the end of its line, until its player thought better of it."""
        seen = self._seen
        if not s.sure or s.line == DISCARDS or s.card in board.places:
            return None
        own = (card for card in board.lines[s.line - 1].cards[-2:] if suit_of(card) == suit_of(s.card))
        gone = (card for card in own if (card, s.line) in seen.depths and not seen.find(card, s.line))
        return next((card for card in gone if abs(seen.depths[card, s.line] - s.depth) < APART), None)

    def _swaps(self, board: Board) -> Iterator[Finding]:
        for s in self._seen.all:
            if (card := self._swapped(board, s)) and self._seen.age(s) > ASK_S:
                yield Notice("swapped", card, s.line, loud=True)

    def _misleads(self, board: Board, line: int) -> bool:
        """Whether a card lies in this line that does not count there. Nobody loses a turn by trusting it."""
        lying = (s for s in self._seen.all if s.line == line and s.sure and not s.hidden)
        return any(board.places.get(s.card) == DISCARDS or self._swapped(board, s) for s in lying)

    def _new(self, board: Board) -> list[Sighting]:
        """Cards at the ends of the lines, and among the discards, that no turn accounts for."""
        dismissed = {(d.card, d.line) for d in board.dismissed}
        new = (s for s in self._seen.all if s.card not in board.places and (s.card, s.line) not in dismissed)
        return [s for s in new if self._beyond_the_last(board, s) > -APART and not self._swapped(board, s)]

    def _beyond_the_last(self, board: Board, s: Sighting) -> float:
        cards = board.lines[s.line - 1].cards if s.line != DISCARDS else ()
        return s.depth - self._seen.depths.get((cards[-1], s.line), 0) if cards else 1

    def _is_plain(self, board: Board, s: Sighting, new: list[Sighting]) -> bool:
        """Not so for a name that is seen twice, or for a new one in the very place of a card that has vanished."""
        twice = any(other.card == s.card and other.line != s.line and other.sure for other in new)
        last = board.lines[s.line - 1].cards[-1:] if s.line != DISCARDS else ()
        replaces = self._beyond_the_last(board, s) < APART and not self._seen.find(last[0], s.line)
        return not twice and not replaces

    def _turns(self, board: Board) -> Iterator[Finding]:
        new = self._new(board)
        clear = [s for s in new if s.sure and is_value_card(s.card, board) and self._is_plain(board, s, new)]
        if order := in_turn_order(board, clear):
            s = order[0]
            # A card that lay out of turn already is no sign that the next player has played.
            stands = len(order) > 1 and order[1].since >= s.since
            if board.player in BOTS and board.named != m.Name(card=s.card, line=s.line) and not stands:
                if board.named and self._seen.age(s) >= CALL_S:
                    yield Notice("not_as_named", s.card, s.line, loud=True)
            elif not stands and broken_rule(board.lines[s.line - 1], s.card) and self._misleads(board, s.line):
                yield Notice("take_back", s.card, s.line, loud=True)
            elif self._seen.age(s) >= ACT_S and not s.hidden:
                yield Proposal(m.Play(card=s.card, line=s.line, stands=stands), s.piece.landed, s.piece)
            return
        for s in new:
            if s not in clear:
                yield from self._doubtful(board, s)
            elif s.line == DISCARDS:
                yield from self._discard(board, s, clear)
            elif self._seen.age(s) >= (ASK_S if self._is_covered_elsewhere(s) else CALL_S):
                yield Notice("out_of_turn" if suit_of(s.card) != board.suit else "take_back", s.card, s.line, loud=True)

    def _is_covered_elsewhere(self, s: Sighting) -> bool:
        """The card of the player to move may be there, under a hand."""
        seen = self._seen
        firsts = seen.heads.first_places() if seen.heads else []
        return any(other.hidden for other in seen.all) or not all(seen.scene.shows(at) for at in firsts)

    def _discard(self, board: Board, s: Sighting, clear: list[Sighting]) -> Iterator[Finding]:
        """Several cards of one colour are somebody's hand."""
        own = [other.card for other in clear if other.line == DISCARDS and suit_of(other.card) == board.suit]
        if set(own) != {s.card} or s.hidden:
            return
        if not legal_plays(board):
            if self._seen.age(s) >= ACT_S:
                yield Proposal(m.Discard(card=s.card), s.piece.landed, s.piece)
        elif self._seen.age(s) >= CALL_S:
            yield Notice("must_play", s.card, loud=True)

    def _doubtful(self, board: Board, s: Sighting) -> Iterator[Finding]:
        age, hand = self._seen.age(s), board.hand(board.suit)
        if s.hidden or (s.line == DISCARDS and legal_plays(board)):
            return
        odds = {card: chance for card, chance in s.piece.readings if card in hand}
        moves = [m.Play(card=c, line=s.line) if s.line != DISCARDS else m.Discard(card=c) for c in odds]
        if not s.sure and moves and age >= ACT_S and self._is_likely(board, s, moves[0]):
            yield Proposal(moves[0], s.piece.landed, s.piece)
        elif moves and age > ASK_S:
            ignore = m.Dismiss(card=s.card if is_value_card(s.card, board) else moves[0].card, line=s.line)
            if ignore not in board.dismissed:
                crop = self._seen.scene.crops.get(s.piece)
                yield Question("which_card", (*moves, ignore), s.piece.landed, crop, piece=None if s.sure else s.piece)
        elif age > ASK_S and s.line != DISCARDS and self._beyond_the_last(board, s) > 2 * APART:
            foreign = s.sure and not is_value_card(s.card, board)
            yield Notice("not_in_play", s.card, s.line) if foreign else Notice("unreadable", place=s.line)

    def _is_likely(self, board: Board, s: Sighting, move: m.Play | m.Discard) -> bool:
        """What is known settles a doubtful card, but never a foul or an explosion."""
        if isinstance(move, m.Play):
            line = board.lines[move.line - 1]
            if broken_rule(line, move.card) or sets_off(board, line) or self._beyond_the_last(board, s) < APART:
                return False
        elsewhere = {other.card for other in self._seen.all if other.sure}
        weights = {
            card: chance * (IN_TURN if suit_of(card) == board.suit else 1)
            for card, chance in s.piece.readings
            if is_value_card(card, board) and card not in elsewhere
        }
        return dict(s.piece.readings)[move.card] > 0.3 and weights.get(move.card, 0) > SURE * sum(weights.values())

    def _misplaced(self, board: Board) -> Iterator[Finding]:
        seen = self._seen
        for s in seen.all:
            place = board.places.get(s.card, s.line)
            astray = place != s.line and s.sure and seen.age(s) > ASK_S and not seen.find(s.card, place)
            if astray and (self._beyond_the_last(board, s) > -APART or not self._stands_in(board, s)):
                yield Notice("card_is_out" if place == DISCARDS else "belongs_in", s.card, place or s.line)
        for number, line in enumerate(board.lines, 1):
            if line.cards and ((last := line.cards[-1]), number) in seen.depths:
                end = seen.depths[last, number] - APART
                gone = not any(s.line == number and s.depth > end and s.card != UNREAD for s in seen.all)
                if self._lasted((last, "gone"), gone) > LOST_S:
                    yield Notice("belongs_in", last, number)
