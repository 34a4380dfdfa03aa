"""What the pages are told about the table. A game's own part comes from that game."""

import math
from collections.abc import Container, Mapping

from companion.follow import camera_advice
from companion.game import View
from companion.match import Match
from companion.records import BOTS
from companion.referee import Referee, question_id
from companion.table import Table
from hardware.panel import TUNES
from vision.track.sought import WIRE_TILES


def camera_status(referee: Referee, expected: bool) -> str:
    if not (scene := referee.scene):
        return "lost" if expected else "off"
    if scene.troubles:
        return "blind"
    if referee.question:
        return "unsure"
    if referee.notices:
        return "out_of_step"
    return "hand" if scene.hidden_pieces or scene.hidden_dice else "ready"


def _layout(referee: Referee) -> View | None:
    match, follower = referee.match, referee.follower
    return follower.view(match.state) if match and follower and referee.scene else None


def _question(referee: Referee, player: int | None) -> View | None:
    if not (question := referee.question):
        return None
    mine = question.only_for in (None, player)
    return {
        "id": question_id(question),
        "about": question.about,
        "has_crop": question.crop is not None,
        "answers": [answer.model_dump() for answer in question.answers] if mine else [],
    }


def seated(names: Mapping[int, str], match: Match | None, with_phones: Container[int] = ()) -> list[View]:
    """The people, and then the bots of that game, who need no phone."""
    bots = [player for player in (match.game.players(match.state) if match else ()) if player in BOTS]
    people = [{"id": id_, "name": name, "has_phone": id_ in with_phones, "bot": False} for id_, name in names.items()]
    return people + [{"id": bot, "name": BOTS[bot], "has_phone": True, "bot": True} for bot in sorted(bots)[::-1]]


def table_view(table: Table, phone: str | None, camera_expected: bool = False) -> View:
    referee, evening, claim = table.referee, table.evening, table.claim
    match, last, me = referee.match, referee.last, evening.seat_of(phone)
    panel, seconds, layout = referee.panel(), referee.clock.shown(table.now()), _layout(referee)
    advice = table.bots.advice()
    return {
        "code": evening.code,
        "players": seated(evening.names, match, [player.id for player in evening.players if player.phone]),
        "me": me,
        "claim": claim
        and {
            "id": claim.id,
            "player": claim.player,
            "mine": claim.phone == phone,
            "from_seat": evening.seat_of(claim.phone),
            "may_allow": table.may_allow(phone),
        },
        "match": last.id if last else 0,
        "turn": match.game.turn(match.state) if match else 0,
        "name": match.name if match else None,
        "played": last.name if last else None,
        "game": match.game.view(match.state, match.steps, me) if match else None,
        "advice": advice.get(me) or advice.get(None),
        "offers": {
            name: game.offer(latest.state if (latest := referee.latest(name)) else None, evening.ids)
            for name, game in referee.games.items()
        },
        "clock": {"seconds": math.ceil(seconds), "paused": referee.paused} if match and seconds is not None else None,
        "panel": {
            "fuse": round(panel.fuse, 2),
            "strikes": panel.strikes,
            "cue": panel.cue and {"number": panel.cue.number, "sound": panel.cue.sound, "tune": TUNES[panel.cue.sound]},
            "quiet": evening.quiet,
        },
        "faulted": referee.faulted,
        "camera": camera_status(referee, camera_expected),
        "camera_trouble": next(iter(referee.scene.troubles), None) if referee.scene else None,
        "found": layout and layout["found"],
        "question": _question(referee, me),
        "notices": [{"rule": n.rule, "card": n.card, "place": n.place} for n in referee.notices],
    }


def camera_view(table: Table) -> View | None:
    """While a secret lives, the only cards named are those that the game says lie in a public place."""
    if not (scene := table.referee.scene):
        return None
    layout, secret = _layout(table.referee) or {}, bool(table.referee.keepers())
    of_tiles = table.referee.sought() == WIRE_TILES

    def xy(place: complex) -> tuple[int, int]:
        framed = scene.motion(place)
        return round(framed.real), round(framed.imag)

    pieces = sorted(scene.pieces + scene.hidden_pieces, key=lambda piece: (piece.at.real, piece.at.imag))
    dice = () if secret else scene.dice + scene.hidden_dice

    return {
        "size": scene.size,
        "live": not secret,
        "card_width": camera_advice.piece_width(scene),
        "of_tiles": of_tiles,
        "advice": camera_advice.troubles(scene, of_tiles),
        "numbered": [xy(place) for place in layout.get("numbered", ())],
        "pieces": [
            {
                "at": xy(piece.at),
                "corners": [xy(corner) for corner in piece.corners],
                "face_up": piece.face_up,
                "card": piece.card if not secret or piece.at in layout.get("public", ()) else None,
                "hidden": piece in scene.hidden_pieces,
            }
            for piece in pieces
        ],
        "dice": [{"at": xy(die.at), "value": die.value, "hidden": die in scene.hidden_dice} for die in dice],
    }
