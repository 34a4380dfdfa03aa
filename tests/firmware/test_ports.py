"""Finding the prop among other serial devices. Each is a pseudo-terminal, listed as if it were on USB."""

import errno
import fcntl
import os
import termios
from types import SimpleNamespace

import pytest

from hardware.panel import Panel
from hardware.prop import firmware, ports
from hardware.prop.lines import PropSettings, framed
from hardware.prop.prop import Prop
from tests.firmware.rig import Cable

CH340, MODEM = (0x1A86, 0x7523), (0x12D1, 0x1506)


@pytest.fixture
def plug(monkeypatch, tmp_path):
    """Lists a cable, or a new one by that name, with a USB vendor and product."""
    listed, made = [], []

    def plug(cable, ids=CH340):
        if isinstance(cable, str):
            made.append(cable := Cable(tmp_path / cable))
        listed.append(
            SimpleNamespace(
                device=str(cable.path), vid=ids[0], pid=ids[1], serial_number=None, location=cable.path.name
            )
        )
        return cable

    monkeypatch.setattr(ports.list_ports, "comports", lambda: listed)
    yield plug
    for cable in made:
        cable.unplug()


def owners_prop():
    """Its owner has confirmed every board that is plugged in."""
    return Prop(PropSettings(), ports.nano_ports().values())


def was_set_up(cable):
    return termios.tcgetattr(cable.far)[5] == termios.B57600


def test_the_prop_is_found_and_no_other_device_is_disturbed(plug, rig_with, cable):
    modem, busy, idle = plug("a-modem", MODEM), plug("a-printer"), plug("a-gps")
    plug(cable)
    with os.fdopen(os.open(busy.path, os.O_RDONLY | os.O_NOCTTY), "rb"):
        rig = rig_with(port="auto")
        rig.prop = owners_prop()
        rig.step()
        idle.write(b"$GPGGA,123519,4807.038,N*47\r\nBOMB 1\n" + framed("A 01 05"))
        rig.linked().wait(2)
    assert (rig.prop.port, rig.presses) == (str(cable.path), [])
    assert [device.read() for device in (modem, busy, idle)] == [b""] * 3
    assert (was_set_up(modem), was_set_up(busy), ports.is_in_use(str(idle.path))) == (False, False, False)


def test_a_board_is_not_opened_until_it_is_confirmed_and_then_only_that_one(plug):
    own, other, prop = plug("own"), plug("a-3d-printer"), Prop(PropSettings())
    prop.show(Panel(), 0)
    assert (was_set_up(own), was_set_up(other), len(prop.unconfirmed)) == (False, False, 2)
    prop.confirm(prop.unconfirmed[str(own.path)])
    prop.show(Panel(), 0.1)
    assert (was_set_up(own), was_set_up(other), list(prop.unconfirmed)) == (True, False, [str(other.path)])
    prop.close()


def test_a_device_that_vanishes_while_it_is_listed_stops_no_search(monkeypatch):
    monkeypatch.setattr(ports.list_ports, "comports", lambda: int(None, 16))  # as pyserial reads a vanished vendor
    prop = Prop(PropSettings())
    assert (prop.show(Panel(), 0), prop.state) == ([], "searching")


def test_a_port_that_another_user_has_locked_is_left_as_it_is(plug, monkeypatch):
    stick = plug("zigbee")
    monkeypatch.setattr(ports, "is_in_use", lambda _: False)  # their processes do not show
    held = os.open(stick.path, os.O_RDWR | os.O_NOCTTY)
    fcntl.flock(held, fcntl.LOCK_EX)
    owners_prop().show(Panel(), 0)
    os.close(held)
    assert not was_set_up(stick)


def test_a_silent_board_is_listened_to_once_until_it_is_plugged_in_again(plug):
    board, prop = plug("another-arduino"), owners_prop()

    def is_open_at(second):
        prop.show(Panel(), second)
        return ports.is_in_use(str(board.path))

    assert [is_open_at(second) for second in (0, 4, 6, 8, 600)] == [True, True, False, False, False]
    board.unplug()
    board.plug_in()
    assert is_open_at(602)
    prop.close()


def test_another_versions_prop_is_named_and_told_nothing(cable, caplog):
    prop = Prop(PropSettings(port=str(cable.path)))
    for tenth in range(5):
        prop.show(Panel(), tenth / 10)
        cable.write(framed("BOMB 2 with more to say"))
    assert (prop.state, cable.read()) == ("other_version", b"")
    assert ["companion hardware flash" in message for message in caplog.messages] == [True]
    prop.close()


def test_a_port_that_may_not_be_opened_names_the_remedy_once(monkeypatch, caplog):
    def refuse(*_, **__):
        raise OSError(errno.EACCES, "Permission denied")

    monkeypatch.setattr("serial.Serial", refuse)
    prop = Prop(PropSettings(port="prop"))
    for second in range(5):
        prop.show(Panel(), second)
    assert (prop.state, ["dialout" in message for message in caplog.messages]) == ("no_access", [True])


def test_a_port_that_takes_no_more_bytes_is_given_up(cable):
    prop = Prop(PropSettings(port=str(cable.path)))
    prop.show(Panel(), 0)
    cable.write(framed("BOMB 1"))
    for step in range(1, 20_000):
        prop.show(Panel(), step)
        if not prop.port:
            break
    assert (100 < step < 19_999, ports.is_in_use(str(cable.path))) == (True, False)


def test_flashing_never_guesses_between_two_boards_or_takes_one_in_use(plug):
    with pytest.raises(firmware.FirmwareError, match="no Nano on USB"):
        firmware.port_to_flash(None)
    nano, _ = plug("one"), plug("modem", MODEM)
    assert firmware.port_to_flash(None) == str(nano.path)
    table = owners_prop()
    table.show(Panel(), 0)
    with pytest.raises(firmware.FirmwareError, match="in use; stop the table"):
        firmware.port_to_flash(None)
    table.close()
    plug("two")
    with pytest.raises(firmware.FirmwareError, match="name it with --port"):
        firmware.port_to_flash(None)
