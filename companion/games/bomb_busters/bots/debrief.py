"""Each dual cut of a mission with its odds from the caller's seat, the safest cut there was, and the equipment."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

from companion.core.records import View
from companion.games.bomb_busters.bots import risks
from companion.games.bomb_busters.bots.clues import clues_for
from companion.games.bomb_busters.bots.odds import Odds
from companion.games.bomb_busters.bots.risks import Risk
from companion.games.bomb_busters.rules import dealt, news
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.equipment import STABILIZER
from companion.games.bomb_busters.rules.moves import Step
from companion.games.bomb_busters.rules.setup import Setup
from companion.games.bomb_busters.rules.state import State, evolve, start
from companion.games.bomb_busters.rules.wires import RED


def _safety(state: State, risk: Risk) -> tuple[float, float]:
    return -round(risks.danger(state, risk), 6), round(risk.match, 6)


def _cut(state: State, before: Sequence[m.Event], step: Step, aim: m.Aim) -> View:
    odds = Odds(clues_for(state.active, state, before))
    player = state.active
    called = next(event for event in step.events if isinstance(event, m.Called))
    taken = risks.risk(odds, called.values, called.targets, aim.detector)
    safety = partial(_safety, state)
    safest = max(risks.plain(state, odds), key=safety)
    equipped = max([safest, *risks.with_equipment(state, odds)], key=safety)
    helps = safety(equipped) > max(safety(safest), safety(taken))
    values = (state.tile(place).value for place in state.hand(player))
    solo = next((value for value in values if dealt.solo_wires(state, player, value)), None)
    found = {state.tile(place).value for place in called.targets}
    return {
        "step": step.id,
        "player": player,
        "taken": asdict(taken),
        "result": "cut" if found & {*called.values} else "red" if found == {RED} else "miss",
        "stabilized": STABILIZER in state.in_use,
        "solo": solo if taken.match < 1 else None,
        "safer": asdict(safest) if not solo and safety(safest) > safety(taken) else None,
        "equipped": asdict(equipped) if helps and not solo else None,
    }


def debrief(game: tuple[Setup, Sequence[Step]]) -> View:
    state = start(game[0])
    before = list[m.Event]()
    cuts = []
    for step in game[1]:
        if isinstance(step.move, m.Aim):
            cuts.append(_cut(state, before, step, step.move))
        elif isinstance(step.move, m.CutAlone):
            value = state.tile(step.move.own).value
            cuts.append({"step": step.id, "player": step.move.player, "result": "alone", "value": value})
        elif isinstance(step.move, m.Use | m.ByHand | m.Label | m.Offer) or (
            isinstance(step.move, m.Point) and not state.opening
        ):
            cuts.append({"step": step.id, "result": "equipment", "lines": list(news.lines(step))})
        for event in step.events:
            state = evolve(state, event)
            before.append(event)
    return {"cuts": cuts}
