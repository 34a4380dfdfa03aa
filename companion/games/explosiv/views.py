"""What everyone may see. Every field is listed here on purpose; the Pi's pile is not among them."""

from collections.abc import Sequence
from dataclasses import replace

from companion.core.records import BOTS, View
from companion.core.views import Result, Views
from companion.games.explosiv.bots import coach
from companion.games.explosiv.panel import panel, sound
from companion.games.explosiv.rules import moves as m
from companion.games.explosiv.rules import rulebook
from companion.games.explosiv.rules.contract import status
from companion.games.explosiv.rules.moves import Step
from companion.games.explosiv.rules.state import Board, Line, suit_of

LOGGED = 8  # turns. Each has a sheet of corrections, which every page must draw


def _line(number: int, line: Line, counted: bool) -> View:
    return {
        "number": number,
        "plus": line.plus,
        "points": line.points,
        "exploded": line.exploded,
        "cards": list(line.cards),
        "totals": sorted(line.totals.items(), key=lambda total: (total[0] != line.leader, -total[1])) * counted,
        "leader": line.leader if counted else None,
    }


def _log(board: Board, steps: Sequence[Step]) -> list[View]:
    """This round's last turns or, until its first one, the one before. Each lists the cards that it could have been."""
    turns = [(step.id, turn) for step in steps if isinstance(turn := step.events[0], m.Turn)]
    bots = [suit for player, suit in zip(board.setup.players, board.setup.suits, strict=True) if player in BOTS]
    return [
        {"step": step, "hand": board.hand(suit_of(turn.card)) if board.turns else [], **turn.model_dump()}
        | {"by_bot": suit_of(turn.card) in bots}
        for step, turn in turns[-min(len(board.turns) or 1, LOGGED) :]
    ]


def _standings(board: Board) -> list[View]:
    setup = board.setup
    scores = board.scores()
    games = [board.scores(slice(first, first + setup.rounds)) for first in range(0, board.round, setup.rounds)]
    last = board.scores(slice(-1, None))
    return [
        {
            "player": player,
            "suit": suit,
            "score": scores[suit],
            "last_round": last[suit],
            "games": [game[suit] for game in games],
        }
        for player, suit in zip(setup.players, setup.suits, strict=True)
    ]


def _choices(board: Board) -> list[View]:
    """Each card of the player to move, with the rule that it would break in each line."""
    hand = board.hand(board.suit) if board.in_round else []
    return [{"card": card, "breaks": [rulebook.broken_rule(line, card) for line in board.lines]} for card in hand]


def public(board: Board, steps: Sequence[Step]) -> View:
    setup = board.setup
    game, round_ = divmod(max(0, board.round - 1), setup.rounds)
    abandoned = next((step.id for step in steps if isinstance(step.move, m.Abandon)), None)
    return {
        "deck": setup.deck,
        "pi_deals": setup.pi_deals,
        "longest_line": setup.longest_line,
        "explodes_on": setup.explodes_on,
        "first": setup.first,
        "line_count": setup.lines,
        "game": game + 1,
        "games": setup.games,
        "round": round_ + 1,
        "rounds": setup.rounds,
        "dealt": board.round,
        "deal_step": next((step.id for step in reversed(steps) if isinstance(step.move, m.Deal)), None),
        "abandon_step": abandoned,
        "in_round": board.in_round,
        "turns": len(board.turns),
        "suit": board.suit,
        "bots_turn": board.in_round and board.player in BOTS,
        "named": board.named.laid.model_dump() if board.named and board.in_round else None,
        "choices": _choices(board),
        "must_discard": board.in_round and not rulebook.legal_plays(board),
        "lines": [_line(n, line, not (board.hidden and board.in_round)) for n, line in enumerate(board.lines, 1)],
        "scored_lines": [_line(n, line, True) for n, line in enumerate(board.scored_lines, 1)],
        "discards": [card for card, place in board.places.items() if place == m.DISCARDS],
        "hidden": board.hidden,
        "standings": _standings(board),
        "ending": board.ending.model_dump() if board.ending else None,
        "marked": board.marked,
        "log": [] if abandoned else _log(board, steps),
    }


class ExplosivViews(Views[Board, m.Move, m.Event]):
    panel = staticmethod(panel)
    sound = staticmethod(sound)

    def view(self, state: Board, steps: Sequence[Step], player: int | None) -> View:
        lesson = coach.lesson(state) if state.setup.first and state.in_round else None
        return public(state, steps) | {"lesson": lesson}

    def result(self, state: Board, steps: Sequence[Step]) -> Result:
        setup = state.setup
        winners = status(state).winners
        scores = dict(zip(setup.players, state.scores().values(), strict=True))
        holds_records = setup.games == 1 and not setup.first and {*winners} - BOTS.keys()
        return Result(
            level="first" if setup.first else f"{len(setup.players)} players",
            outcome=state.ending.outcome if state.ending else "abandoned",
            players=setup.players,
            winners=winners,
            details={"games": setup.games},
            merit=max(scores.values()) if holds_records else None,
            marked=state.marked,
            assisted=setup.first,
            scores=scores,
        )

    def is_replayed(self, move: m.Move) -> bool:
        return isinstance(move, m.Deal | m.Play | m.Discard)

    def replayed(self, state: Board, steps: Sequence[Step]) -> View:
        return public(replace(state, hidden=False), steps)
