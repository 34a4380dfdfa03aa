"""Whatever a parser is given, it returns a value or one line of its own. FUZZ=50 tries fifty times as much."""

import io
import json
import os
import re
import shutil
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random

import click
import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from companion.cli.printing import print_command
from companion.cli.simulate import simulate_command
from companion.cli.watch import watch_command
from companion.core import simulation
from companion.games.fuse.camera import prints
from companion.games.fuse.files.deck import load_deck
from companion.games.fuse.rules import notation
from companion.games.registry import GAMES
from companion.tools.recorder import INDEX
from companion.tools.replay import replay
from errors import InputError, UnreadableError
from hardware.panel import Panel
from hardware.prop.lines import Listener, PropSettings, framed
from hardware.prop.link import Link
from tests.companion.storage.test_settings import FILES, LOADERS
from tests.support.places import ROOT
from vision.camera.films import film
from vision.camera.frames import Frame, newest_jpegs
from vision.camera.photo_files import LONGEST_SIDE, load_photo, photos_in
from vision.camera.sources import camera

PICTURE = np.random.default_rng(0).integers(0, 255, (48, 64, 3), np.uint8)
JPEG = cv2.imencode(".jpg", PICTURE)[1].tobytes()
RECORDED = ROOT / "tests/recordings/rendered-corrected-cut"
CARDS = re.findall('dice = "(.*)"', FILES["fuse.toml"])
TOML = [
    *'= [ ] [[ ]] { } , . # " \' """ \\ \\u0000 \u201c 0 -1 7 99 1e9 nan True 1979-05-27 [] {} [[1]] {a=1}'.split(),
    *('""', '"2 of 3"', "9" * 900, "{used=3}", "\n", "\r", "\0", "\n[pins]\n", "\n[[mission]]\n", "\n[bombs.1]\n"),
]
SETTINGS = 'version = 1\nhosts = ["a.b"]\n[pins]\nfuse = [\n5,\n6]\ndriver = "mock"\n[prop]\nport = "auto"\npixels = 30'
ODD_WORDS = ["", " ", "0", "-1", "1.5", "²", "٣", "9" * 5000, ",", "+", "ß", "\udcfc", "~nobody", "x" * 300]

# Hypothesis favours a file's first bytes, so it only draws the seed.
randoms = st.integers(0, 2**32).map(Random)


def examples(count):
    return settings(max_examples=count * int(os.environ.get("FUZZ", 1)))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("parsers")


def outcome(read, *args):
    """The value, or the message. Any other exception fails the test."""
    try:
        return read(*args)
    except (InputError, UnreadableError) as error:
        assert len(str(error).splitlines()) == 1
        return str(error)


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 4)):
        at, size = rng.randrange(rng.choice([min(len(data), 200), len(data)]) + 1), rng.choice([1, 1, 2, 4, 40])
        data[at : at + size] = rng.choice([rng.randbytes(size), b"\xff" * size, bytes(size), b""])
    return bytes(data[: rng.randrange(len(data) + 1)] if rng.random() < 0.2 else data)


def mistyped(text, rng):
    words = re.findall(r'"[^"\n]*"|\w+|\s+|.', re.sub(r"(?m)(^| +)# [^\"\n]*$", "", text))
    for _ in range(rng.randint(1, 2)):
        places = [at for at, word in enumerate(words) if word.isdecimal() or rng.random() < 0.3] or [0]
        words[rng.choice(places)] = rng.choice([*TOML, *rng.choices(words, k=9), *"012345689", ""])
    return "".join(words)


def check_file(folder, name, data):
    (folder / name).write_bytes(data)
    if isinstance(result := outcome(LOADERS[name], folder), str):
        line = re.fullmatch(rf"{re.escape(str(folder / name))}, line (\d+): .{{5,260}}", result)
        assert line, result
        assert 1 <= int(line[1]) <= max(1, len(data))
    (folder / name).unlink()


