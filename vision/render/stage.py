"""Lays cut-out pictures on a table, with their shadows."""

import cv2
import numpy as np

from vision.pixels import scaled
from vision.scene import Array


def placing(anchor: tuple[float, float], to: tuple[float, float], degrees: float, scale: float) -> Array:
    """The affine map that puts a picture's `anchor` at `to`, turned clockwise."""
    matrix: Array = cv2.getRotationMatrix2D(anchor, -degrees, scale)
    matrix[:, 2] += np.subtract(to, anchor)
    return matrix


def centre_of(sprite: Array) -> tuple[float, float]:
    return sprite.shape[1] / 2, sprite.shape[0] / 2


def moved(points: Array, matrix: Array) -> Array:
    result: Array = points @ matrix[:, :2].T + matrix[:, 2]
    return result


def lay(table: Array, sprite: Array, matrix: Array, lift: float = 1, shadow: float = 0.35) -> tuple[Array, Array]:
    """Draws a BGRA sprite `lift` pixels above the table. Returns the rows and columns it hides."""
    height, width = sprite.shape[:2]
    corners = moved(np.array([(0, 0), (width, 0), (0, height), (width, height)]), matrix)
    blur = 2 * round(lift) + 1
    left, top = np.maximum(corners.min(0) - 2 * blur, 0).astype(int)
    right, bottom = np.minimum(corners.max(0) + 2 * blur, table.shape[1::-1]).astype(int)
    if right <= left or bottom <= top:
        return np.zeros(0, int), np.zeros(0, int)
    local = matrix - [[0, 0, left], [0, 0, top]]
    scale = np.sqrt(abs(np.linalg.det(matrix[:, :2])))
    if scale < 0.8:
        sprite = scaled(sprite, scale * 1.2)
        local[:, :2] *= width / sprite.shape[1], height / sprite.shape[0]
    patch = table[top:bottom, left:right]
    warped = cv2.warpAffine(sprite, local, patch.shape[1::-1])
    cover = warped[..., 3].astype(np.float32) / 255
    offset = np.array([[1, 0, lift / 2], [0, 1, lift / 2]], np.float32)
    shade = cv2.blur(cv2.warpAffine(cover, offset, patch.shape[1::-1]), (blur, blur))
    lit = cv2.multiply(patch, cv2.cvtColor(1 - shadow * shade, cv2.COLOR_GRAY2BGR), dtype=cv2.CV_8U)
    patch[:] = cv2.blendLinear(cv2.cvtColor(warped, cv2.COLOR_BGRA2BGR), lit, cover, 1 - cover)
    rows, columns = np.nonzero(cover > 0.5)
    return rows + top, columns + left
