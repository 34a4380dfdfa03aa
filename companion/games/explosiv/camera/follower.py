"""Compares the table with the board, and says which moves, questions and notices the difference calls for."""

from collections.abc import Iterator

from companion.core.camera import Finding, Follower, Notice, Proposal, Question
from companion.core.records import BOTS, View
from companion.follow.gate import ASK_S, GONE_S, LOST_S, MOMENT_S, UNREAD, Unread
from companion.follow.timers import Timers
from companion.games.explosiv.camera.dealing import Dealing
from companion.games.explosiv.camera.order import in_turn_order
from companion.games.explosiv.camera.sightings import Sighting, Sightings, is_value_card
from companion.games.explosiv.rules import moves as m
from companion.games.explosiv.rules.moves import DISCARDS
from companion.games.explosiv.rules.rulebook import broken_rule, legal_plays, sets_off
from companion.games.explosiv.rules.state import Board, suit_of
from vision.scene import SURE, Scene

APART = 0.13  # in card lengths: two cards that lie nearer than this in a line are in one place
IN_TURN = 5  # how much likelier a doubtful card is to be one of the player to move


class ExplosivFollower(Follower[Board]):
    def __init__(self) -> None:
        self._seen = Sightings()
        self._lasted = Timers()
        self._unread = Unread()
        self._dealing = Dealing(self._seen, self._lasted)

    def look(self, scene: Scene, board: Board) -> None:
        self._seen.look(scene, board)
        self._lasted.next_scene(scene.t)
        self._dealing.look(board)
        self._unread.look(self._seen.all, (board.turns, board.dismissed))

    def view(self, board: Board) -> View:
        seen = self._seen
        heads = seen.heads.cards if seen.heads and seen.in_place else ()
        return {
            "found": {"heads": bool(heads), "crowded": seen.crowded, "cleared": seen.cleared},
            "numbered": [head.at for head in heads],
        }

    def findings(self, board: Board) -> list[Finding]:
        seen = self._seen
        if board.ending or len(board.scorings) != seen.scorings:  # the round may have ended on this very scene
            return []
        if not seen.in_place:
            lost = board.under_way and not seen.scene.troubles  # which are reported themselves
            return [Notice("heads_lost")] if self._lasted("lost", lost) > LOST_S else []
        findings = [] if board.under_way else list(self._dealing.findings(board))
        if seen.settled and (board.under_way or (board.in_round and seen.cleared)):
            findings += [*self._dismissed(board), *self._swaps(board), *self._turns(board), *self._misplaced(board)]
        return findings

    def _dismissed(self, board: Board) -> Iterator[Finding]:
        seen = self._seen
        for dismissed in sorted(board.dismissed, key=lambda dismissed: (dismissed.card, dismissed.line)):
            card = dismissed.card
            line = dismissed.line
            s = seen.find(card, line)
            moved = not s and any(piece.card == card and piece.confidence >= SURE for piece in seen.scene.pieces)
            gone = not s and self._has_left(card, line)
            belongs = board.places.get(card) == line or board.named == m.Name(card=card, line=line)
            if belongs or moved or self._lasted(dismissed, gone) > GONE_S:
                yield Proposal(m.Restore(card=card))
            elif s and s.sure and card not in board.places and not self._stands_in(board, s):
                yield Notice("take_back", card, line)

    def _has_left(self, card: str, line: int) -> bool:
        places = self._seen.places("head") if line == DISCARDS else [("end", line)]
        return self._seen.visibility.has_left(card, *places)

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
            if card := self._swapped(board, s):
                yield from s.say(Notice("swapped", card, s.line, loud=True), ASK_S)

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

    def _is_this_round(self, board: Board) -> bool:
        """While the camera was away, people may have finished the round and begun another."""
        laid = [(card, line) for card, line in board.places.items() if line != DISCARDS]
        return 2 * sum(self._seen.find(card, line) is not None for card, line in laid) >= len(laid)

    def _turns(self, board: Board) -> Iterator[Finding]:
        new = self._new(board)
        if any(s.missed and s.card != UNREAD for s in new) and not self._is_this_round(board):
            yield Notice("heads_lost")
            return
        clear = [s for s in new if s.sure and is_value_card(s.card, board) and self._is_plain(board, s, new)]
        unclear = [s for s in new if s not in clear]
        ready = [s for s in clear if not any(self._came_first(board, other, s) for other in unclear)]
        if order := in_turn_order(board, ready):
            yield from self._play(board, order) if order[0].line != DISCARDS else self._set_aside(board, order)
            return
        for s in unclear:
            # Of the cards that the camera missed in one line, only the first can be this turn's.
            if not any(self._came_first(board, other, s) for other in new):
                yield from self._doubtful(board, s)
        for s in ready:
            if s.line == DISCARDS:
                yield from self._discard(board, s, clear)
            elif not (s.missed and unclear):  # or its turn may come once they are settled
                rule = "out_of_turn" if suit_of(s.card) != board.suit else "take_back"
                after = ASK_S if self._may_hide_a_turn() else MOMENT_S
                yield from s.say(Notice(rule, s.card, s.line, loud=True), after)

    def _came_first(self, board: Board, other: Sighting, s: Sighting) -> bool:
        """Whether, while the camera was away, the other card was played into this one's line before it."""
        before = other.line == s.line != DISCARDS and other.depth < s.depth - APART
        return s.missed and before and self._beyond_the_last(board, other) > APART

    def _may_hide_a_turn(self) -> bool:
        """The card of the player to move may be there, under a hand."""
        seen = self._seen
        return any(s.hidden for s in seen.all) or any(map(seen.visibility.is_busy, seen.places("end")))

    def _play(self, board: Board, order: tuple[Sighting, ...]) -> Iterator[Finding]:
        s, *later = order
        # A card that lay out of turn already is no sign that the next player has played.
        stands = bool(later) and (s.missed or later[0].piece.landed >= s.piece.landed)
        illegal = broken_rule(board.lines[s.line - 1], s.card)
        play = m.Play(card=s.card, line=s.line, stands=stands)
        if board.player in BOTS and board.named != m.Name(card=s.card, line=s.line) and not stands:
            if board.named:
                yield from s.say(Notice("not_as_named", s.card, s.line, loud=True), MOMENT_S)
        elif illegal and not stands and self._misleads(board, s.line):
            yield Notice("take_back", s.card, s.line, loud=True)
        elif illegal and stands and s.missed and self._may_be_last(board, s, later):
            yield from s.ask(Question("does_it_stand", (play, m.Discard(card=s.card, stands=True)), s.piece.landed))
        elif stands:  # the next card may well be what covers it
            yield Proposal(play, s.piece.landed, s.piece)
        else:
            yield from s.act(play)

    @staticmethod
    def _may_be_last(board: Board, s: Sighting, others: list[Sighting]) -> bool:
        """Whether the same turns could have ended with this card. Then it would not be too late to call it."""
        if board.suit_after(len(others)) != suit_of(s.card) or any(other.line == s.line for other in others):
            return False
        return len(in_turn_order(board, others)) == len(others)

    def _set_aside(self, board: Board, order: tuple[Sighting, ...]) -> Iterator[Finding]:
        """A turn that the camera missed, and that left no card in a line."""
        s = order[0]
        if not legal_plays(board):
            yield from s.act(m.Discard(card=s.card))
        else:  # people called a foul themselves, or this is a card of somebody's hand
            answers = m.Discard(card=s.card, stands=True), m.Dismiss(card=s.card, line=DISCARDS)
            yield from s.ask(Question("was_it_set_aside", answers, s.piece.landed))

    def _discard(self, board: Board, s: Sighting, clear: list[Sighting]) -> Iterator[Finding]:
        """Several cards of one colour are somebody's hand."""
        own = [other.card for other in clear if other.line == DISCARDS and suit_of(other.card) == board.suit]
        if s.card not in own or s.hidden:
            return
        if len(set(own)) > 1:
            if s.missed and not legal_plays(board):
                answers = *(m.Discard(card=card) for card in own), m.Dismiss(card=s.card, line=DISCARDS)
                yield from s.ask(Question("was_it_set_aside", answers, s.piece.landed))
        elif legal_plays(board):
            yield from s.say(Notice("must_play", s.card, loud=True), MOMENT_S)
        else:
            yield from s.act(m.Discard(card=s.card))

    def _doubtful(self, board: Board, s: Sighting) -> Iterator[Finding]:
        if s.hidden or (s.line == DISCARDS and legal_plays(board)):
            return
        hand = board.hand(board.suit)
        cards = [card for card, _ in s.piece.readings if card in hand]
        moves = [m.Play(card=card, line=s.line) if s.line != DISCARDS else m.Discard(card=card) for card in cards]
        if not s.sure and moves and self._is_likely(board, s, moves[0]):
            yield from s.act(moves[0])
        elif moves:
            ignore = m.Dismiss(card=s.card if is_value_card(s.card, board) else moves[0].card, line=s.line)
            if ignore not in board.dismissed:
                crop = self._seen.scene.crops.get(s.piece)
                doubtful = None if s.sure else s.piece
                yield from s.ask(Question("which_card", (*moves, ignore), s.piece.landed, crop, piece=doubtful))
        elif s.line != DISCARDS and self._beyond_the_last(board, s) > 2 * APART:
            yield from self._strange(board, s)

    def _strange(self, board: Board, s: Sighting) -> Iterator[Finding]:
        """At the end of a line, and like no card of the player to move."""
        line = board.lines[s.line - 1]
        plays = [m.Play(card=card, line=s.line) for card in board.hand(board.suit) if not broken_rule(line, card)]
        if plays and self._unread.is_open(s):
            yield from s.ask(
                Question("which_card", (*plays, m.Dismiss(card=plays[0].card, line=s.line)), s.piece.landed)
            )
        elif s.sure and not is_value_card(s.card, board):
            yield from s.say(Notice("not_in_play", s.card, s.line), ASK_S)
        else:
            yield from s.say(Notice("unreadable", place=s.line), ASK_S)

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
            astray = place != s.line and s.sure and not s.hidden and s.age > ASK_S and not seen.find(s.card, place)
            if astray and (self._beyond_the_last(board, s) > -APART or not self._stands_in(board, s)):
                yield Notice("card_is_out" if place == DISCARDS else "belongs_in", s.card, place or s.line)
        for number, line in enumerate(board.lines, 1):
            if line.cards and ((last := line.cards[-1]), number) in seen.depths:
                end = seen.depths[last, number] - APART
                stands_in = any(s.line == number and s.depth > end for s in seen.lying)
                if self._lasted((last, "gone"), not stands_in and self._has_left(last, number)) > LOST_S:
                    yield Notice("belongs_in", last, number)
