import pytest

from companion.table.referee import Referee


@pytest.fixture(autouse=True)
def asking_twice(monkeypatch):
    """Whatever a test shows the referee, its follower must then say the same twice."""
    see = Referee.see

    def see_and_ask_twice(referee, scene):
        see(referee, scene)
        if scene and referee.match and referee.follower and not referee.paused:
            assert referee.follower.findings(referee.match.state) == referee.follower.findings(referee.match.state)

    monkeypatch.setattr(Referee, "see", see_and_ask_twice)
