"""Where a game's time and dice went."""

from collections import Counter
from collections.abc import Sequence

from companion.core.records import View
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.dice import UNSEEN, shows
from companion.games.fuse.rules.moves import Step
from companion.games.fuse.rules.setup import SECONDS, Setup
from companion.games.fuse.rules.state import State, evolve, start

DOINGS = "rolling", "sharing", "giving_back", "taking"
FATES = "defusing", "unused", "for_unused", "for_a_fuse", "cleared", "left"


def _doing(state: State) -> str:
    """What the team was waiting for."""
    if any(state.owes.values()):
        return "giving_back"
    if state.turn.roll and not state.to_draw:
        return "sharing"
    return "taking" if any(map(state.needs_a_card, state.setup.players)) else "rolling"


def _dice_on(state: State, card: int) -> int:
    return sum(map(bool, state.loads[card]))


def _fate(state: State, event: m.Event) -> tuple[str, int] | None:
    """Of the dice that leave play by this event."""
    match event:
        case m.Defused():
            return "defusing", len(state.loads[event.card])
        case m.Unused():
            return "unused", 1
        case m.Clear():
            return "cleared", _dice_on(state, event.card)
        case m.Returned():
            die = str(state.loads[event.card][event.space])
            owed = state.owes.get(state.owner(event.card), ())
            met = next((signs for signs in owed if die == UNSEEN or shows(die, signs)), ())
            return ("cleared", "for_a_fuse", "for_unused")[len(met)], 1
    return None


def debrief(game: tuple[Setup, Sequence[Step]]) -> View:
    state = start(game[0])
    now = 0.0
    seconds = dict.fromkeys(DOINGS, 0.0)
    dice = Counter(dict.fromkeys(FATES, 0))
    bombs: dict[int, View] = {}
    for step in game[1]:
        if state.begun and not state.outcome and step.seconds_left is not None:
            then, now = now, max(now, SECONDS - step.seconds_left)  # a move counts from when its die landed
            seconds[_doing(state)] += now - then
        for event in step.events:
            if fate := _fate(state, event):
                dice[fate[0]] += fate[1]
            if fate and isinstance(event, m.Clear | m.Returned):
                bombs[event.card]["lost"] += fate[1]
            if isinstance(event, m.BringBack):
                dice["defusing"] -= len(state.bomb(event.card).spaces)
            for card in state.loads if state.begun else ():
                bombs[card]["until"] = now
            state = evolve(state, event)
            for card in state.loads if state.begun else ():
                place = state.owner(card), state.hands[state.owner(card)].index(card)
                bombs.setdefault(card, {"place": place, "since": now, "until": now, "lost": 0})
    dice["left"] = sum(_dice_on(state, card) for card in state.loads)
    for card, bomb in bombs.items():
        defused = any(gone.card == card for gone in state.defused)
        bomb |= {"card": card, "points": state.setup.bombs[card].points, "defused": defused}
    last_cards = state.setup.cards_each * len(state.setup.players) * (state.setup.level == "insane")
    return {
        "took": now,
        "rolls": state.turn.number - (not state.turn.drawn),
        "allowed": SECONDS / (state.setup.to_defuse + last_cards),
        "seconds": seconds,
        "dice": dict(dice),
        "bombs": list(bombs.values()),
        "slowest": sorted(bombs.values(), key=lambda bomb: bomb["since"] - bomb["until"])[:3],
    }
