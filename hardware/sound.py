"""The sound cards that something can be heard on. The kiosk and the doctor must agree on them."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

ALSA = Path("/proc/asound")


@dataclass(frozen=True)
class Speaker:
    card: str  # as ALSA_CARD takes it
    name: str
    is_a_socket: bool  # which cannot tell whether anything is plugged in


def _is_silent_screen(card: Path) -> bool:
    """A screen lists the kinds of sound that it takes, and an empty HDMI socket lists none."""
    outputs = [eld.read_text("utf-8", "replace") for eld in card.glob("eld#*")]
    is_only_for_screens = outputs and not any("Analog" in info.read_text() for info in card.glob("pcm*p/info"))
    return bool(is_only_for_screens) and not any(re.search(r"(?m)^sad_count\s+[1-9]", eld) for eld in outputs)


def speakers() -> list[Speaker]:
    """The likeliest first: what was plugged in to be heard, then a screen, and then the Pi's own socket."""
    ranked = []
    with suppress(OSError):
        listed = (ALSA / "cards").read_text("utf-8", "replace")
        for number, id_, name in re.findall(r"(?m)^ *(\d+) \[(\S+) *\]: .*? - (.+)$", listed):
            card = ALSA / f"card{number}"
            if any(card.glob("pcm*p")) and not _is_silent_screen(card):  # a webcam's microphone is a card too
                speaker = Speaker(id_, name, is_a_socket=id_ == "Headphones")
                ranked.append(((speaker.is_a_socket, "hdmi" in id_.lower()), speaker))
    return [speaker for _, speaker in sorted(ranked, key=lambda pair: pair[0])]
