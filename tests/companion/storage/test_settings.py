import pytest
from pydantic import ValidationError

from companion.games.bomb_busters.files.missions import load_own
from companion.games.defuse.lobby import load_levels
from companion.games.explosiv.lobby import load_pile
from companion.games.fuse.files.deck import load_deck
from companion.games.registry import GAMES
from companion.storage.settings import Settings, load_settings
from companion.storage.wifi import load_wifi
from errors import InputError
from tests.support.places import ROOT

CLEAN = '# für später\nport = 8123\ncamera = "ribbon"\nlanguage = "de"\n\n[pins]\nbuzzer = 14\n'
SHIPPED = {path.name: path.read_text("utf-8") for path in (ROOT / "companion/games").glob("*/*.toml")}
FILES = SHIPPED | {"settings.toml": CLEAN, "wifi.toml": 'version = 1\nname = "Den"\npassword = "Open Sesame"\n'}
LOADERS = {
    "settings.toml": load_settings,
    "levels.toml": load_levels,
    "explosiv.toml": load_pile,
    "fuse.toml": load_deck,
    "missions.toml": load_own,
    "wifi.toml": load_wifi,
}


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.upper().encode(),
        CLEAN.replace(" = ", "\N{NO-BREAK SPACE}=  ").replace('"ribbon"', '" ribbon "').encode(),
    ],
)
def test_settings_as_people_save_them(tmp_path, saved):
    (tmp_path / "settings.toml").write_bytes(saved)
    settings = load_settings(tmp_path)
    assert (settings.port, settings.camera, settings.language, settings.pins.buzzer) == (8123, "ribbon", "de", 14)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("port = 1\ncamra = 0", "line 2: there is no setting 'camra'; did you mean 'camera'?"),
        ("\nport = 99999", "line 2: port = 99999: Input should be less than or equal to 65535"),
        ("[pins]\nport = 1", "line 2: port does not belong under this heading"),
        ("[pins]\nbuzzer = 4", "line 1: pins: GPIO 4 is used twice: for buzzer and for button (by default)"),
        (
            "[pins]\nfuse = [5, 40]",
            "fuse = 40: give a GPIO number from 2 to 27; pin 40 of the header is GPIO21",
        ),
        ("[prop]\npixels = 300", "line 2: pixels = 300: Input should be less than or equal to 144"),
        ("[prop]\npixels = 8", "line 1: prop: lamp_pixels = 12 leaves none of the 8 pixels for the fuse"),
        ("camera = auto", "line 1: camera = auto: a value is missing here, or is a word without its quotes"),
        ('camera = "robbin"', "line 1: camera = 'robbin': write auto, none"),
        ("\ncamera = \u201eribbon\u201c", "line 2: camera = \u201eribbon\u201c: write straight quotes"),
        ('camera = "ribbon\nport = 1', 'line 1: camera = "ribbon: a closing quote is missing'),
        ('camera = "C:\\Users\\a.mp4"', "write a path with /"),
        ("{\\rtf1\\ansi port = 1}", "save the file as plain text"),
        ("port = 1\nport = 2", "line 2: port = 2: this name is given twice"),
        ("port = 1\nPORT = 2\ncamera = 0", "line 2: PORT = 2: this name is given twice"),
        ('hosts = [\n"a",\n\n', 'line 2: "a",: a value is missing'),
        ('hosts = [\n"a",\n"http://b",\n"c",\n]', "line 3: hosts = 'http:/...: write the bare name"),
        (f"hosts = {['a'] * 17}", "line 1: hosts: give at most 16"),
        (f"[pins]\nfuse = {list(range(2, 19))}", "line 2: fuse: give at most 16"),
        ("\npins.buzzer = 99", "line 2: buzzer = 99"),
        ("port = True", "line 1: port = True: write a whole number"),
        ("port = 80.0", "line 1: port = 80.0: write a whole number"),
        ("port = 0x" + "f" * 900, "...: Input should be less than or equal to 65535"),
        ("colour = 1\nversion = 2", "line 2: version = 2: the file is for a newer Bomb Companion"),
        ("#" * 70_000, "larger than 64 kB"),
        ("\n" + "a." * 30_000 + "a = 1", "line 2: a file has at most 2000 lines of 1000 characters"),
        ("#\n" * 2001, "line 2001: a file has at most"),
        ("a = " + "[\n" * 1500, "nested too deeply"),
    ],
    ids=lambda text: text[:20],
)
def test_a_mistake_is_named_with_its_place(tmp_path, text, message):
    (tmp_path / "settings.toml").write_text(text)
    with pytest.raises(InputError, match=r"settings\.toml") as error:
        load_settings(tmp_path)
    assert message in str(error.value)


def test_the_owners_levels_replace_ours(tmp_path):
    (tmp_path / "levels.toml").write_text(FILES["levels.toml"].replace("fuse = 11", "fuse = 13"))
    assert [level.fuse for level in load_levels(tmp_path)] == [8, 13, 12, 14]


