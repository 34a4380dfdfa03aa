"""The buttons that one seat gets. They follow from what it can see."""

from dataclasses import asdict

from companion.core.records import View
from companion.games.bomb_busters.rules import dealt, gear, limits, tokens
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.contract import is_secret
from companion.games.bomb_busters.rules.stands import Place
from companion.games.bomb_busters.rules.state import State

FIELDS = "mate", "number", "other", "value", "letter", "way", "own"


def _group(acts: list[m.Act]) -> View:
    """Of choices that differ only in some of their fields."""
    values = {field: list(dict.fromkeys(getattr(act, field) for act in acts)) for field in FIELDS}
    return {
        **acts[0].model_dump(),
        "acts": [act.model_dump(exclude_none=True) for act in acts],
        "varying": {field: own for field, own in values.items() if len(own) > 1},
    }


def of_mechanisms(state: State, viewer: int | None) -> list[View]:
    kinds: dict[tuple[str, str, int], list[m.Act]] = {}
    for act in limits.acts(state):
        if act.player == viewer or not is_secret(state, act):
            kinds.setdefault((act.by, act.about, act.player), []).append(act)
    return list(map(_group, kinds.values()))


def _alone(wires: dict[str, list[Place]]) -> list[View]:
    return [{"value": value, "count": len(places), "own": places[0]} for value, places in wires.items()]


def of_a_hand(state: State, player: int) -> View:
    is_active = player == state.active and state.under_way
    return {
        "hand": state.seen_hand(player),
        "sorted": state.sorted_hand(player),
        "stands": state.setup.stands_of(player),
        "cards": limits.cards(state, player),
        "blues": tokens.places(state, player),
        "singles": tokens.singles(state, player),
        "equal": gear.labels(state, player, True),
        "unequal": gear.labels(state, player, False),
        "choices": dealt.choices(state) if state.chooser == player else [],
        "barred": sorted({*state.seen_hand(player)} - {*limits.halves(state, player)})
        if is_active and state.mechanisms
        else [],
        "blind": limits.values(state, player) if limits.unseen(state, player) else [],
        "solos": _alone(limits.solos(state, player)),
        "pairs": [place for places in limits.pairs(state, player).values() for place in places],
        "groups": [asdict(group) for group in limits.groups(state).values()] if is_active else [],
    }
