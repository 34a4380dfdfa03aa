from contextlib import ExitStack, closing

import pytest

from hardware.prop import firmware
from tests.firmware.nano import Nano
from tests.firmware.rig import Cable, Rig


@pytest.fixture(scope="session")
def image(tmp_path_factory):
    return firmware.build(tmp_path_factory.mktemp("firmware"), "-Werror")


@pytest.fixture
def nano(image):
    with closing(Nano(image)) as nano:
        yield nano


@pytest.fixture
def cable(tmp_path):
    cable = Cable(tmp_path / "ttyUSB0")
    yield cable
    if cable.far:
        cable.unplug()


@pytest.fixture
def rig_with(nano, cable):
    """Makes a rig with these settings."""
    with ExitStack() as stack:

        def make(**settings):
            rig = Rig(nano, cable, **settings)
            stack.callback(rig.prop.close)
            return rig

        yield make


@pytest.fixture
def rig(rig_with):
    """Linked, and showing an idle panel."""
    rig = rig_with().linked()
    rig.wait(0.1)
    return rig