@pytest.mark.parametrize("name", LOADERS)
@examples(30)
@given(rng=randoms, junk=st.binary(max_size=60))
def test_a_data_file_loads_or_names_its_line(folder, name, rng, junk):
    text = SETTINGS if name == "settings.toml" else "\n".join(FILES[name].splitlines()[:30])
    saved = text.encode(rng.choice(["utf-8", "utf-16"]))
    for data in junk, damaged(saved, rng), mistyped(text, rng).encode():
        check_file(folder, name, data)


@examples(20)
@given(randoms)
def test_a_mission_that_loads_can_be_dealt(folder, rng):
    def draw():
        return rng.choice([rng.randint(0, 4), '"1 of 3"', f"{{used={rng.randint(-1, 4)}, shown={rng.randint(0, 4)}}}"])

    text = f"[[mission]]\nblue = {rng.randint(4, 7)}\nred = {draw()}\nyellow = {draw()}\ntwo_players.red = {draw()}"
    (folder / "missions.toml").write_text(text)
    if not isinstance(game := outcome(GAMES["bomb-busters"].load, folder), str):
        bomb = simulation.dealt(game, rng.randint(2, 5), rng, {}).state
        assert tuple(map(len, bomb.stands)) == bomb.setup.counts
    (folder / "missions.toml").unlink()


@examples(100)
@given(randoms)
def test_a_mistyped_card_is_a_card_or_a_mistake_at_one_of_its_characters(rng):
    text = rng.choice(CARDS)
    at, letter = rng.randrange(len(text)), rng.choice([*"C#_/&,;=≠!<>+-0169 ²٣İ\n", chr(rng.randrange(0x3000))])
    text = text[:at] + letter * rng.choice([0, 1, 1, 2, 300]) + text[at + rng.randrange(3) :]
    try:
        assert 1 <= len(notation.read(text).spaces) <= notation.MOST_DICE
    except notation.NotationError as error:
        assert 1 <= error.column <= len(text) + 1
        assert len(str(error).splitlines()) == 1


@examples(40)
@given(randoms)
def test_a_card_that_loads_can_be_printed(folder, rng):
    def line(dice):
        spaces = rng.choices(["#", "C", "#/C", "C & #", "_", "red", "red #", "red/1", "6", "blue 2"], k=dice)
        rest = "".join(rng.choice([" + ", " - ", " = ", " = ", " ≠ ", " < ", ", "]) + space for space in spaces[1:])
        return spaces[0] + rest + rng.choice(["", "", " = 7", " < 99"])

    shapes = line(rng.randint(1, 5)), f"stack {line(6)}", f"stack {line(2)}; {line(4)}", f"pyramid {line(2)} then 1"
    (folder / "fuse.toml").write_text(f'bombs.1 = {{ points = 1, dice = "{rng.choice(shapes)}" }}', "utf-8")
    if not isinstance(deck := outcome(load_deck, folder), str):
        picture, feet = prints.bomb_card(1, deck[1], 1)
        assert len(feet) == len(deck[1].bomb.ground)
        assert all(0 < foot.real < picture.shape[1] and 0 < foot.imag < picture.shape[0] for foot in feet)
    (folder / "fuse.toml").unlink()


@examples(50)
@given(randoms)
def test_the_link_says_only_whole_lines_whatever_the_prop_sends(rng):
    link = Link(PropSettings())
    for tick in range(20):
        line = framed(rng.choice([f"BOMB {rng.choice([1, 1, 0, 9999])}", f"A {tick} {rng.randrange(120)}"]))
        assert 0 <= link.hear(rng.choice([line, damaged(line, rng), b"$" * 500]), tick) < 100
        said = link.say(Panel(), tick)
        assert said in (b"", framed(said[1:-6].decode()))


def test_a_prop_that_never_ends_its_line_fills_no_memory():
    listener = Listener()
    assert not any(listener.hear(b"$" + b"A" * 4000) for _ in range(100))
    assert len(listener._rest) < 100


