"""The whole server, with a camera that shows a hand at work, 15 times a second. Prints the time of each scene."""

import sys
import threading
import time
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from companion.app.assembly import running
from companion.app.service import Service
from companion.storage.settings import Settings
from tests.support.bombs import worked_example
from vision.camera.frames import FPS, Frame
from vision.render.film import Look, frames


def serve(data):
    film, see = worked_example().film, Service.see
    began = film.gestures[0].path[0][0]
    pictures = list(frames(film, Look(0), [began + n / FPS for n in range(30)]))

    def camera():
        for picture in cycle(pictures + pictures[::-1]):
            time.sleep(1 / FPS - time.monotonic() % (1 / FPS))
            yield Frame.of(picture)

    def noted(service, scene, request):
        # Emptied, so that only taps change the screens. It still goes through the table's queue.
        see(service, scene and replace(scene, pieces=(), dice=(), covered=frozenset()), request)
        log.write(f"{time.perf_counter()}\n")

    Service.see = noted
    with (
        (data / "scenes.log").open("w", buffering=1) as log,
        running(Settings(port=0, prop={"port": "none"}), data, camera) as table,
    ):
        print(f"at :{table.port}/ (join code {table.service.view(None)['code']})", flush=True)
        threading.Event().wait()


if __name__ == "__main__":
    serve(Path(sys.argv[sys.argv.index("--data") + 1]))
