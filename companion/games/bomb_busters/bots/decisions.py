"""A bot's answers to the mechanisms' questions."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import combinations, pairwise
from math import comb, prod

from companion.games.bomb_busters.bots.odds import Odds
from companion.games.bomb_busters.bots.seat import Seat
from companion.games.bomb_busters.bots.tactics import distance
from companion.games.bomb_busters.rules import bunker_map, constraint_cards, limits
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.mechanisms import robot_line
from companion.games.bomb_busters.rules.stands import Place
from companion.games.bomb_busters.rules.state import State
from companion.games.bomb_busters.rules.wires import RED, is_blue

MOST_SUMS = 3  # of the odds, so that no move takes long


def most_telling(state: State, places: Sequence[Place]) -> Place:
    """Of one's own wires, that which leaves teammates the least to guess once it shows."""

    def guesses(shown: Place | None, stand: int) -> int:
        tiles = [(at, tile) for at, tile in enumerate(state.stands[stand]) if not tile.marking]
        known = [(n, int(float(t.wire))) for n, (at, t) in enumerate(tiles) if t.cut or t.token or (stand, at) == shown]
        ends = pairwise([(-1, 1), *known, (len(tiles), state.setup.mission.blue)])
        return prod(comb(after - before - 1 + high - low, high - low) for (before, low), (after, high) in ends)

    def left_to_guess(place: Place) -> float:
        return 0 if state.tile(place).marking else guesses(place, place[0]) / guesses(None, place[0])

    return min(places, key=left_to_guess)


class Decider:
    """Each method rates one kind of choice. The highest is taken."""

    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self._state = seat.state

    @cached_property
    def _odds(self) -> Odds:
        return Odds(self._seat.clues, MOST_SUMS)

    def _holds(self, player: int | None, *values: object) -> float:
        return self._odds.of_any(list(map(str, values)), self._state.hand(player or self._seat.player))

    @property
    def _next(self) -> int:
        return (*self._state.mates(self._state.active), self._state.active)[0]

    def _could_cut(self, player: int, value: str) -> float:
        """As far as this seat can tell. Of a teammate, it knows only whether a token would help."""
        state = self._state
        theirs = [place for mate in state.mates(player) for place in state.hand(mate)]
        if player == self._seat.player:
            best = max((self._odds.wires[place].get(value, 0) for place in theirs), default=0)
            return self._holds(player, value) * (1 if limits.solo_wires(state, player, value) else best)
        is_shown = any(state.tile(place).token and value in self._odds.wires[place] for place in theirs)
        return self._holds(player, value) * (0.99 if is_shown else 0.75)

    def _own(self, act: m.Act) -> float:
        return act.own == most_telling(self._state, [other.own for other in self._seat.acts if other.own])

    def _false_value(self, act: m.Act) -> float:
        """A neighbour's value tells most."""
        wire = float(self._state.tile(act.own or (0, 0)).wire)
        return -abs(int(act.value) - wire) if act.value and is_blue(act.value) else 0

    def _end(self, act: m.Act) -> float:
        return sum(self._could_cut(player, str(act.number)) for player in self._state.with_wires)

    def _pick(self, act: m.Act) -> float:
        state = self._state
        if act.letter:
            values = [state.tile(place).value for place in state.seen_hand(act.player)]
            return sum(constraint_cards.allows(act.letter, value) for value in values)
        mate = act.mate or act.player
        return self._could_cut(mate, str(state.board.numbers[0])) - 10 * prod(
            self._odds.wires[place].get(RED, 0) for place in state.hand(mate)
        )

    def _trap(self, act: m.Act) -> float:
        return -self._could_cut(self._state.active, str(act.number))

    def _oxygen(self, act: m.Act) -> float:
        """It goes to the first teammate who is short of it, and not to one who is about to leave with it."""
        state = self._state
        mate = act.mate or act.player
        has = state.board.oxygen[mate]
        gets = act.number or 0

        def can_pay(amount: int) -> float:
            values = range(1, amount + 1)
            share = sum(self._holds(mate, value) for value in values) / state.left[mate]
            return self._holds(mate, *values) + 0.3 * share

        helps = (can_pay(has + gets) - can_pay(has)) * 0.7 ** state.mates(act.player).index(mate)
        return helps + 0.02 * (mate == self._next) - 0.3 * (state.left[mate] <= 1)

    def _give(self, act: m.Act) -> float:
        if act.by != "number_permit":
            return self._oxygen(act) if act.by == "oxygen" else 0
        state = self._state
        mate = act.mate or act.player
        cards = [card for card in state.board.owned[mate] if card in state.unfinished]
        helps = self._holds(mate, *cards, act.number) - self._holds(mate, *cards)
        has_room = state.left[mate] - 2 * len(cards)
        return (
            helps * (2 if mate == self._next else 1)
            + 0.3 * self._holds(mate, act.number)
            + 0.03 * has_room
            - 0.2 * self._holds(None, act.number)
        )

    def _sum(self, act: m.Act) -> float:
        state = self._state
        left = [number for number in state.board.numbers if number not in (*state.board.down, act.number, act.other)]
        made = Counter(value for low, high in combinations(left, 2) for value in (high + low, high - low))
        return sum(made[number] ** 0.3 for number in state.unfinished)

    def _face(self, act: m.Act) -> float:
        ahead = robot_line.ahead(self._state.board, 1 if act.way == "east" else -1)
        return sum(self._could_cut(self._next, str(number)) ** 2 for number in ahead)

    def _move(self, act: m.Act) -> float:
        board = self._state.board
        to = bunker_map.step(board.pawn or bunker_map.START, str(act.way), board.task)
        return -distance(to or bunker_map.START, board.task)

    def _token(self, act: m.Act) -> float:
        return self._holds(act.mate, act.value)

    def rating(self, act: m.Act) -> float:
        ratings: dict[str, Callable[[m.Act], float]] = {
            "value": self._false_value,
            "end": self._end,
            "pick": self._pick,
            "trap": self._trap,
            "give": self._give,
            "sum": self._sum,
            "face": self._face,
            "move": self._move,
            "gift": self._token,
            "draft": self._token,
        }
        return ratings.get(act.about, self._own if act.own else lambda _: 0)(act)


def answer(seat: Seat) -> m.Act | None:
    """A bot volunteers only for a value that it holds, or to reveal its reds."""
    held = seat.state.held(seat.player)
    if seat.acts[0].by == "called_number" and seat.acts[0].about == "claim":
        return seat.acts[0] if held == {RED} or str(seat.state.board.numbers[0]) in held else None
    return max(seat.acts, key=Decider(seat).rating) if seat.acts[1:] else seat.acts[0]