@examples(60)
@given(randoms)
def test_the_frame_after_any_damage_to_an_mjpeg_stream_is_whole(rng):
    huge = JPEG.replace(b"\x08\x000\x00@", b"\x08\xf0\x00\xf0\x00")
    stream = rng.choice([damaged(JPEG * 2, rng), huge, b"\xff\xd8\xff\xd9\xff"]) + JPEG
    size = rng.choice([1, 7, 1000, len(JPEG)])
    *_, last = newest_jpegs(stream[at : at + size] for at in range(0, len(stream), size))
    assert np.array_equal(Frame.of_jpeg(last).image, cv2.imdecode(np.frombuffer(JPEG, np.uint8), cv2.IMREAD_COLOR))


@cache
def photo(kind):
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x0112] = 6
    Image.fromarray(PICTURE).save(file, kind, exif=exif.tobytes())
    return file.getvalue()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF"])
@examples(25)
@given(rng=randoms)
def test_a_damaged_photo_is_a_picture_or_is_named(folder, kind, rng):
    (folder / "photo").write_bytes(damaged(photo(kind), rng))
    if isinstance(image := outcome(load_photo, folder / "photo"), str):
        assert str(folder / "photo") in image
    else:
        assert (image.shape[2], image.dtype, 0 < max(image.shape) <= LONGEST_SIDE) == (3, np.uint8, True)


def test_a_name_that_is_too_long_is_no_photo():
    assert "name too long" in outcome(load_photo, *photos_in([Path("x" * 300)]))


@cache
def clip(path, codec="MJPG", size=(64, 48)):
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*codec), 10, size)
    for _ in range(3):
        writer.write(cv2.resize(PICTURE, size))
    writer.release()
    return path


@pytest.mark.parametrize(("name", "codec"), [("a.avi", "MJPG"), ("a.mp4", "mp4v"), ("a.mkv", "mp4v")])
@examples(20)
@given(rng=randoms)
def test_a_damaged_film_runs_forwards_or_is_named(folder, name, codec, rng):
    (folder / "film").write_bytes(damaged(clip(folder / name, codec).read_bytes(), rng))
    if isinstance(frames := outcome(list, film(folder / "film")), str):
        assert str(folder / "film") in frames
    else:
        times = [t for t, _ in frames]
        assert times == sorted(set(times)) != []


def test_a_films_name_need_not_be_utf_8(folder):
    assert len(list(film(shutil.copy(clip(folder / "a.avi"), folder / "f\udcfcr.avi")))) == 3


@pytest.mark.parametrize("source", ["http://[", "rtsp://\udcfc", "~nobody-at-all/a.mp4", "x" * 300, "²", "a\nb", "/"])
def test_a_source_that_is_no_camera_is_refused(source):
    with pytest.raises(UnreadableError, match=r"\A.*\Z"):
        camera(source)


def altered(value, rng):
    """With one part, somewhere within, swapped or left out."""
    if not (value and isinstance(value, dict | list)) or rng.random() < 0.1:
        return rng.choice([None, True, -1, 0, 3, 99, 1e99, 10**30, "", "H", "fuse", "../a.jpg", "\0", [], {}, [{}]])
    value, key = value.copy(), rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    value[key] = altered(value[key], rng)
    if rng.random() < 0.05:
        del value[key]
    return value


@examples(30)
@given(randoms)
def test_a_damaged_recording_is_replayed_or_named(folder, rng):
    lines = [json.loads(line) for line in (RECORDED / INDEX).read_text().splitlines() if '"frame"' not in line]
    lines = [*lines, {"t": 9, "frame": "000001.jpg"}]
    (folder / "000001.jpg").write_bytes(JPEG)
    whole, at = "".join(f"{json.dumps(line)}\n" for line in lines), rng.randrange(len(lines))
    changed = whole.replace(json.dumps(lines[at]), json.dumps(altered(lines[at], rng)))
    (folder / INDEX).write_bytes(damaged(whole.encode(), rng) if rng.random() < 0.3 else changed.encode())
    games = outcome(list, replay(folder))
    assert str(folder) in games if isinstance(games, str) else len(games) <= 1


