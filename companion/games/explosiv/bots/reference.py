"""The player that strength is measured against. It is frozen: a change makes the published figures meaningless."""

from dataclasses import replace
from random import Random

from companion.games.explosiv.rules import moves as m
from companion.games.explosiv.rules.rulebook import legal_plays, sets_off
from companion.games.explosiv.rules.state import Board


def _margin(board: Board, play: m.Play) -> int:
    """Over the best rival, if the round were scored straight after that card."""
    lines = list(board.lines)
    line = board.lines[play.line - 1]
    lines[play.line - 1] = replace(
        line, cards=(*line.cards, play.card), exploded=line.exploded or sets_off(board, line)
    )
    if board.setup.longest_line:
        longest = max(len(line.cards) for line in lines)
        lines = [replace(line, exploded=len(line.cards) == longest) for line in lines]
    takes = [(line.leader, line.points) for line in lines]
    scores = {suit: sum(points for leader, points in takes if leader == suit) for suit in board.setup.suits}
    return scores.pop(board.suit) - max(scores.values())


def greedy(board: Board, rng: Random) -> m.Play | m.Discard:
    """Ties are broken at random. It sets aside its lowest card."""
    margins = {play: _margin(board, play) for play in legal_plays(board)}
    best = [play for play, margin in margins.items() if margin == max(margins.values())]
    return rng.choice(best) if best else m.Discard(card=board.hand(board.suit)[0])
