"""All that a check can find. The pages translate these texts."""

from dataclasses import dataclass

from companion.core.records import View


@dataclass(frozen=True)
class Finding:
    check: str
    found: str
    remedy: str = ""
    optional: bool = False  # the table plays well without it

    def __call__(self, **facts: object) -> View:
        state = "ok" if not self.remedy else "absent" if self.optional else "failed"
        return {"check": self.check, "state": state, "found": self.found, "remedy": self.remedy, "facts": facts}


def for_anyone(finding: View) -> View:
    return finding | {"facts": finding.get("public", finding["facts"])}


def in_words(finding: View) -> View:
    """As `companion doctor --json` prints it."""
    found, remedy = (finding[part] % finding["facts"] for part in ("found", "remedy"))
    state = finding["state"]
    return {"check": finding["check"], "ok": state == "ok", "remedy": remedy, "found": found, "state": state}


_NO_PICTURE = "Not checked, since there is no picture.", "Get the camera working first."
_BLIND = "Not checked, since the camera cannot see.", "Get the camera working first."
_GET_A_CAMERA = "Plug in a webcam, or check the ribbon cable. “Set up the camera” has a phone, or none, instead."
_RESTORE = "Restore a backup, or start the table to go on without what is lost. It keeps the damaged files."
_LAY_CARDS = "Not checked, since no cards are in view.", "Lay a few cards under the camera, and check again."