def run(command, flags, rng, **defaults):
    """With one flag made odd or left out, or with none."""
    flags = {flag: rng.choice(texts) for flag, texts in flags.items()}
    odd = rng.choice([*flags, "--data", "--level"])
    two_lines = [] if odd in ("film", "pdf", "--data") else ["a\nb"]  # a message gives a path as it is
    flags[odd] = rng.choice([*ODD_WORDS, *two_lines, None, None, None, None])
    words = [f"{flag}={text}" if flag[0] == "-" else str(text) for flag, text in flags.items() if text is not None]
    with suppress(click.UsageError):  # `main` joins its lines
        return outcome(lambda: command.main(words, standalone_mode=False, default_map=defaults) or ())


@examples(40)
@given(rng=randoms)
def test_the_flags_of_watch(folder, capsys, rng):
    defuse = {"--game": ["Defuse"], "--code": ["dshc ", "DSHCD"], "--level": [1, 1, 2, 5]}
    explosiv = {"--game": ["explosiv"], "--suits": ["hs", "HSD", "H"], "--explosives": ["1,2,3", "8, 8,8,8"]}
    flags = rng.choice([defuse, explosiv, explosiv | {"--deck": ["printed", "box"]}])
    films = [clip(folder / f"{size}.avi", size=size) for size in ((64, 48), (2, 2), (400, 2))]
    result = run(watch_command(), flags | {"film": films}, rng)
    assert ("unfinished" in capsys.readouterr().out) == (result == ())


@examples(50)
@given(rng=randoms)
def test_the_flags_of_simulate(monkeypatch, capsys, rng):
    monkeypatch.setattr(simulation, "played_out", lambda match, *_: match)  # the deal is all that flags reach
    own = rng.choice(
        [
            {"game": ["defuse"], "--level": ["1, 4", 5], "--variant": ["none", "Hard-Mode+hard_mode,silent_defusers"]},
            {"game": ["Explosiv"], "--variant": ["longest_line", "none+none"]},
            {"game": ["fuse"], "--level": ["Insane", "1,5", 6], "--variant": ["six_pointers"]},
            {"game": ["bomb-busters"], "--mission": ["1,8", 9]},
        ]
    )
    flags = own | {"--players": [1, "2,3", 5, 6], "--seed": [0, 2**64 - 1]}
    result = run(simulate_command(), flags, rng, games=1)
    assert (" of 1\n" in capsys.readouterr().out) == (result == ())


def test_simulate_refuses_a_chart_without_end():
    numbers = ",".join(map(str, range(1, 999)))
    with pytest.raises(InputError, match="at most 200"):
        simulate_command().main(["defuse", "--level", numbers, "--players", numbers], standalone_mode=False)


@examples(30)
@given(rng=randoms)
def test_the_flags_of_print(monkeypatch, tmp_path_factory, rng):
    for drawing in (
        "explosiv.extras.printing.cards_pdf",
        "fuse.extras.printing.cards_pdf",
        "bomb_busters.extras.printing.tiles_pdf",
    ):
        monkeypatch.setattr(f"companion.games.{drawing}", lambda *args: args[-1].encode())  # drawing takes seconds
    monkeypatch.chdir(here := tmp_path_factory.mktemp("print"))
    flags = {"game": ["FUSE", "explosiv", "bomb-busters"], "pdf": ["a.pdf", "no/a.pdf"], "--paper": ["A4", "letter"]}
    monkeypatch.setenv("COMPANION_DATA", str(here))
    result = run(print_command(), flags, rng)
    assert [path.read_text() in ("a4", "letter") for path in here.iterdir()] == [True] * (result == ())
