"""Whether the camera hangs well, and has enough light."""

import math
from statistics import median

from vision.scene import Piece, Scene

NARROWEST_CARD, NARROWEST_TILE = 80, 24  # pixels
SLANTED = 0.6  # of that is enough along the line of sight, since the other way keeps more
STEEPEST = math.tan(math.radians(46))  # 40 degrees, and what measuring may add
DARK, GLARE = 0.35, 0.04


def _in_view(scene: Scene) -> list[Piece]:
    """With the hidden ones, or a passing hand would change the advice."""
    return [*scene.pieces, *(piece for piece in scene.hidden_pieces if scene.frames(piece.at))]


def piece_width(scene: Scene) -> int:
    """In the frame."""
    widths = [piece.width * abs(scene.motion.turn) for piece in _in_view(scene)]
    return round(median(widths)) if widths else 0


def _far_width(scene: Scene) -> float:
    """Of the piece that a tilted camera shows worst, in the camera's own pixels."""
    plumb = scene.plumb
    if not (plumb and plumb.slope):
        return math.inf
    return min((piece.width * plumb.detail(scene.motion(piece.at)) for piece in _in_view(scene)), default=math.inf)


def troubles(scene: Scene, of_tiles: bool) -> list[str]:
    """What blinds the camera comes first."""
    width = piece_width(scene)
    corners = (corner for piece in _in_view(scene) for corner in piece.corners)
    narrowest = NARROWEST_TILE if of_tiles else NARROWEST_CARD
    is_far_too_small = _far_width(scene) < SLANTED * narrowest
    present = {
        "no_cards": not (width or scene.dice or scene.hidden_dice or of_tiles or scene.troubles),
        "too_far": width and width < narrowest and not is_far_too_small,
        "too_steep": bool(scene.plumb and abs(scene.plumb.slope) > STEEPEST),
        "far_too_small": is_far_too_small,
        "too_near": width * 12 > max(scene.size),  # level 4's row and the fuse take twelve widths
        "too_dark": scene.light < DARK and "darkness" not in scene.troubles,
        "glare": scene.glare > GLARE and "glare" not in scene.troubles,
        "cut_off": not all(map(scene.frames, corners)),
    }
    return [*scene.troubles, *(trouble for trouble in present if present[trouble])]
