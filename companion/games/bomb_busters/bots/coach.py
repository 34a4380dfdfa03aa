"""The first game's tip for the person whose turn it is. Like a bot, it is told only what that seat may know."""

from dataclasses import dataclass

from companion.core.records import View
from companion.games.bomb_busters.bots import risks
from companion.games.bomb_busters.bots.decisions import most_telling
from companion.games.bomb_busters.bots.odds import Odds, for_the_assist
from companion.games.bomb_busters.bots.risks import Risk
from companion.games.bomb_busters.bots.seat import Seat
from companion.games.bomb_busters.rules import limits, tokens
from companion.games.bomb_busters.rules.lessons import Lesson

LIKELY, NEARLY_SURE = 0.5, 0.85


@dataclass(frozen=True)
class Pupil:
    seat: Seat
    lesson: Lesson | None


def _call(about: Lesson, seat: Seat, risk: Risk) -> View:
    (value,) = risk.values
    own = limits.twins(seat.state, seat.player, value)[0]
    return {"about": about, "value": value, "own": [own], "targets": risk.targets, "chance": risk.match}


def _tip(seat: Seat, lesson: Lesson | None) -> View:
    state = seat.state
    if state.opening:
        own = most_telling(state, tokens.places(state, seat.player))
        return {"about": "token", "value": state.tile(own).value, "own": [own], "targets": []}

    def has_a_token(risk: Risk) -> bool:
        return any(state.tile(place).token for place in risk.targets)

    odds = Odds(seat.clues)
    calls = risks.plain(state, odds, seat.reach)
    misses = [risk for risk in calls if not risk.match]
    if lesson == "miss" and misses:
        # Its token had best go where it saves a guess.
        return _call("miss", seat, min(misses, key=lambda risk: max(odds.wires[risk.targets[0]].values(), default=1)))
    detections = [risk for risk in risks.with_equipment(state, odds, seat.reach) if risk.match >= LIKELY]
    if lesson == "detector" and detections:
        telling = [risk for risk in detections if risk.match >= NEARLY_SURE and not has_a_token(risk)]
        return _call("detector", seat, max(telling or detections, key=lambda risk: risk.match))
    best = max(calls, key=lambda risk: (risk.match, has_a_token(risk)), default=None)
    if best and not (seat.reach.solos and (lesson != "dual" or not best.match)):
        return _call("dual", seat, best)
    value, places = next(iter(seat.reach.solos.items()))
    return {"about": "solo", "value": value, "own": places, "targets": []}


def advise(pupil: Pupil) -> View:
    """With the odds, in case the assist is on."""
    return for_the_assist(pupil.seat.clues) | {"tip": _tip(pupil.seat, pupil.lesson)}
