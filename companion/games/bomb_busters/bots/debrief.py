"""Each dual cut of a mission with its odds from the caller's seat, the safest cut there was, and the equipment."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

from companion.core.records import View
from companion.games.bomb_busters.bots import risks
from companion.games.bomb_busters.bots.clues import clues_for
from companion.games.bomb_busters.bots.odds import Odds
from companion.games.bomb_busters.bots.risks import Risk
from companion.games.bomb_busters.bots.seat import Reach
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules import news, rulebook
from companion.games.bomb_busters.rules.equipment import STABILIZER
from companion.games.bomb_busters.rules.moves import Step
from companion.games.bomb_busters.rules.setup import Setup
from companion.games.bomb_busters.rules.state import State, evolve
from companion.games.bomb_busters.rules.wires import RED


def _safety(state: State, risk: Risk) -> tuple[float, float]:
    return -round(risks.danger(state, risk), 6), round(risk.match, 6)


def _cut(state: State, before: Sequence[m.Event], step: Step, aim: m.Aim) -> View:
    odds = Odds(clues_for(state.active, state, before))
    player = state.active
    reach = Reach.of(state, player)
    called = next(event for event in step.events if isinstance(event, m.Called))
    taken = risks.risk(odds, called.values, called.targets, aim.detector)
    safety = partial(_safety, state)
    safest = max(risks.plain(state, odds, reach), key=safety, default=taken)
    equipped = max([safest, *risks.with_equipment(state, odds, reach)], key=safety)
    helps = safety(equipped) > max(safety(safest), safety(taken))
    solo = next(iter(reach.solos), None)
    found = {state.tile(place).value for place in called.targets}
    return {
        "step": step.id,
        "player": player,
        "is_exact": odds.is_exact,
        "taken": asdict(taken),
        "result": "cut" if found & {*called.values} else "red" if found == {RED} else "miss",
        "stabilized": STABILIZER in state.in_use,
        "solo": solo if taken.match < 1 else None,
        "safer": asdict(safest) if not solo and safety(safest) > safety(taken) else None,
        "equipped": asdict(equipped) if helps and not solo else None,
    }


def debrief(game: tuple[Setup, Sequence[Step]]) -> View:
    state = rulebook.start(game[0])
    before = list[m.Event]()
    cuts = []
    for step in game[1]:
        if isinstance(step.move, m.Aim) and state.tile(step.move.own[0]).marking != "outward":
            cuts.append(_cut(state, before, step, step.move))
        elif isinstance(step.move, m.CutAlone):
            value = state.tile(step.move.own).value
            cuts.append({"step": step.id, "player": step.move.player, "result": "alone", "value": value})
        elif not (state.opening or isinstance(step.move, m.Choose)) and (lines := list(news.lines(step))):
            cuts.append({"step": step.id, "result": "equipment", "lines": lines})
        for event in step.events:
            state = evolve(state, event)
            before.append(event)
    return {"cuts": cuts, "is_exact": all(cut.get("is_exact", True) for cut in cuts)}
