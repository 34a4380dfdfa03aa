import json
import socket
import subprocess
from itertools import islice

import cv2
import pytest

from tests.accept import film
from tests.support.bomb_busters.filming import PRINTED
from tests.support.bomb_busters.spreads import spread
from tests.support.bombs import Players, faults
from tests.support.kills import survives_kills
from tests.support.server import COMMAND, Server
from tests.support.throws import laid_out
from vision.bench.cards import full_table
from vision.bench.timing import MisreadError, check
from vision.render.dice import plain_make
from vision.render.film import FPS, Look, frames, save
from vision.scene import Scene


def companion(*args):
    return subprocess.run([*COMMAND, *map(str, args)], capture_output=True, text=True, timeout=300)


def short_bomb():
    hands = ["4H", "7S", "9D", "JC", "3S", "5C", "8H", "QD"]
    return Players("DSHC", hands, ["6D", "5H", "10S"], level=1)


def test_see_names_each_card_and_counts_the_backs(tmp_path):
    players = short_bomb()
    cv2.imwrite(str(tmp_path / "table.jpg"), next(frames(players.film, Look(1, surface="wood", degrees=8, zoom=0.9))))
    line = json.loads(companion("see", tmp_path / "table.jpg", "--json").stdout)
    assert sorted(card["card"] for card in line["cards"]) == sorted(players.hands.values())
    assert (line["file"], line["backs"], line["dice"]) == (str(tmp_path / "table.jpg"), 5, [])


def test_see_reads_a_folder_past_a_broken_photo_and_marks_copies(tmp_path):
    (photos := tmp_path / "photos").mkdir()
    cv2.imwrite(str(photos / "b.png"), laid_out([(5, plain_make("green"))], seed=1))
    (photos / "a.jpg").write_bytes(b"junk")
    done = companion("see", photos, "--annotate", tmp_path / "seen")
    assert (done.returncode, done.stdout) == (1, f"{photos / 'b.png'}: no cards; 0 face down; green 5\n")
    assert "a.jpg is not a JPEG" in done.stderr
    marked, plain = (cv2.imread(str(path)) for path in (tmp_path / "seen/b-seen.jpg", photos / "b.png"))
    assert 200 < (cv2.absdiff(marked, plain).max(2) > 60).sum() < 5000


def test_the_bench_refuses_a_time_for_a_misread_table():
    with pytest.raises(MisreadError, match="missed"):
        check(Scene(0, (1920, 1080), ()), full_table())


def test_watch_follows_a_clip_with_hands_from_across_the_table(tmp_path):
    players = short_bomb()
    players.hint("KH", 1, "crosswise")
    players.hands_over_the_table()
    players.cut("4H")
    players.draw()
    players.wait()
    players.ending = {"outcome": "unfinished"}
    save(players.film, Look(2, degrees=180), tmp_path / "clip.mp4")
    done = companion("watch", tmp_path / "clip.mp4", "--game", "defuse", "--level", 1, "--code", "DSHC", "--json")
    assert faults(players, [json.loads(line) for line in done.stdout.splitlines()]) == []


def test_see_names_tiles_and_tokens(tmp_path):
    names = ["tile 7", "tile red", "token 11", "token yellow"]
    cv2.imwrite(str(tmp_path / "tiles.png"), spread(PRINTED, names, 1, 32)[0])
    line = json.loads(companion("see", "--tiles", tmp_path / "tiles.png", "--json").stdout)
    assert sorted(f"{tile['kind']} {tile['value']}" for tile in line["tiles"]) == names
    assert (
        sorted(companion("see", "--tiles", tmp_path / "tiles.png").stdout.strip().split(": ")[1].split(", ")) == names
    )


@pytest.mark.parametrize(("game", "seed", "seconds"), [("fuse", 2, 18), ("bomb-busters", 2, 29)])
@pytest.mark.accept
def test_watch_tells_the_moves_that_make_film_lists(game, seed, seconds, tmp_path):
    pictures, truth = film.acted(game, seed)
    film.write(islice(pictures, seconds * FPS), truth, tmp_path / "film.mp4")
    done = companion("watch", tmp_path / "film.mp4", *truth["args"], "--json")
    *lines, ending = map(json.loads, done.stdout.splitlines())
    told = [line for line in lines if "move" in line]
    played = [move for move in truth["moves"] if move["t"] < seconds]
    assert (len(told), ending["outcome"]) == (len(played), "unfinished")
    assert played
    for line, move in zip(told, played, strict=True):
        assert (move | {"t": line["t"]}).items() <= line.items()
        assert -0.3 <= line["t"] - move["t"] <= truth["within"]


