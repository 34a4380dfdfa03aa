"""What is said against the clock. It is brief, since the team needs to talk: a die that fits only clicks."""

from collections.abc import Iterator

from companion.core.announcer import LOOK, Announcer, Effect, Phrase, phrase
from companion.core.camera import Notice
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.dice import COLOURS, UNSEEN
from companion.games.fuse.rules.state import State
from hardware.panel import Sound

EFFECTS: dict[type, Effect] = {  # the weightiest first
    m.Defused: "defusal",
    m.Fuse: "alarm",
    m.Rolled: "dice",
    m.Placed: "place",
    m.Returned: "place",
    m.Take: "card",
}
ENDINGS = {
    "won": ("won", "well_done"),
    "time_up": ("boom", "time_up"),
    "empty_bag": ("boom", "empty_bag"),
    "abandoned": ("abandoned",),
}


def _event(event: m.Event, state: State) -> Iterator[Phrase]:
    match event:
        case m.Begin():
            yield phrase("go")
        case m.Rolled() if dice := [die for die in event.dice if die != UNSEEN]:
            yield phrase("rolled", die=dice)
        case m.Unused():
            yield phrase("unused", die=event.die)
        case m.Fuse():
            yield phrase("fuse", sign=event.sign)
        case m.Flagged() if event.card in state.loads:
            yield phrase("wrong_die", name=state.owner(event.card))
        case m.Clear():
            yield phrase("clear")
        case m.Defused():
            yield phrase("defuses", name=event.player)


def _to_go(state: State) -> int:
    return state.setup.to_defuse - state.taken + len(state.loads) * (state.setup.level == "insane")


def _demand(players: list[int], signs: m.Demand) -> Phrase:
    if len(signs) == 2 and signs[0] in COLOURS and signs[1].isdecimal():
        return phrase("give_back_either", name=players, colour=signs[0], number=int(signs[1]))
    return phrase("give_back", name=players, sign=signs)


class FuseAnnouncer(Announcer[State, m.Move, m.Event]):
    def report(self, before: State, step: m.Step, after: State) -> Iterator[Phrase]:
        if isinstance(end := step.events[-1], m.End):
            yield from map(phrase, ENDINGS[end.outcome])
            return
        for event in step.events:
            yield from _event(event, after)
        if after.begun and 0 < _to_go(after) < _to_go(before):
            yield phrase("to_go", number=_to_go(after))

    def prompt(self, state: State) -> Iterator[Phrase]:
        if not state.begun or state.setup.way == "clock":
            return
        owing = {player: demands[0] for player, demands in state.owes.items() if demands}
        if first := next(iter(owing.values()), None):
            yield _demand([player for player, demand in owing.items() if demand == first], first)
        elif state.bag_is_short:
            yield phrase("bag_is_short")
        elif needy := [player for player in state.setup.players if state.needs_a_card(player)]:
            yield phrase("take_a_card", name=needy)
        elif not state.turn.drawn:
            yield phrase("roll", name=state.turn.player)

    def effect(self, step: m.Step, sound: Sound | None) -> Effect | None:
        if sound not in (None, "cut", "question"):
            return sound
        return next((effect for kind, effect in EFFECTS.items() if kind in map(type, step.events)), None)

    def notice(self, state: State, notice: Notice) -> Phrase:
        match notice.rule:
            case "fallen" | "unreadable" if notice.place and notice.place in state.loads:
                return phrase(notice.rule, name=state.owner(notice.place))
            case "over_share":
                return phrase("over_share", name=notice.place)
            case "too_many_dice":
                return phrase("too_many_dice", number=state.to_draw or state.draw)
            case "doubtful_die":
                return phrase("doubtful_die", die=notice.card)
        return LOOK
