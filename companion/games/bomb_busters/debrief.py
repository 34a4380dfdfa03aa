"""Each dual cut of a mission with its odds from the caller's seat, the safest cut there was, and the equipment."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

from companion.game import Step, View
from companion.games.bomb_busters import dealt, news, risks
from companion.games.bomb_busters import moves as m
from companion.games.bomb_busters.clues import clues_for
from companion.games.bomb_busters.equipment import STABILIZER
from companion.games.bomb_busters.odds import Odds
from companion.games.bomb_busters.risks import Risk
from companion.games.bomb_busters.setup import Setup
from companion.games.bomb_busters.state import Bomb, evolve, start
from companion.games.bomb_busters.wires import RED


def _safety(bomb: Bomb, risk: Risk) -> tuple[float, float]:
    return -round(risks.danger(bomb, risk), 6), round(risk.match, 6)


def _cut(bomb: Bomb, before: Sequence[m.Event], step: Step) -> View:
    odds, player = Odds(clues_for(bomb.active, bomb, before)), bomb.active
    called = next(event for event in step.events if isinstance(event, m.Called))
    taken = risks.risk(odds, called.values, called.targets, step.move.detector)
    safety = partial(_safety, bomb)
    safest = max(risks.plain(bomb, odds), key=safety)
    equipped = max([safest, *risks.with_equipment(bomb, odds)], key=safety)
    helps = safety(equipped) > max(safety(safest), safety(taken))
    values = (bomb.tile(place).value for place in bomb.hand(player))
    solo = next((value for value in values if dealt.solo_wires(bomb, player, value)), None)
    found = {bomb.tile(place).value for place in called.targets}
    return {
        "step": step.id,
        "player": player,
        "taken": asdict(taken),
        "result": "cut" if found & {*called.values} else "red" if found == {RED} else "miss",
        "stabilized": STABILIZER in bomb.in_use,
        "solo": solo if taken.match < 1 else None,
        "safer": asdict(safest) if not solo and safety(safest) > safety(taken) else None,
        "equipped": asdict(equipped) if helps and not solo else None,
    }


def debrief(game: tuple[Setup, Sequence[Step]]) -> View:
    bomb, before, cuts = start(game[0]), list[m.Event](), []
    for step in game[1]:
        if isinstance(step.move, m.Aim):
            cuts.append(_cut(bomb, before, step))
        elif isinstance(step.move, m.CutAlone):
            cuts.append({"step": step.id, "player": step.move.player, "result": "alone", "value": step.events[0].value})
        elif isinstance(step.move, m.Use | m.ByHand | m.Label | m.Offer) or (
            isinstance(step.move, m.Point) and not bomb.opening
        ):
            cuts.append({"step": step.id, "result": "equipment", "lines": list(news.lines(step))})
        for event in step.events:
            bomb = evolve(bomb, event)
            before.append(event)
    return {"cuts": cuts}
