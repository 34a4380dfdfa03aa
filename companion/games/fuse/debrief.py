"""Where a game's time and dice went."""

from collections import Counter
from collections.abc import Sequence

from companion.game import Step, View
from companion.games.fuse import moves as m
from companion.games.fuse.dice import UNSEEN, shows
from companion.games.fuse.setup import SECONDS, Setup
from companion.games.fuse.state import Ship, evolve, start

DOINGS = "rolling", "sharing", "giving_back", "taking"
FATES = "defusing", "unused", "for_unused", "for_a_fuse", "cleared", "left"


def _doing(ship: Ship) -> str:
    """What the team was waiting for."""
    if any(ship.owes.values()):
        return "giving_back"
    if ship.turn.roll and not ship.to_draw:
        return "sharing"
    return "taking" if any(map(ship.needs_a_card, ship.setup.players)) else "rolling"


def _dice_on(ship: Ship, card: int) -> int:
    return sum(map(bool, ship.loads[card]))


def _fate(ship: Ship, event: m.Event) -> tuple[str, int] | None:
    """Of the dice that leave play by this event."""
    match event:
        case m.Defused():
            return "defusing", len(ship.loads[event.card])
        case m.Unused():
            return "unused", 1
        case m.Clear():
            return "cleared", _dice_on(ship, event.card)
        case m.Returned():
            die, owed = str(ship.loads[event.card][event.space]), ship.owes.get(ship.owner(event.card), ())
            met = next((signs for signs in owed if die == UNSEEN or shows(die, signs)), ())
            return ("cleared", "for_a_fuse", "for_unused")[len(met)], 1
    return None


def debrief(game: tuple[Setup, Sequence[Step]]) -> View:
    ship, now = start(game[0]), 0.0
    seconds, dice = dict.fromkeys(DOINGS, 0.0), Counter(dict.fromkeys(FATES, 0))
    bombs: dict[int, View] = {}
    for step in game[1]:
        if ship.begun and not ship.outcome and step.seconds_left is not None:
            then, now = now, max(now, SECONDS - step.seconds_left)  # a move counts from when its die landed
            seconds[_doing(ship)] += now - then
        for event in step.events:
            if fate := _fate(ship, event):
                dice[fate[0]] += fate[1]
            if fate and isinstance(event, m.Clear | m.Returned):
                bombs[event.card]["lost"] += fate[1]
            if isinstance(event, m.BringBack):
                dice["defusing"] -= len(ship.bomb(event.card).spaces)
            for card in ship.loads if ship.begun else ():
                bombs[card]["until"] = now
            ship = evolve(ship, event)
            for card in ship.loads if ship.begun else ():
                place = ship.owner(card), ship.hands[ship.owner(card)].index(card)
                bombs.setdefault(card, {"place": place, "since": now, "until": now, "lost": 0})
    dice["left"] = sum(_dice_on(ship, card) for card in ship.loads)
    for card, bomb in bombs.items():
        defused = any(gone.card == card for gone in ship.defused)
        bomb |= {"card": card, "points": ship.setup.bombs[card].points, "defused": defused}
    last_cards = ship.setup.cards_each * len(ship.setup.players) * (ship.setup.level == "insane")
    return {
        "took": now,
        "rolls": ship.turn.number - (not ship.turn.drawn),
        "allowed": SECONDS / (ship.setup.to_defuse + last_cards),
        "seconds": seconds,
        "dice": dict(dice),
        "bombs": list(bombs.values()),
        "slowest": sorted(bombs.values(), key=lambda bomb: bomb["since"] - bomb["until"])[:3],
    }
