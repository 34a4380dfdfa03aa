"""Which serial ports may hold a Nano, and may be opened without disturbing anyone."""

from contextlib import suppress
from pathlib import Path

from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

# USB vendor and product: the CH340, FT232 and CP2102 that Nanos come with, and Arduino's own Uno.
ADAPTERS = {(0x1A86, 0x7523), (0x0403, 0x6001), (0x10C4, 0xEA60), (0x2341, 0x0001), (0x2341, 0x0043)}
SHARED_SERIALS = None, "", "0001", "00000000", "A50285BI"  # of every CH340, most CP2102s, and copies of the FT232
LOCKS = Path("/run/lock")


def _identity(port: ListPortInfo) -> str:
    """An adapter without a serial number of its own is known by the socket that it is plugged into."""
    is_unique = port.serial_number not in SHARED_SERIALS
    return f"{port.vid:04x}:{port.pid:04x} {port.serial_number if is_unique else f'at {port.location}'}"


def nano_ports() -> dict[str, str]:
    """Each with the identity of its board. Listing them opens none."""
    try:
        found = list_ports.comports()
    except (OSError, TypeError, ValueError):  # pyserial, when a device is unplugged while it is being listed
        return {}
    return dict(sorted((port.device, _identity(port)) for port in found if (port.vid, port.pid) in ADAPTERS))


def identity_of(port: str) -> str | None:
    """By any of its names."""
    return next((board for name, board in nano_ports().items() if Path(name).resolve() == Path(port).resolve()), None)


def is_in_use(port: str) -> bool:
    """Only this user's programs show. Others' are kept safe by their locks, which opening a port respects."""
    device = Path(port).resolve()
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            for file in (process / "fd").iterdir():
                with suppress(OSError):
                    if file.readlink() == device:
                        return True
    return (LOCKS / f"LCK..{device.name}").exists()


def plugged_in_at(port: str) -> int:
    """Changes when the device is plugged in again."""
    try:
        return Path(port).stat().st_ctime_ns
    except OSError:
        return 0
