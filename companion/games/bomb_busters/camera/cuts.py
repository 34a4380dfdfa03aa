"""What newly laid tiles mean: a dual cut, a solo cut, or reds."""

import math
from collections.abc import Iterator
from itertools import permutations, product

from companion.core.camera import Finding, Notice, Proposal, Question
from companion.games.bomb_busters.camera.rows import CLEARLY, FAR, Rows
from companion.games.bomb_busters.camera.sightings import BEYOND_DOUBT, Sighting, dismissal
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules import rulebook
from companion.games.bomb_busters.rules.state import State
from companion.games.bomb_busters.rules.wires import RED
from vision.scene import SURE, Scene

AGREEING = 0.8  # a doubtful tile is believed from here, if a sure one has its value
DOUBT_S, PATIENCE_S = 2, 6  # before a doubt is settled, and before a fault is called out


def _ways(state: State, rows: Rows, tiles: list[Sighting]) -> list[tuple[float, m.Move | None]]:
    """What the first two may mean, with its misfit, the best first. None stands for a cut out of turn."""
    value = tiles[0].value
    active = state.active
    ways = dict[m.Move | None, float]()
    alone = m.SoloCut(value=value, spots=tuple(seen.spot for seen in tiles[: state.uncut(value)]))
    for own, other in permutations(tiles[:2]):
        for (misfit, first), (more, second) in product(rows.owners(own.lying()), rows.owners(other.lying())):
            if second == active != first:  # the other order of the two tiles covers that
                continue
            dual = m.DualCut(value=value, mate=second, spots=(own.spot, other.spot))
            way = None if first != active else alone if second == active else dual
            ways[way] = min(ways.get(way, math.inf), misfit + more)
    return sorted(((misfit, way) for way, misfit in ways.items()), key=lambda way: way[0])


def cut(state: State, rows: Rows, tiles: list[Sighting], t: float) -> Iterator[Finding]:
    """Of two or more tiles with one value."""
    value = tiles[0].value
    landed = tiles[-1].landed
    ways = _ways(state, rows, tiles)
    likely = [way for misfit, way in ways if misfit < ways[0][0] + CLEARLY]
    legal = [way for way in likely if way and not rulebook.refusal(state, way)]
    waited = t - landed > DOUBT_S
    # Three at one stand can only be four, of which a hand covers one.
    is_all = len(tiles) >= state.uncut(value) or (
        waited and sum(state.active in rows.likely_owners(seen.lying()) for seen in tiles) > 2
    )
    whole = [move for move in legal if is_all or not isinstance(move, m.SoloCut)]
    weaker, clearer = sorted(seen.confidence for seen in tiles[:2])
    sure = clearer >= SURE and weaker >= AGREEING and ways[0][0] < 2 * FAR
    if len(whole) == 1 and sure and (waited or whole[0] == likely[0]):
        yield Proposal(whole[0], landed)
    elif whole and waited:
        answers: dict[int | None, m.Move] = {}
        for move in whole:
            answers.setdefault(move.mate if isinstance(move, m.DualCut) else None, move)
        yield Question("cut", (*answers.values(), dismissal(tiles[:2])), landed, yes_or_no=len(answers) == 1)
    elif not whole and t - landed > PATIENCE_S:
        rule = "solo_takes_all" if legal else rulebook.refusal(state, likely[0]) if likely[0] else "cut_out_of_turn"
        yield Notice(str(rule), value, loud=True)


def reds(state: State, rows: Rows, tiles: list[Sighting], scene: Scene) -> Iterator[Finding]:
    # A red stand or sleeve can look a little like one, and between two fingers it can look much like one.
    tiles = [seen for seen in tiles if seen.confidence >= (SURE if scene.shows(seen.at, seen.width) else BEYOND_DOUBT)]
    own = [seen for seen in tiles if state.active in rows.likely_owners(seen.lying())]
    if len(own) == state.left[state.active]:
        yield Proposal(m.RevealReds(spots=tuple(seen.spot for seen in own)), own[-1].landed)
    for seen in (seen for seen in tiles if not seen.is_dismissed(state) and rows.likely_owners(seen.lying())):
        # It may be the first of several that are being revealed. And no bomb goes off on the camera's word.
        if scene.t - seen.landed > DOUBT_S and not (seen in own and state.left[state.active] <= state.uncut(RED)):
            yield Question("red", (m.HitRed(spots=(seen.spot,)), dismissal([seen])), seen.landed, yes_or_no=True)