@pytest.mark.parametrize("name", LOADERS)
def test_every_file_may_be_in_capitals_with_a_mark_and_stray_spaces(tmp_path, name):
    (tmp_path / name).write_text(FILES[name], "utf-8")
    clean = repr(LOADERS[name](tmp_path))
    (tmp_path / name).unlink()
    (tmp_path / name.title()).write_bytes(FILES[name].upper().replace("\n", " \r\n\t").encode("utf-8-sig"))
    assert repr(LOADERS[name](tmp_path)).lower() == clean.lower()
    (tmp_path / name.title()).write_text("version = 2")
    with pytest.raises(InputError, match="newer"):
        LOADERS[name](tmp_path)


@pytest.mark.parametrize("name", LOADERS)
def test_a_misnamed_file_or_a_folder_is_not_passed_over(tmp_path, name):
    shipped = LOADERS[name](tmp_path)
    (tmp_path / f"{name}.bak").touch()
    assert LOADERS[name](tmp_path) == shipped
    (tmp_path / f"{name}.txt").touch()
    with pytest.raises(InputError, match=f"{name}.txt is misnamed"):
        LOADERS[name](tmp_path)
    (tmp_path / name).mkdir()
    with pytest.raises(InputError, match="keep one"):
        LOADERS[name](tmp_path)
    (tmp_path / f"{name}.txt").unlink()
    with pytest.raises(InputError, match=f"{name} is a folder"):
        LOADERS[name](tmp_path)


@pytest.mark.parametrize("name", SHIPPED)
def test_an_empty_file_is_the_default_settings_but_no_games_data(tmp_path, name):
    (tmp_path / name).touch(), (tmp_path / "settings.toml").touch()
    assert load_settings(tmp_path) == Settings()
    with pytest.raises(InputError, match=rf"{name}, line 1: \w+ is missing"):
        LOADERS[name](tmp_path)


@pytest.mark.parametrize(
    ("name", "line", "now", "message"),
    [
        ("levels.toml", 18, "fuse = 3", "line 14: level: a fuse of 3 is too short"),
        ("levels.toml", 26, "fuze = 12", "line 26: .*'fuse'"),
        ("levels.toml", 18, "", "line 14: fuse is missing"),
        ("explosiv.toml", 4, "explosives = [1, 2,\n3, 4.0,\n5]", "line 5: explosives = 4.0"),
        ("fuse.toml", 35, '30 = { points = true, dice = "red" }', "line 35: points = True"),
        ("fuse.toml", 35, '029 = { points = 1, dice = "red" }', "line 35: .*given twice"),
        ("fuse.toml", 35, '100 = { points = 1, dice = "red" }', "line 35: 100: .* from 1 to 99"),
        ("fuse.toml", 60, '[bombs.55]\npoints = 1\ndice = "rod"', "line 62: .*did you mean 'red'"),
        ("fuse.toml", 35, '30 = { points = 6, dice = "stack # + # + # + # + # + # = 37" }', "line 35: .*cannot defuse"),
        ("fuse.toml", 35, '30 = { points = 6, dice = "stack C = # + # + # - # + # > 6" }', "line 35: .*1000 tries"),
        ("fuse.toml", 60, "".join(f"{n} = 1\n" for n in range(55, 999)), "line 5: bombs: a deck has 1 to 99"),
        ("missions.toml", 26, 'two_players = { red = "x" }', "line 26: red = 'x'"),
        ("missions.toml", 25, "yellow = { used = 99, shown = 2 }", "line 25: yellow: more wires are used"),
        ("missions.toml", 25, "dial = true", "line 25: dial = True"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_far_down_a_file_points_at_its_own_line(tmp_path, name, line, now, message):
    lines = FILES[name].splitlines()
    (tmp_path / name).write_text("\n".join([*lines[: line - 1], now, *lines[line:]]), "utf-8")
    with pytest.raises(InputError, match=f"{name}, {message}"):
        LOADERS[name](tmp_path)


@pytest.mark.parametrize(
    ("name", "option"),
    [
        ("defuse", {"variants": ["hard_mode"] * 5}),
        ("defuse", {"own": dict.fromkeys("abcdefg", 1)}),
        ("explosiv", {"variants": ["longest_line"] * 2}),
        ("fuse", {"variants": ["must_take"] * 4}),
        ("bomb-busters", {"equipment": [1] * 19}),
        ("bomb-busters", {"number": 0, "red": {"used": 99, "shown": 1}}),
        ("bomb-busters", {"number": 0, "yellow": {"used": -1, "shown": 1}}),
    ],
)
def test_the_lobbys_options_are_bounded(name, option):
    game = GAMES[name].load(None)
    offered = game.lobby.offer(None, [1, 2])["options"]
    assert game.lobby.setup(offered, [1, 2])
    with pytest.raises(ValidationError):
        game.lobby.setup(offered | option, [1, 2])