FINDINGS = {
    "files": Finding("settings", "Every file reads well."),
    "bad_file": Finding("settings", "%(cause)s", "Mend that, or move the file out of the data folder."),
    "camera": Finding("camera", "It gives %(width)d by %(height)d pixels."),
    "camera_off": Finding("camera", "Switched off."),
    "camera_simulated": Finding("camera", "There is none. The simulated table stands in for it."),
    "no_camera": Finding(
        "camera",
        "There is no picture.",
        _GET_A_CAMERA,
    ),
    "camera_failed": Finding("camera", "There is no picture: %(cause)s.", _GET_A_CAMERA),
    "coarse_camera": Finding(
        "camera", "It gives only %(width)d by %(height)d pixels.", "Use a camera with 1280 by 720 or more."
    ),
    "shaking": Finding("camera", "The camera is shaking.", "Tighten its arm, or fix it to something steadier."),
    "light": Finding("light", "Bright enough, and no glare."),
    "light_unseen": Finding("light", *_NO_PICTURE, optional=True),
    "too_dark": Finding("light", "It is dim.", "Add a lamp, off to one side."),
    "darkness": Finding("light", "It is too dark to see.", "Add a lamp, off to one side."),
    "flicker": Finding("light", "The light flickers.", "Turn its dimmer right up, or use another lamp."),
    "glare": Finding("light", "There is glare.", "Move the lamp aside, or soften it."),
    "focus": Finding("focus", "The picture is sharp."),
    "focus_unseen": Finding("focus", *_NO_PICTURE, optional=True),
    "focus_blind": Finding("focus", *_BLIND, optional=True),
    "no_edges": Finding("focus", *_LAY_CARDS, optional=True),
    "blur": Finding(
        "focus", "The picture is blurred.", "Wipe the lens, and turn its ring until the corners of cards are sharp."
    ),
    "card_size": Finding("card_size", "Pieces are %(width)d pixels wide."),
    "size_unseen": Finding("card_size", *_NO_PICTURE, optional=True),
    "size_blind": Finding("card_size", *_BLIND, optional=True),
    "no_cards": Finding("card_size", *_LAY_CARDS, optional=True),
    "too_far": Finding(
        "card_size",
        "Pieces are only %(width)d pixels wide.",
        "Lower the camera. Cards should be 100 to 150 pixels wide.",
    ),
    "too_near": Finding("card_size", "At %(width)d pixels a card, a long row will not fit.", "Raise the camera."),
    "pins": Finding("pins", "The GPIO pins are open. “Test the hardware” tries what is wired to them."),
    "pins_off": Finding("pins", "Switched off in the settings."),
    "no_pins": Finding(
        "pins", "This machine has no GPIO pins.", "LEDs and a buzzer need a Raspberry Pi.", optional=True
    ),
    "pins_failed": Finding("pins", "%(cause)s", "Close other programs that use the pins, or run the installer again."),
    "prop": Finding("prop", "It answers."),
    "prop_off": Finding("prop", "Switched off in the settings."),
    "no_prop": Finding(
        "prop", "None has answered.", "If you have one, plug it in and run “companion hardware flash”.", optional=True
    ),
    "prop_unconfirmed": Finding(
        "prop",
        "A board at %(port)s could be the prop, and has not been opened.",
        "If it is the prop, say so under “Test the hardware”.",
        optional=True,
    ),
    "prop_lost": Finding(
        "prop", "None has answered at %(port)s.", "Plug it in, or correct the prop's port in the settings."
    ),
    "other_version": Finding("prop", "It has another version's firmware.", "Run “companion hardware flash”."),
    "no_access": Finding(
        "prop", "Its port may not be opened.", "Add the table's user to the dialout group, and start again."
    ),
    "sound": Finding("sound", "It can play through %(cards)s."),
    "system_sound": Finding("sound", "The browser plays through the computer's own choice of speaker."),
    "only_a_socket": Finding(
        "sound",
        "It can play only through the headphone socket, and cannot tell whether that is in use.",
        "Try “Play a sound”. If it is silent, plug a speaker in there or into USB.",
        optional=True,
    ),
    "quiet": Finding("sound", "Quiet mode is on.", "Switch it off in the menu.", optional=True),
    "no_sound": Finding(
        "sound",
        "There is no speaker, and no screen that takes sound.",
        "Plug in a USB speaker, or a screen with speakers.",
        optional=True,
    ),
    "network": Finding("network", "Phones reach the table at %(address)s."),
    "no_network": Finding(
        "network", "The table is on no network.", "Connect it to the guests' Wi-Fi, or install it with --hotspot."
    ),
    "room": Finding("room", "Every lamp and broker in use answers."),
    "room_failed": Finding(
        "room",
        "These cannot be used: %(addresses)s.",
        "The test under “The room” names the cause. They can be switched off there too.",
    ),
    "disk": Finding("disk", "%(free)d MB are free."),
    "disk_full": Finding(
        "disk",
        "Only %(free)d MB are free.",
        "Delete other files, or move to a larger card. Moves must be saved to count.",
    ),
    "read_only": Finding(
        "disk",
        "Nothing can be written to %(folder)s.",
        "Give the folder to the table's user. If it is theirs, the card may be worn out.",
    ),
    "database": Finding("database", "The saved games and taught pieces are whole."),
    "nothing_saved": Finding(
        "database", "Nothing has been saved in %(folder)s.", "If you have played, name the data folder.", optional=True
    ),
    "damaged": Finding("database", "%(cause)s", _RESTORE),
    "unread": Finding("database", "%(cause)s", "Mend that, and check again."),
    "garbled": Finding("database", "Garbled, and so left out of the history: game %(games)s.", _RESTORE),
    "missing": Finding("database", "Missing: %(files)s.", _RESTORE),
    "lost_writes": Finding(
        "database", "The last changes to the saved games cannot be read: %(count)d or more.", _RESTORE
    ),
    "kept": Finding("database", "What was damaged is kept in the data folder, under %(folder)s."),
    "power": Finding("power", "The voltage is good."),
    "not_a_pi": Finding("power", "Only a Raspberry Pi reports under-voltage."),
    "unknown": Finding(
        "power", "The voltage cannot be read.", "Add the table's user to the video group.", optional=True
    ),
    "low": Finding("power", "The voltage is too low.", "Use the official power supply, and give the prop its own."),
    "was_low": Finding(
        "power",
        "The voltage has dropped since the Pi started.",
        "Use the official power supply, and give the prop its own.",
    ),
}
TEXTS = {text for finding in FINDINGS.values() for text in (finding.found, finding.remedy)} - {"", "%(cause)s"}
