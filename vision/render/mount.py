"""How a camera on a thin arm moves: a shift as a share of the picture's long side, and a turn in degrees."""

import cmath
import math

from vision.render.whims import Whim

Sway = tuple[complex, float]
PIXEL = 1 / 1920


def tremble(whim: Whim, t: float) -> Sway:
    reach = whim.between("reach", 2, 3.5) * PIXEL
    shift = whim.roam("quick", t, 5.3) + whim.roam("slow", t, 0.9) / 2
    return reach * shift, 0.07 * whim.wave("turn", t, 3.1)


def knock(whim: Whim, t: float) -> Sway:
    """The arm rings at its own pitch, and comes to rest a little off."""
    shift, degrees = 0j, 0.0
    pitch = whim.between("pitch", 3.5, 7.5)
    for event, since in whim.events(t, every=9)[-1:]:
        ring = math.exp(-since / 0.4) * math.sin(math.tau * pitch * since)
        shift += cmath.rect(event.between("force", 10, 26) * PIXEL, event.between("way", 0, math.tau)) * ring
        degrees += event.between("twist", -0.5, 0.5) * ring
    for event, since in whim.events(t, every=9):
        shift += cmath.rect(3 * PIXEL, event.between("slip", 0, math.tau)) * min(1, since / 0.2)
    return shift, degrees


def drift(whim: Whim, t: float) -> Sway:
    shift = whim.roam("sag", t, 0.02) - whim.roam("sag", 0, 0.02)
    degrees = whim.wave("twist", t, 0.015) - whim.wave("twist", 0, 0.015)
    return 28 * PIXEL * shift, 0.7 * degrees
