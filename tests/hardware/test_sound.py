"""Against a made-up /proc/asound, laid out as the kernel does it."""

import pytest

from hardware import sound
from hardware.pi import kiosk

# Its id, driver and name, whether it plays, and how many kinds of sound its screen takes.
JACK = "Headphones", "bcm2835_headpho - bcm2835 Headphones", True, None
TELEVISION = "vc4hdmi0", "vc4-hdmi - vc4-hdmi-0", True, 2
MONITOR = "vc4hdmi0", "vc4-hdmi - vc4-hdmi-0", True, 0
SECOND_TELEVISION = "vc4hdmi1", "vc4-hdmi - vc4-hdmi-1", True, 1
WEBCAM = "C920", "USB-Audio - HD Pro Webcam C920", False, None
USB_SPEAKER = "UACDemoV10", "USB-Audio - UACDemoV1.0", True, None


def alsa(folder, *cards):
    for number, (_, _, plays, kinds) in enumerate(cards):
        (pcm := folder / f"card{number}" / ("pcm0p" if plays else "pcm0c")).mkdir(parents=True)
        (pcm / "info").write_text("id: PCM\n")
        if kinds is not None:
            (pcm.parent / "eld#0").write_text(f"monitor_name\t\tX\nsad_count\t\t{kinds}\n")
    lines = (f"{number:2} [{id_:15}]: {name}\n{'':22}{name}\n" for number, (id_, name, *_) in enumerate(cards))
    (folder / "cards").write_text("".join(lines))
    return folder


@pytest.mark.parametrize(
    ("cards", "chosen"),
    [
        ((JACK, TELEVISION), "vc4hdmi0"),
        ((WEBCAM, MONITOR, SECOND_TELEVISION), "vc4hdmi1"),
        ((JACK, TELEVISION, USB_SPEAKER), "UACDemoV10"),
        ((MONITOR, JACK), "Headphones"),
        ((WEBCAM, MONITOR), None),
    ],
)
def test_the_kiosk_plays_where_it_can_be_heard(tmp_path, monkeypatch, cards, chosen):
    monkeypatch.setattr(sound, "ALSA", alsa(tmp_path, *cards))
    assert kiosk._sound().get("ALSA_CARD") == chosen


def test_a_laptops_card_counts_though_its_hdmi_socket_is_empty(tmp_path, monkeypatch):
    monkeypatch.setattr(sound, "ALSA", alsa(tmp_path, ("PCH", "HDA-Intel - HDA Intel PCH", True, 0)))
    (tmp_path / "card0/pcm0p/info").write_text("id: ALC257 Analog\n")
    assert [speaker.name for speaker in sound.speakers()] == ["HDA Intel PCH"]
