import configparser
import re
import subprocess
import sys
from importlib.metadata import metadata
from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet

from companion.storage.wifi import load_wifi
from hardware.pi import choices, hotspot, release, screen, service
from hardware.pi.machine import InstallError
from hardware.pi.places import CHECKOUT, DATA, FILES, RELEASES, UNITS

KIOSK = str(UNITS / screen.UNIT)


@pytest.fixture(autouse=True)
def version(monkeypatch, request):
    def become(name):
        monkeypatch.setattr(release, "fingerprint", lambda: name)

    if "fingerprint" not in request.node.name:
        become("first")
    return become


def give_a_desktop(pi):
    pi.at(UNITS).mkdir(parents=True, exist_ok=True)
    pi.at(UNITS / "display-manager.service").symlink_to("lightdm.service")
    pi.answers["systemctl get-default"] = "graphical.target"


def boot(pi, monkeypatch, health_of):
    pi.at("/run/systemd/system").mkdir(parents=True)
    monkeypatch.setattr(service, "health", lambda _: health_of[release.current(pi)])
    pi.answers[f"journalctl _SYSTEMD_UNIT={service.UNIT} --boot --lines=1 --output=cat"] = "the cause"


def test_a_second_run_keeps_every_choice_and_builds_nothing(pi):
    pi.install("--hotspot", "--no-kiosk", "--name", "Bombe.local")
    first = pi.files()
    assert "bombe.local" in pi.install()
    assert pi.files() == first
    assert KIOSK not in first
    assert not any("pip" in line for line in pi.ran)


def test_a_dry_run_shows_the_steps_of_the_real_one_and_writes_nothing(pi, capsys):
    pi.dry = True
    pi.install("--hotspot", "--name", "bomb")
    shown = capsys.readouterr().out, list(pi.ran)
    assert not list(pi.at("/").iterdir())
    pi.dry = False
    pi.install("--hotspot", "--name", "bomb")
    assert (capsys.readouterr().out, pi.ran) == shown


def test_the_table_joins_the_groups_that_exist_and_gets_lgpio_on_a_pi(pi):
    pi.write(Path("/proc/device-tree/model"), "Raspberry Pi 5 Model B\0")
    pi.install()
    assert "usermod --append --groups video,gpio,dialout,audio bomb-companion" in pi.ran
    assert "python3-lgpio" in pi.ran[0].split()


def test_the_kiosk_moves_from_cage_into_a_desktop_and_can_be_turned_off(pi):
    launchers = set(map(str, screen.LAUNCHERS))
    pi.install()
    assert pi.files().keys() & {KIOSK, *launchers} == {KIOSK}
    give_a_desktop(pi)
    pi.install()
    assert pi.files().keys() & {KIOSK, *launchers} == launchers
    assert "cage" not in pi.ran[0].split()
    pi.install("--no-kiosk")
    assert not pi.files().keys() & {KIOSK, *launchers}


@pytest.mark.parametrize("step", ["debian-packages", "pip install", "companion --version"])
def test_an_upgrade_that_fails_changes_nothing(pi, version, step):
    pi.install()
    before, pi.failing = pi.files(), step
    version("second")
    with pytest.raises(InstallError):
        pi.install("--hotspot")
    assert pi.files() == before
    assert [folder.name for folder in pi.at(RELEASES).iterdir()] == ["first"]
    assert not any(line.startswith("systemctl") for line in pi.ran)


@pytest.mark.parametrize(
    ("old", "new", "kept", "message"),
    [(200, 503, "first", "the old one is back: the cause"), (503, 503, "second", "cannot start: the cause")],
)
def test_a_version_that_does_not_start_yields_to_one_that_did(pi, version, monkeypatch, old, new, kept, message):
    pi.install()
    boot(pi, monkeypatch, {"first": old, "second": new})
    version("second")
    with pytest.raises(InstallError, match=message):
        pi.install()
    assert [folder.name for folder in pi.at(RELEASES).iterdir()] == [release.current(pi)] == [kept]


def test_upgrading_and_uninstalling_leave_the_saved_games_and_nothing_else(pi, version):
    pi.write(DATA / "journal.sqlite", "games")
    pi.install("--hotspot")
    version("second")
    pi.install()
    assert [folder.name for folder in pi.at(RELEASES).iterdir()] == [release.current(pi)] == ["second"]
    assert str(DATA) in pi.install("--uninstall")
    assert pi.files() == {str(DATA / "journal.sqlite"): "games"}
    pi.install("--uninstall")
    assert not pi.ran


@pytest.mark.parametrize("text", ["Bomb Companion", "a\"b\\c;d=$(e) {f} #'", "Zündschnur 💣", "1;2;3;"])
def test_the_hotspot_and_its_qr_code_get_the_same_name_and_password(pi, text):
    password = f"{text.encode('ascii', 'replace').decode()}\\n%s"
    pi.install("--hotspot", "--hotspot-name", text, "--hotspot-password", password)
    assert load_wifi(pi.at(DATA)) == {"name": text, "password": password}
    profile = configparser.ConfigParser(interpolation=None)
    profile.read(pi.at(hotspot.PROFILE))
    assert bytes(map(int, profile["wifi"]["ssid"].split(";")[:-1])).decode() == text
    assert profile["wifi-security"]["psk"].encode().decode("unicode_escape") == password
    secret = hotspot.PROFILE, hotspot.FOR_THE_KIOSK, choices.FILE
    assert {pi.at(path).stat().st_mode & 0o777 for path in secret} == {0o600}


