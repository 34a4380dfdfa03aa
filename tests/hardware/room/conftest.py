from contextlib import ExitStack, contextmanager

import pytest

from tests.support.parlour import Parlour
from tests.support.receivers import Listener, Mosquitto, by_hand


@pytest.fixture
def stack(monkeypatch):
    """It closes before the patches are undone."""
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def mosquitto(tmp_path_factory, stack):
    return stack.enter_context(Mosquitto(tmp_path_factory.mktemp("broker")))


@pytest.fixture
def listener(mosquitto, stack):
    return stack.enter_context(Listener(mosquitto))


@pytest.fixture
def step(monkeypatch):
    return by_hand(monkeypatch)


@pytest.fixture
def parlour(tmp_path, step):
    with ExitStack() as stack:
        yield Parlour(tmp_path, stack, step)


@pytest.fixture
def impatient(monkeypatch):
    """Only around a wait that is sure to be in vain, so that a busy machine fails no test."""

    @contextmanager
    def briefly():
        with monkeypatch.context() as patch:
            for module in "wled", "mqtt":
                patch.setattr(f"hardware.room.{module}.ANSWER_S", 0.2)
            yield

    return briefly
