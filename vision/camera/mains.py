"""The frequency of the mains here. Lamps flicker at twice that, which shows as bands unless the camera knows."""

from contextlib import suppress

from babel.core import get_global
from babel.localtime import get_localzone

# Japan has both, and Tokyo has 50.
SIXTY_HERTZ = (
    "AG AI AS AW BM BR BS BZ CA CO CR CU DO EC FM GT GU GY HN HT KN KR KY LR MH MP MS MX NI PA PE PF PH PR PW SA SR SV "
    "TC TT TW US VE VG VI"
).split()


def local_hertz() -> int:
    """By the country of the machine's time zone."""
    with suppress(LookupError, ValueError, OSError):
        name = str(get_localzone())
        if get_global("zone_territories").get(get_global("zone_aliases").get(name, name)) in SIXTY_HERTZ:
            return 60
    return 50