def test_the_hotspot_comes_back_with_its_password_and_spares_the_owners_own_wifi_file(pi):
    pi.install("--hotspot")
    first = load_wifi(pi.at(DATA))
    pi.install("--no-hotspot")
    assert not pi.files().keys() & {str(hotspot.PROFILE), str(hotspot.FOR_THE_KIOSK), str(UNITS / hotspot.UNIT)}
    pi.write(hotspot.FOR_THE_KIOSK, 'name = "Home"')
    pi.install()
    assert load_wifi(pi.at(DATA))["name"] == "Home"
    pi.install("--hotspot")
    assert load_wifi(pi.at(DATA)) == first


def test_a_link_in_the_data_folder_is_replaced_and_not_followed(pi):
    pi.write(Path("/etc/other"), "untouched")
    pi.at(DATA).mkdir(parents=True)
    pi.at(hotspot.FOR_THE_KIOSK).symlink_to(pi.at("/etc/other"))
    pi.install("--hotspot")
    assert pi.read("/etc/other") == "untouched"


def test_a_new_name_outlasts_cloud_init(pi):
    pi.at("/etc/cloud/cloud.cfg.d").mkdir(parents=True)
    pi.install("--name", "bomb")
    assert "preserve_hostname: true" in pi.read("/etc/cloud/cloud.cfg.d/99-keep-hostname.cfg")


@pytest.mark.parametrize(
    ("flags", "change", "message"),
    [
        ("", lambda pi: pi.answers.update({"dpkg --print-architecture": "armhf"}), "64-bit"),
        ("", lambda pi: pi.programs.remove("apt-get"), "needs Raspberry Pi OS"),
        ("", lambda pi: pi.write(choices.FILE, '{"kiosk": "no"}'), "choices.json is damaged"),
        ("", lambda pi: pi.write(choices.FILE, "[1"), "choices.json is damaged"),
        ("--hotspot", lambda pi: pi.programs.remove("nmcli"), "needs NetworkManager"),
        ("--hotspot", lambda pi: pi.answers.pop("raspi-config nonint get_wifi_country"), "--country DE"),
        ("--country uk", lambda pi: pi.write(Path("/usr/share/zoneinfo/iso3166.tab"), "\nGB\t"), "no country UK"),
        ("--hotspot-name Den", lambda pi: None, "add --hotspot"),
        ("--uninstall --no-kiosk", lambda pi: None, "no other choice"),
    ],
)
def test_what_cannot_work_is_refused_before_any_change(pi, flags, change, message):
    change(pi)
    before = pi.files()
    with pytest.raises(InstallError, match=message):
        pi.install(*flags.split())
    assert (pi.files(), pi.ran) == (before, [])


@pytest.mark.parametrize(
    ("flag", "value"),
    [
        ("--name", "my pi"),
        ("--name", "bomb-"),
        ("--name", "bomb\n"),
        ("--hotspot-name", "ü" * 17),
        ("--hotspot-name", "two\nlines"),
        ("--hotspot-name", "\udcff"),
        ("--hotspot-password", "short"),
        ("--hotspot-password", "ends in a space "),
        ("--country", "Germany"),
    ],
)
def test_a_bad_value_gets_one_line(pi, capsys, flag, value):
    with pytest.raises(SystemExit, match="2"):
        pi.install(f"{flag}={value}")
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith(f"install: argument {flag}: it takes")


def test_the_fingerprint_follows_the_program_and_not_its_caches(tmp_path, monkeypatch):
    monkeypatch.setattr(release, "CHECKOUT", tmp_path)
    (tmp_path / "pyproject.toml").write_text((CHECKOUT / "pyproject.toml").read_text())
    (tmp_path / "constraints.txt").touch()
    (tmp_path / "web/__pycache__").mkdir(parents=True)
    seen = []
    for name, text in ("web/a.css", "1"), ("web/__pycache__/a.pyc", "1"), ("README.md", "1"), ("constraints.txt", "2"):
        (tmp_path / name).write_text(text)
        seen.append(release.fingerprint())
    assert seen[0] == seen[1] == seen[2] != seen[3]


def test_the_command_needs_only_the_standard_library():
    shown = subprocess.check_output([sys.executable, "-S", "-E", CHECKOUT / "install", "--dry-run"], text=True, cwd="/")
    assert f"write  {UNITS / service.UNIT}" in shown
    assert shown.endswith("nothing has changed.\n")


def test_every_file_is_installed_somewhere(pi):
    pi.at("/etc/cloud/cloud.cfg.d").mkdir(parents=True)
    pi.install("--hotspot", "--name", "bomb")
    on_lite = pi.files()
    give_a_desktop(pi)
    pi.install()
    assert {file.name for file in FILES.iterdir()} <= {Path(path).name for path in on_lite | pi.files()}


def test_every_pinned_package_runs_on_the_python_of_bookworm():
    pins = re.findall(r"(?m)^(\S+)==", (CHECKOUT / "constraints.txt").read_text())
    needs = {name: SpecifierSet(metadata(name)["Requires-Python"] or "") for name in pins}
    assert needs
    assert [name for name, pythons in needs.items() if "3.11.2" not in pythons] == []
