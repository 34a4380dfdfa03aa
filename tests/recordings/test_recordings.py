"""Every recording under `tests` is a test: the camera must referee it as people left it."""

import zipfile
from pathlib import Path

import pytest

from companion.tools.recorder import INDEX
from companion.tools.replay import replay
from tests.support.places import ROOT


def is_a_recording(archive):
    return any(Path(name).name == INDEX for name in zipfile.ZipFile(archive).namelist())


RECORDINGS = sorted(index.parent for index in (ROOT / "tests").rglob(INDEX))
RECORDINGS += sorted(filter(is_a_recording, (ROOT / "tests").rglob("*.zip")))


@pytest.mark.parametrize("folder", RECORDINGS, ids=lambda folder: folder.name)
def test_the_camera_needs_no_correction(folder):
    games = list(replay(folder))
    assert games, "the recording holds no game"
    for game in games:
        assert game.agrees, f"played {game.played}, refereed {game.refereed}"


def test_there_are_recordings():
    assert len(RECORDINGS) >= 3
