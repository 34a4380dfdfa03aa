"""The rules of Explosiv: a board and a move in, events or a refusal out."""

from collections import Counter
from functools import reduce

from companion.core.records import BOTS
from companion.games.explosiv.rules import moves as m
from companion.games.explosiv.rules.state import Board, Line, evolve, suit_of, value_of
from errors import require

MAY_REPEAT = 8  # the one value that may


def broken_rule(line: Line, card: str) -> m.Rule | None:
    if line.cards and suit_of(line.cards[-1]) == suit_of(card):
        return "same_colour"
    if value_of(card) != MAY_REPEAT and value_of(card) in map(value_of, line.cards):
        return "same_number"
    return None


def legal_plays(board: Board) -> list[m.Play]:
    lines = enumerate(board.lines, 1)
    hand = board.hand(board.suit)
    return [m.Play(card=card, line=number) for number, line in lines for card in hand if not broken_rule(line, card)]


def sets_off(board: Board, line: Line) -> bool:
    """Whether one more card makes this line explode."""
    return not board.setup.longest_line and len(line.cards) + 1 == board.setup.explodes_on


def _deal(board: Board, deal: m.Deal) -> list[m.Event]:
    setup = board.setup
    require(not board.in_round or (deal.explosives and not board.turns), "stale")
    game, earlier = divmod(board.round, setup.rounds)
    explosives = deal.explosives or (board.piles[game][earlier * setup.lines :][: setup.lines] if board.piles else ())
    require(len(explosives) == setup.lines, "an_explosive_a_line")
    require(deal.stands or Counter(deal.explosives) <= board.pile, "not_in_the_pile")
    return [(m.Redeal if board.in_round else m.Deal)(explosives=explosives)]


def _scoring(board: Board) -> list[m.Event]:
    setup = board.setup
    longest = max(len(line.cards) for line in board.lines)
    lines = enumerate(board.lines if setup.longest_line else (), 1)
    events: list[m.Event] = [m.Explosion(line=number) for number, line in lines if len(line.cards) == longest]
    board = reduce(evolve, events, board)
    events.append(m.Scoring(takes=tuple(m.Take(suit=line.leader, points=line.points) for line in board.lines)))
    if board.round == setup.rounds * setup.games:
        scores = evolve(board, events[-1]).scores()
        winners = tuple(suit for suit, score in scores.items() if score == max(scores.values()))
        events.append(m.Ending(outcome="finished", winners=winners))
    return events


def _play(board: Board, play: m.Play) -> list[m.Event]:
    require(1 <= play.line <= len(board.lines), "not_understood")
    line = board.lines[play.line - 1]
    if not play.stands and (rule := broken_rule(line, play.card)):
        return [m.Foul(turn=board.turn, card=play.card, line=play.line, rule=rule)]
    laid = m.Laid(turn=board.turn, card=play.card, line=play.line)
    return [laid, m.Explosion(line=play.line)] if sets_off(board, line) else [laid]


def _turn(board: Board, move: m.Play | m.Discard) -> list[m.Event]:
    require(board.in_round, "deal_first")
    require(suit_of(move.card) == board.suit, "out_of_turn")
    require(move.card in board.hand(board.suit), "card_spent")
    # A slip of the hand that lays for a bot must not cost the bot its turn.
    require(board.player not in BOTS or move.stands or (board.named and move == board.named.laid), "lay_what_it_names")
    if isinstance(move, m.Play):
        events = _play(board, move)
    else:
        require(move.stands or not legal_plays(board), "must_play")
        events = [m.SetAside(turn=board.turn, card=move.card)]
    board = reduce(evolve, events, board)
    return events + _scoring(board) if len(board.turns) == board.setup.turns else events


def decide(board: Board, move: m.Move) -> list[m.Event]:
    require(not board.ending or isinstance(move, m.Dismiss | m.Mark), "game_over")
    match move:
        case m.Deal():
            return _deal(board, move)
        case m.Play() | m.Discard():
            return _turn(board, move)
        case m.Name():
            require(board.in_round and board.player in BOTS and not board.named, "stale")
            require(move.card in board.hand(board.suit), "stale")
            require(move.laid in plays if (plays := legal_plays(board)) else move.line == m.DISCARDS, "stale")
        case m.Abandon():
            return [m.Ending(outcome="abandoned")]
    return [move]


def restated(board: Board, move: m.Move, first: m.Event) -> m.Move:
    """What was laid stays laid, even if a correction makes it illegal. A turn never moves up to fill a gap."""
    if isinstance(first, m.Turn):
        require(first.turn == board.turn, "stale")
    return move.model_copy(update={"stands": True}) if isinstance(first, m.Laid | m.SetAside | m.Deal) else move


def amends(before: Board, after: Board) -> list[m.Move]:
    """What was taken back still lies on the table."""
    if before.round > after.round:
        return []

    def lying(board: Board) -> set[tuple[str, int]]:
        return {(turn.card, m.DISCARDS if isinstance(turn, m.SetAside) else turn.line) for turn in board.turns}

    return [m.Dismiss(card=card, line=line) for card, line in sorted(lying(before) - lying(after))]
