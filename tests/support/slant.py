"""A table as a camera at its side would see it."""

import cmath
import math

import cv2
import numpy as np


def slanted(picture, degrees, towards=-90, focal=0.77, zoom=0.9):
    """Of a picture from above, through a pinhole that is tipped by so much towards the far side.

    `focal` is in widths, and `zoom` is the scale at the middle.
    """
    height, width = picture.shape[:2]
    far = cmath.rect(math.radians(degrees), math.radians(towards))
    rotation, _ = cv2.Rodrigues(np.array([far.imag, -far.real, 0]))
    lens = np.array([(focal * width, 0, width / 2), (0, focal * width, height / 2), (0, 0, 1)])
    pose = np.column_stack([rotation[:, 0], rotation[:, 1], (0, 0, focal * width / zoom)])
    centred = np.array([(1, 0, -width / 2), (0, 1, -height / 2), (0, 0, 1)])
    return cv2.warpPerspective(picture, lens @ pose @ centred, (width, height), borderMode=cv2.BORDER_REPLICATE)
