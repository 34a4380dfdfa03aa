"""What the pages are told about the table. A game's own part comes from that game."""

import math
from collections.abc import Callable, Mapping

from companion.core.match import Match
from companion.core.records import BOTS, View
from companion.follow import camera_advice
from companion.table.referee import Referee, question_id
from companion.table.seating import Seating
from companion.table.seats import Evening
from companion.table.table import Table
from hardware.panel import TUNES, Panel
from vision.scene import Scene

MOST_DANGER = 4
FRANTIC_S = 30  # on the clock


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
    match = referee.match
    follower = referee.follower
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


def _danger(referee: Referee, panel: Panel, seconds: float | None) -> int | None:
    """For the music: 0 while nothing burns, then 1 to MOST_DANGER. None is silence."""
    match = referee.match
    if not match or match.status.is_over or referee.paused:
        return None
    if not match.status.is_ticking:
        return 0
    left = None if seconds is None else match.game.announcer.countdown(match.state, seconds)
    if panel.mood == "urgent" or (left is not None and left <= FRANTIC_S):
        return MOST_DANGER
    burnt = max(1 - panel.fuse, panel.dial)
    return min(1 + int(burnt * (MOST_DANGER - 1) + 0.01), MOST_DANGER - 1)  # a third must count as one


def seated(evening: Evening, match: Match | None, names: Callable[[int], Mapping[int, str]]) -> list[View]:
    """The people at the table, and then the rest of that game's players: those who have gone home, and bots."""
    here = [
        {
            "id": p.id,
            "name": p.name,
            "has_phone": bool(p.phone),
            "hosts": p.phone in evening.hosts,
            "has_left": p.has_left,
            "bot": False,
        }
        for p in evening.players
    ]
    rest = sorted({*match.status.players} - {*evening.ids}, reverse=True) if match else []
    others = [
        {"id": id_, "name": BOTS.get(id_) or names(match.id)[id_], "has_phone": True, "bot": id_ in BOTS}
        for id_ in rest
        if match
    ]
    absent = {"here": False, "has_left": False}
    return [player | {"here": True} for player in here] + [player | absent for player in others]


def _claims(seating: Seating, phone: str | None) -> list[View]:
    """A phone's own, and those that it may answer or has just failed to."""
    claims = seating.claims
    shown = (
        claim
        for claim in claims.all
        if claim.phone == phone or (seating.may_allow(phone, claim) and claim in claims.waiting + claims.just_lapsed)
    )
    return [
        {
            "number": claim.number,
            "player": claim.player,
            "state": claim.state,
            "to_film": claim.to_film,
            "mine": claim.phone == phone,
            "from_seat": seating.evening.seat_of(claim.phone),
        }
        for claim in shown
    ]


def table_view(table: Table, phone: str | None, camera_expected: bool = False, as_kiosk: bool = False) -> View:
    """A kiosk is public, even on a device that holds a seat."""
    referee = table.referee
    evening = table.evening
    match = referee.match
    last = referee.last
    seat = evening.seat_of(phone)
    me = None if as_kiosk else seat
    is_host = evening.is_host(phone)
    panel = referee.panel()
    seconds = referee.clock.shown(table.now())
    layout = _layout(referee)
    advice = table.bots.advice()
    players = seated(evening, match, table.journal.results.names)
    return {
        "code": evening.code,
        "chosen_address": evening.address,
        "players": players,
        "me": me,
        "is_host": is_host,
        "may_play": is_host or (seat in match.status.players if match else seat is not None),
        "claims": _claims(table.seating, phone),
        "losses": table.losses if is_host else [],
        "unsaved": table.journal.is_failing,
        "marked": bool(match and referee.is_under_way and match.status.is_marked),
        "match": last.id if last else 0,
        "turn": match.status.turn if match else 0,
        "name": match.name if match else None,
        "played": last.name if last else None,
        "game": match.game.views.view(match.state, match.steps, me) if match else None,
        "advice": advice.get(me) or advice.get(None),
        "offers": {name: table.offer(name) for name in referee.games},
        "clock": {"seconds": math.ceil(seconds), "paused": referee.paused} if match and seconds is not None else None,
        "panel": {
            "fuse": round(panel.fuse, 2),
            "strikes": panel.strikes,
            "cue": panel.cue and {"number": panel.cue.number, "sound": panel.cue.sound, "tune": TUNES[panel.cue.sound]},
            "quiet": evening.quiet,
        },
        "sound": {
            **referee.announcements.view(),
            "game": match.name if match else None,
            "danger": _danger(referee, panel, seconds),
            "players": [{"id": player["id"], "name": player["name"]} for player in players],
            "quiet": evening.quiet,
        },
        "faulted": referee.faulted,
        "camera": camera_status(referee, camera_expected),
        "camera_is_a_phone": bool(evening.camera),
        "camera_trouble": next(iter(referee.scene.troubles), None) if referee.scene else None,
        "found": layout and layout["found"],
        "question": _question(referee, me),
        "notices": [{"rule": n.rule, "card": n.card, "place": n.place} for n in referee.notices],
    }


def camera_view(table: Table, tiles: Scene | None = None) -> View | None:
    """While a secret lives, the only cards named are those that the game says lie in a public place.

    `tiles` is what the camera sees between games, if that is a table of tiles.
    """
    tiles = None if table.referee.match else tiles
    if not (scene := tiles or table.referee.scene):
        return None
    layout = _layout(table.referee) or {}
    secret = bool(table.referee.keepers())
    of_tiles = bool(tiles) or table.referee.request.is_for_tiles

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