def test_simulate_charts_each_level_and_variant_and_plays_the_same_games_for_the_same_seed():
    command = "simulate", "defuse", "--games", 40, "--reference", "--level", "1, 4", "--variant", "none,Hard-Mode"
    *rows, total = map(json.loads, companion(*command, "--json").stdout.splitlines())
    assert (total["games"], total["wins"]) == (160, sum(row["wins"] for row in rows))
    assert rows[0]["wins"] > rows[2]["wins"] > rows[3]["wins"]
    for row, line in zip(rows, companion(*command).stdout.splitlines(), strict=True):
        assert row["low"] < row["rate"] <= row["high"]
        assert (line.count("█"), line.endswith(f", {row['wins']} of 40")) == (round(40 * row["low"]), True)


def test_simulate_gives_wilsons_interval_of_the_strongest_bots_wins():
    line = json.loads(companion("simulate", "explosiv", "--games", 1, "--reference", "--json").stdout)
    assert line.items() >= {"games": 1, "wins": 1, "low": 0.2065, "high": 1}.items()


def test_simulate_plays_fuse_at_the_level_that_is_named():
    command = "simulate", "fuse", "--games", 3, "--players", 5, "--json", "--level"
    easy, hard = (json.loads(companion(*command, level).stdout)["wins"] for level in ("Training", 5))
    assert hard < easy <= 3


@pytest.mark.parametrize(
    ("args", "message"),
    [
        ("see {}/none.jpg", "none.jpg: No such file"),
        ("see {}/junk", "junk is not a JPEG, PNG, WebP or HEIC picture"),
        ("see {}/typo", "holds no JPEG"),
        ("see {}/junk --data {}/none", "there is no data folder"),
        ("rolls {}/junk", "junk is not a film"),
        ("record {} --camera simulated", "is not empty"),
        ("watch {}/none.mp4 --game defuse --code DSHC", "none.mp4: there is no such file"),
        ("watch {}/junk --game defuse --code DSHC", "junk is not a film"),
        ("watch {}/junk --game defuse --code DDHC", "each at most once; got 'DDHC'"),
        ("watch {}/junk --game defuse --code DSHC --level 9", "no level 9"),
        ("watch {}/junk --game chess --code DSHC", "'chess' is not one of 'defuse', 'explosiv'"),
        ("watch {}/junk --game explosiv --suits HH --explosives 1,2,3", "each once; got 'HH'"),
        ("watch {}/junk --game explosiv --suits HS --explosives 1,2,9", "is 3 numbers from 1 to 8"),
        ("watch {}/junk --game explosiv --suits HS --code DSHC", "--code does not belong to explosiv"),
        ("watch {}/junk --game defuse --code DSHC --level elite", "'elite' is not a valid integer"),
        ("watch {}/junk --game fuse", "fuse needs --players"),
        ("watch {}/junk --game fuse --players 6", "6 is not in the range"),
        ("watch {}/junk --game fuse --players 2 --deck box", "a box needs --data"),
        ("watch {}/junk --game bomb-busters --players 2 --mission 99", "there is no mission 99"),
        ("watch {}/junk --game bomb-busters --players 4 --mission 8", "--reds is 2 of the numbers 1 to 11; got ''"),
        ("watch {}/junk --game explosiv --suits HS --deck box", "cards were taught"),
        ("simulate explosiv --players 5", "at most 4 players"),
        ("simulate fuse --level easy", "training, standard"),
        ("simulate explosiv --level 2", "does not belong"),
        ("simulate defuse --level 1,9", "no level 9"),
        ("simulate defuse --variant joker", "defuse has sand_timer"),
        ("print explosiv {}/junk", "junk"),
        ("serve --data {} --camera robbin", "camera 'robbin' is not auto"),
        ("serve --data {}/junk/data --port 0", "cannot open"),
        ("serve --data {}/typo", "did you mean 'port'?"),
        ("serve --data {} --port BUSY", "is in use by another program; choose another with --port"),
    ],
)
def test_bad_input_gets_one_clear_line(tmp_path, args, message):
    (tmp_path / "junk").write_bytes(b"junk" * 500)
    (tmp_path / "typo").mkdir()
    (tmp_path / "typo/settings.toml").write_text("prot = 80")
    with socket.create_server(("127.0.0.1", 0)) as busy:
        done = companion(*args.replace("{}", str(tmp_path)).replace("BUSY", str(busy.getsockname()[1])).split())
    assert (done.returncode != 0, done.stdout, done.stderr.count("\n")) == (True, "", 1)
    assert message in done.stderr


def test_a_missing_camera_is_said_once_and_the_table_still_opens(tmp_path):
    with Server(tmp_path, "--camera", "/dev/video77") as server:
        assert "No picture from the camera /dev/video77" in server.process.stderr.readline()
        assert server.request("/healthz")[0] == 200
        assert 'data-camera="lost"' in server.request("/kiosk")[1]
        server.process.terminate()
        assert (server.process.wait(20), server.process.stderr.read()) == (0, "")


def test_kill_9_loses_no_acknowledged_move(tmp_path):
    assert survives_kills(tmp_path, kills=4, seed=1).total() > 0
