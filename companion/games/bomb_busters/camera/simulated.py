"""The stands and the info tokens as the rulebook lays them out, for the simulated table."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from random import Random

from companion.games.bomb_busters.camera.rows import PITCH, place
from companion.games.bomb_busters.rules.state import State
from companion.games.bomb_busters.rules.wires import RED, YELLOW, is_blue, printed
from vision.render.layout import MILLIMETRE, TILE_BACK, TILE_WIDTH, Card
from vision.scene import TOKENS

WIDTH = TILE_WIDTH * MILLIMETRE
NEAR, MIDDLE, FAR = 960 + 995j, 960 + 540j, 960 + 85j
# Clockwise, so that a player's two are side by side.
STANDS = {4: [NEAR + 460, NEAR - 460, FAR - 460, FAR + 460], 5: [NEAR, NEAR - 635, FAR - 460, FAR + 460, NEAR + 635]}
TOKENS_OF_A_VALUE = 2


def _wires(state: State, rng: Random) -> list[str]:
    """Those that are not cut, shuffled."""
    wires = [value for value in state.stock if is_blue(value) for _ in range(state.uncut(value))]
    for colour, shown in (RED, state.kit.reds), (YELLOW, state.kit.yellows):
        numbers = shown or state.setup.numbers[:-1]
        wires += (printed(number, colour) for number in rng.sample(numbers, min(len(numbers), state.uncut(colour))))
    return rng.sample(wires, len(wires))


def _stands(state: State, rng: Random) -> Iterator[Card]:
    owners = state.setup.owners
    wires = iter(_wires(state, rng))
    left = dict(state.left)
    for middle, owner, count in zip(STANDS[len(owners)], owners, state.counts or state.setup.counts, strict=True):
        standing = min(count, left.get(owner, count))
        if left:
            left[owner] -= standing
        step = PITCH * WIDTH * (-1 if middle.imag == FAR.imag else 1)  # from its owner's left
        for n, wire in enumerate(sorted(islice(wires, standing), key=float)):
            at = middle + step * (n - (count - 1) / 2)
            yield Card(f"tile {wire}", at, face_up=False, back=TILE_BACK, is_standing=True)


def _lying(state: State) -> Iterator[Card]:
    """What the camera has seen laid."""
    for piece in state.lying:
        if piece.spot and piece.value:
            is_coloured = piece.kind == "tile" and not is_blue(piece.value)
            value = printed(1, piece.value) if is_coloured else piece.value
            yield Card(f"{piece.kind} {value}", place(piece.spot), back=TILE_BACK)


def lay_out(state: State, rng: Random) -> list[Card]:
    """Tiles that nobody has seen yet are dealt afresh."""
    if state.setup.pi_deals:
        return []
    lying = list(_lying(state))
    signs = tuple(f"token {sign}" for each in state.mechanisms for sign in each.signs())
    tokens = (*signs, f"token {YELLOW}") if signs else TOKENS
    spare = Counter(tokens * (len(TOKENS) * TOKENS_OF_A_VALUE // len(tokens))) - Counter(card.name for card in lying)
    board = {name: MIDDLE + WIDTH * complex(1.25 * (n % 7 - 3), 1.7 * (n // 7 - 0.5)) for n, name in enumerate(tokens)}
    return [*(Card(name, board[name], back=TILE_BACK) for name in spare.elements()), *_stands(state, rng), *lying]
