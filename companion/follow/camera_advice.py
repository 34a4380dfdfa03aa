"""Whether the camera hangs well, and has enough light."""

from statistics import median

from vision.scene import Piece, Scene

NARROWEST_CARD, NARROWEST_TILE = 80, 24  # pixels
DARK, GLARE = 0.35, 0.04


def _in_view(scene: Scene) -> list[Piece]:
    """With the hidden ones, or a passing hand would change the advice."""
    return [*scene.pieces, *(piece for piece in scene.hidden_pieces if scene.frames(piece.at))]


def piece_width(scene: Scene) -> int:
    """In the frame."""
    widths = [piece.width * abs(scene.motion.turn) for piece in _in_view(scene)]
    return round(median(widths)) if widths else 0


def troubles(scene: Scene, of_tiles: bool) -> list[str]:
    """What blinds the camera comes first."""
    width = piece_width(scene)
    corners = (corner for piece in _in_view(scene) for corner in piece.corners)
    present = {
        "no_cards": not (width or scene.dice or scene.hidden_dice or of_tiles or scene.troubles),
        "too_far": width and width < (NARROWEST_TILE if of_tiles else NARROWEST_CARD),
        "too_near": width * 12 > max(scene.size),  # level 4's row and the fuse take twelve widths
        "too_dark": scene.light < DARK and "darkness" not in scene.troubles,
        "glare": scene.glare > GLARE and "glare" not in scene.troubles,
        "cut_off": not all(map(scene.frames, corners)),
    }
    return [*scene.troubles, *(trouble for trouble in present if present[trouble])]
