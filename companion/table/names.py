"""Players' names: what is kept of one as it was typed, and when two would pass for each other."""

import unicodedata

import regex

from companion.core.records import BOTS
from errors import require

LONGEST_NAME = 20
INVISIBLE = r"[\p{Default_Ignorable_Code_Point}\p{C}\N{BRAILLE PATTERN BLANK}]"
# Joiners, variation selectors and tags build emoji, and the letters of some scripts.
BUILDING = (
    r"(?<=[\p{Emoji}\p{M}\p{Arabic}][\ufe0f\U000e0020-\U000e007f]*)(?<![\p{ASCII}\p{Inherited}--\ufe0f])"
    r"[\u200c\u200d\ufe0f\U000e0020-\U000e007f]"
)


def _tidied(typed: str) -> str:
    text = unicodedata.normalize("NFC", " ".join(typed.split()))
    visible = regex.sub(rf"({BUILDING})|{INVISIBLE}", r"\1", text, flags=regex.V1)
    return unicodedata.normalize("NFC", " ".join(visible.split()))


def _look(name: str) -> str:
    plain = regex.sub(rf"{INVISIBLE}|\s", "", name)
    return unicodedata.normalize("NFKC", plain).casefold()


def accepted(typed: str, others: list[str]) -> str:
    name = _tidied(typed)
    require(regex.search(r"[\p{L}\p{N}\p{P}\p{S}]", _look(name)) and len(name) <= LONGEST_NAME, "name_length")
    require(_look(name) not in map(_look, BOTS.values()), "name_of_a_bot")
    require(_look(name) not in map(_look, others), "name_taken")
    return name
