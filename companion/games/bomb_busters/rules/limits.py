"""What the mission's mechanisms leave a player to do. All of it follows from what that player can see."""

from collections.abc import Iterable, Iterator

from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.mechanism import Group, Mechanism
from companion.games.bomb_busters.rules.stands import Place
from companion.games.bomb_busters.rules.state import State
from companion.games.bomb_busters.rules.wires import RED
from errors import RefusalError


def _first(rules: Iterable[str | None]) -> str | None:
    return next(filter(None, rules), None)


def refuse(*rules: str | None) -> None:
    if rule := _first(rules):
        raise RefusalError(rule)


def value_bar(state: State, player: int, value: str) -> str | None:
    if value == RED:
        return "red_is_never_cut"
    return _first(each.bars_value(state, player, value) for each in state.mechanisms)


def target_bar(state: State, player: int, place: Place) -> str | None:
    return _first(each.bars_target(state, player, place) for each in state.mechanisms)


def own_bar(state: State, player: int, place: Place) -> str | None:
    return _first(each.bars_own(state, player, place) for each in state.mechanisms)


def solo_bar(state: State, player: int) -> str | None:
    return _first(each.bars_solo(state, player) for each in state.mechanisms)


def reveal_bar(state: State, player: int) -> str | None:
    return _first(each.bars_reveal(state, player) for each in state.mechanisms)


def card_bar(state: State, player: int | None, card: int, is_personal: bool) -> str | None:
    return _first(each.bars_card(state, player, card, is_personal) for each in state.mechanisms if player)


def is_personal(state: State, player: int | None, card: int) -> bool:
    """Whether that player's character can do it now."""
    has_it = player is not None and state.character(player) == card and player not in state.flat
    return has_it and not card_bar(state, player, card, True)


def cards(state: State, player: int) -> list[int]:
    """The equipment that this player could use, in their turn at least."""
    shared = (card for card in state.kit.equipment if state.is_ready(card) and not card_bar(state, player, card, False))
    own = state.character(player)
    return sorted({*shared, *[own] * is_personal(state, player, own)})


def values(state: State, player: int) -> list[str]:
    """That may be named, whoever holds them."""
    return [value for value in state.stock if state.uncut(value) and not value_bar(state, player, value)]


def usable(state: State, player: int) -> list[Place]:
    """Their wires that may be cut, whatever their values."""
    return [place for place in state.hand(player) if not own_bar(state, player, place)]


def halves(state: State, player: int) -> list[Place]:
    """Those that they can see, and may cut."""
    allowed = values(state, player)
    seen = state.seen_hand(player)
    return [place for place in usable(state, player) if place in seen and state.tile(place).value in allowed]


def unseen(state: State, player: int) -> list[Place]:
    return [place for place in usable(state, player) if state.tile(place).marking == "outward"]


def targets(state: State, player: int) -> list[Place]:
    theirs = (place for mate in state.mates(player) for place in state.hand(mate))
    return sorted(place for place in theirs if not target_bar(state, player, place))


def twins(state: State, player: int, value: str) -> list[Place]:
    return [place for place in state.seen_hand(player) if state.tile(place).value == value]


def solo_wires(state: State, player: int, value: str) -> list[Place]:
    """All that are left of a value, if this player holds them and they are two or four."""
    places = twins(state, player, value)
    return places if value != RED and len(places) == state.uncut(value) and len(places) in (2, 4) else []


def solos(state: State, player: int) -> dict[str, list[Place]]:
    allowed = [] if solo_bar(state, player) else halves(state, player)
    whole = {value: solo_wires(state, player, value) for value in (state.tile(place).value for place in allowed)}
    return {value: places for value, places in whole.items() if places and {*places} <= {*allowed}}


def pairs(state: State, player: int) -> dict[str, list[Place]]:
    """The wires of which the Fast Pass could cut two."""
    may = e.FAST_PASS in cards(state, player) and not solo_bar(state, player)
    allowed = [place for place in halves(state, player) if not state.tile(place).marking] if may else []
    alike = {state.tile(a).value: [b for b in allowed if state.tile(b).value == state.tile(a).value] for a in allowed}
    return {value: places for value, places in alike.items() if len(places) >= e.PAIR and state.uncut(value) > e.PAIR}


def groups(state: State) -> dict[Mechanism, Group]:
    return {each: group for each in state.mechanisms if (group := each.group(state))}


def is_stuck(state: State) -> bool:
    """Real stands are their owners' to judge."""
    if not state.setup.pi_deals:
        return any(each.may_leave_stuck for each in state.mechanisms)
    player = state.active
    can_name = halves(state, player) or (unseen(state, player) and values(state, player))
    has_a_group = any(group.is_forced for group in groups(state).values())
    return not ((can_name and targets(state, player)) or solos(state, player) or has_a_group)


def answers(state: State, ask: m.Words) -> Iterator[m.Act]:
    asker = next(each for each in state.mechanisms if each.name == ask.by)
    return (act.model_copy(update={"answers": True}) for act in asker.choices(state, ask))


def acts(state: State) -> list[m.Act]:
    """Everyone's. Show each only to its player."""
    if state.outcome or state.chooser or state.board.briefing:
        return []
    if state.board.asks:
        return list(answers(state, state.board.asks[0]))
    return [act for each in state.mechanisms for act in each.offers(state)] if state.under_way else []
