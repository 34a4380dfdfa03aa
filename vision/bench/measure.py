"""All of `companion bench`."""

from statistics import median

import cv2
import numpy as np

from vision.bench import cards, kinds
from vision.bench.timing import Stopwatch, timed
from vision.read import nets


def measure() -> dict[str, float]:
    """In milliseconds."""
    cv2.setNumThreads(1)
    watch = Stopwatch()
    times = cards.measure(watch) | kinds.measure(watch)
    picture = np.zeros((1, 640, 640, 3), np.uint8)
    times["baseline_ms"] = median(timed(nets.run, "baseline", picture) for _ in range(7))
    return {name: round(ms, 2) for name, ms in ({"decode_ms": median(watch.decodes)} | times).items()}
