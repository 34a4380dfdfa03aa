"""`make film`: a seeded game on a studio table, and beside it what `companion watch` should say of it."""

import json
from pathlib import Path
from random import Random

import click
import cv2

from tests.support import bombs, rounds
from tests.support.bomb_busters import filming as tiles
from tests.support.bomb_busters.acting import Mission
from tests.support.fuse import filming as dice
from tests.support.fuse.acting import Game
from vision.render.film import FPS, Look, frames
from vision.render.layout import SIZE

LONGEST_S = 180
UNFINISHED = {"outcome": "unfinished"}


def listed(numbers):
    return ",".join(map(str, numbers))


def shot(camera, seconds):
    return (camera.frame(number / FPS) for number in range(round(min(seconds, LONGEST_S) * FPS)))


def defuse(seed):
    acted = bombs.random_bomb(seed, Random(seed).randint(1, 4))
    args = ["--level", str(acted.level), "--code", acted.code]
    return frames(acted.film, Look(seed)), {"args": args, "moves": acted.moves, "ending": acted.ending}


def explosiv(seed):
    rng = Random(seed)
    suits = "".join(rng.sample("HSDC", rng.randint(2, 4)))
    acted = rounds.random_round(seed, suits)
    args = ["--suits", suits, "--explosives", listed(acted.pluses)]
    return frames(acted.film, Look(seed)), {"args": args, "moves": acted.moves, "ending": acted.ending}


def fuse(seed, lens=None):
    """A card shows only once the hands have left it, so a verdict may take some seconds.

    `score films` wants the verdicts in order, so the moves that earn them are kept apart.
    """
    game = Game(seed, 1 + seed % 5, think=2, slips=2, until=LONGEST_S - 20, apart=4)
    moves = [{"move": "defuse", "card": card, "t": round(t, 2)} for t, card, _ in game.defusals]
    moves += [{"move": "wrong_die", "card": wrong.card, "t": round(wrong.die.since, 2)} for wrong in game.planted]
    moves.sort(key=lambda move: move["t"])
    args = ["--players", str(game.players), "--level", game.level]
    camera = dice.Camera(game, seed, ("pips", "numerals", "segments")[seed % 3])
    camera.lens = lens or camera.lens
    return shot(camera, game.t + 10), {"args": args, "moves": moves, "ending": UNFINISHED, "within": 6}


def bomb_busters(seed):
    """A token must lie for a second before it counts, and a doubt is settled after two."""
    players, number = 2 + seed % 4, Random(seed).randint(1, 8)
    turns = sum(t < LONGEST_S - 5 for t in Mission(seed, players, number).actions)
    mission = Mission(seed, players, number, turns, rests=True)
    state = mission.match.state
    args = ["--players", str(players), "--mission", str(number)]
    args += ["--reds", listed(state.kit.reds), "--yellows", listed(state.kit.yellows)]
    ending = {"outcome": state.outcome} if state.outcome else UNFINISHED
    camera = tiles.Camera(mission, (tiles.PRINTED, tiles.RETAIL)[seed // 4 % 2])
    return shot(camera, mission.t + 4), {"args": args, "moves": mission.moves, "ending": ending, "within": 3}


GAMES = {"defuse": defuse, "explosiv": explosiv, "fuse": fuse, "bomb-busters": bomb_busters}


def acted(game, seed, *lens):
    """The frames, which are drawn as they are asked for, and what they show."""
    pictures, truth = GAMES[game](seed, *lens)
    return pictures, truth | {"args": ["--game", game, *truth["args"]]}


def write(pictures, truth, out):
    codec = "MJPG" if out.suffix == ".avi" else "mp4v"
    writer = cv2.VideoWriter(str(out), cv2.VideoWriter.fourcc(*codec), FPS, SIZE)
    if not writer.isOpened():
        raise click.ClickException(f"cannot write {out}; name an .avi or .mp4 file in a folder that exists")
    for picture in pictures:
        writer.write(picture)
    writer.release()
    out.with_suffix(".json").write_text(json.dumps(truth, indent=1))


@click.command()
@click.argument("game", type=click.Choice(list(GAMES)))
@click.argument("seed", type=click.IntRange(0))
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
def main(game, seed, out):
    write(*acted(game, seed), out)


if __name__ == "__main__":
    main()
