"""Every recording under `tests` is a test: the camera must referee it as people left it."""

import pytest

from companion.tools.recorder import INDEX
from tests.support.places import ROOT
from tests.support.replay import replay

RECORDINGS = sorted(index.parent for index in (ROOT / "tests").rglob(INDEX))


@pytest.mark.parametrize("folder", RECORDINGS, ids=lambda folder: folder.name)
def test_the_camera_needs_no_correction(folder):
    games = list(replay(folder))
    assert any(game.played for game in games), "the recording holds no turn"
    for game in games:
        assert game.agrees, f"played {game.played}, refereed {game.refereed}"


def test_there_are_recordings():
    assert len(RECORDINGS) >= 3
