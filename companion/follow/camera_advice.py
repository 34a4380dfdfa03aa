"""Whether the camera hangs well, and has enough light."""

from statistics import median

from vision.scene import Scene

NARROWEST_CARD, NARROWEST_TILE = 80, 24  # pixels
DARK, GLARE = 0.35, 0.04


def piece_width(scene: Scene) -> int:
    return round(median(piece.width for piece in scene.pieces)) if scene.pieces else 0


def troubles(scene: Scene, of_tiles: bool) -> list[str]:
    width, corners = piece_width(scene), (corner for piece in scene.pieces for corner in piece.corners)
    present = {
        "no_cards": not (width or scene.dice or of_tiles),
        "too_far": width and width < (NARROWEST_TILE if of_tiles else NARROWEST_CARD),
        "too_near": width * 12 > max(scene.size),  # level 4's row and the fuse take twelve widths
        "too_dark": scene.light < DARK,
        "glare": scene.glare > GLARE,
        "cut_off": any(not (0 <= c.real <= scene.size[0] and 0 <= c.imag <= scene.size[1]) for c in corners),
    }
    return [trouble for trouble in present if present[trouble]]
