"""What the commands print and save."""

from collections.abc import Iterable
from itertools import count, zip_longest
from pathlib import Path

import click
import cv2

from companion.core.records import View
from errors import InputError
from vision.read.photos import Reading
from vision.read.piles import one_of_each_pile
from vision.scene import SURE, Array, Die, Piece, Scene

WORK = {
    "decode_ms": "Decoding a 1080p JPEG",
    "idle_ms": "A frame where nothing moved",
    "move_ms": "The frame that settles one move",
    "busy_ms": "A frame with four hands moving",
    "table_ms": "A table of 30 cards and 10 dice",
    "rough_ms": "The mean frame in a rough room",
    "rough_p99_ms": "Its slowest frame in a hundred",
    "first_ms": "The slowest of its first frames",
    "fuse_mean_ms": "FUSE for five: the mean frame",
    "baseline_ms": "A net of YOLOv8n's size",
}


def _outline(piece: Piece | Die) -> list[tuple[int, int]]:
    return [(round(corner.real), round(corner.imag)) for corner in piece.corners]


def dice(read: Iterable[Die]) -> list[View]:
    return [{"value": d.value, "colour": d.colour, "confidence": d.confidence, "outline": _outline(d)} for d in read]


def photo(path: Path, reading: Reading) -> View:
    cards = [
        {"card": card.card, "confidence": card.confidence, "outline": _outline(card), "degrees": round(card.degrees)}
        for card in reading.cards
        if card.card
    ]
    return {
        "file": str(path),
        "size": reading.size,
        "cards": cards,
        "unread": sum(not card.card for card in reading.cards),
        "backs": len(reading.piles),
        "dice": dice(reading.dice),
    }


def tiles_photo(path: Path, reading: Reading) -> View:
    def named(piece: Piece) -> View:
        kind, value = str(piece.card).split()
        return {"kind": kind, "value": value, "confidence": piece.confidence, "outline": _outline(piece)}

    return {"file": str(path), "size": reading.size, "tiles": list(map(named, reading.cards))}


def belief(scene: Scene) -> View:
    """What lies on the table, covered or not."""
    pieces = sorted((*scene.pieces, *scene.hidden_pieces), key=lambda piece: piece.id)
    lying = sorted((*scene.dice, *scene.hidden_dice), key=lambda die: die.id)
    return {
        "cards": [{"id": card.id, "card": card.card, "confidence": card.confidence} for card in pieces if card.card],
        "unread": sum(piece.face_up and not piece.card for piece in pieces),
        "backs": len(one_of_each_pile([piece for piece in pieces if not piece.face_up])),
        "dice": [{"id": d.id, "value": d.value, "colour": d.colour, "confidence": d.confidence} for d in lying],
    }


def _doubt(piece: View) -> str:
    return "" if piece["confidence"] >= SURE else "?"


def dice_in_words(read: list[View]) -> str:
    return ", ".join(f"{die['colour']} {die['value']}{_doubt(die)}" for die in read) or "no dice"


def pieces_in_words(line: View) -> str:
    cards = " ".join([*(card["card"] + _doubt(card) for card in line["cards"]), *"?" * line["unread"]]) or "no cards"
    return f"{cards}; {line['backs']} face down; {dice_in_words(line['dice'])}"


def _tiles_in_words(tiles: list[View]) -> str:
    return ", ".join(f"{tile['kind']} {tile['value']}{_doubt(tile)}" for tile in tiles) or "no tiles or tokens"


def photo_in_words(line: View) -> str:
    return f"{line['file']}: {_tiles_in_words(line['tiles']) if 'tiles' in line else pieces_in_words(line)}"


def _in_words(value: object) -> str:
    if isinstance(value, dict):
        value = [f"{key}:{item}" for key, item in value.items()]
    return " ".join(map(_in_words, value)) if isinstance(value, tuple | list) else str(value)


def move_in_words(line: View) -> str:
    details = (f"{key} {_in_words(value)}" for key, value in line.items() if value and key not in ("t", "takes"))
    return f"{line['t']:6.1f} s  {', '.join(details).removeprefix('move ')}"


def replay_in_words(line: View) -> str:
    """With the first turn on which they differ."""
    if line["agrees"]:
        return f"{line['game']}: the camera agrees on all {len(line['played'])} events"
    pairs = zip_longest(line["played"], line["refereed"], fillvalue=View())
    played, refereed = next((want, got) for want, got in pairs if not (want and want.items() <= got.items()))
    return f"{line['game']}: played {_in_words(played) or 'nothing'}; the camera saw {_in_words(refereed) or 'nothing'}"


def _work(key: str) -> str:
    if key in WORK:
        return WORK[key]
    kind, frame, _ = key.rsplit("_", 2)
    return f"{kind.replace('_', ' ').capitalize()}: {'one move' if frame == 'move' else 'the slowest frame'}"


def times_in_words(times: dict[str, float]) -> str:
    decode = times["decode_ms"]
    return "\n".join(f"{_work(key):38}{ms:7.1f} ms {ms / decode:6.2f} x decode" for key, ms in times.items())


def save(image: Array, folder: Path, source: Path) -> Path:
    """Under a name that no file has yet, so that no photo is ever written over."""
    paths = (folder / f"{source.stem}-seen{f'-{number}' * (number > 1)}.jpg" for number in count(1))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path = next(path for path in paths if not path.exists())
        path.write_bytes(cv2.imencode(".jpg", image)[1].tobytes())
    except OSError as error:
        raise InputError(f"cannot write into {folder}: {error.strerror}") from None
    return path


def save_pdf(pdf: bytes, path: Path) -> None:
    try:
        with path.open("xb") as file:
            file.write(pdf)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    click.echo(f"Wrote {path}. Print it at 100%, not fitted to the page.")


def pace_in_words(line: View) -> str:
    return "{work:48} {median_ms:6.1f} ms, at worst {worst_ms:6.1f}, of {count}".format_map(line)
