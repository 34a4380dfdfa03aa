"""What follows by itself once wires are cut: finished values, and equipment that works at once."""

from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.effects import lay, shuffled
from companion.games.bomb_busters.rules.state import Ruling, State

IN_THE_FALSE_BOTTOM = 2


def deck(state: State) -> list[int]:
    """The equipment that has not been turned up."""
    cards = shuffled(state.hidden.seed, "equipment", state.setup.mission.cards)
    unlockable = (card for card in cards if state.stock[e.UNLOCKED_BY[card][0]])
    return [card for card in unlockable if card not in state.kit.equipment]


def draw(rule: Ruling, count: int, are_ready: bool = False) -> None:
    if cards := tuple(deck(rule.state)[:count]):
        rule(m.Drawn(cards=cards))
        lay(rule, unlocked=rule.state.board.unlocked + cards * are_ready)


def ask_whose(rule: Ruling, value: str, count: int, way: str | None = None) -> None:
    """Real wires of that value were cut, on stands that people have to name."""
    ask = m.Words(by="basics", about="whose", value=value, number=count, way=way)
    lay(rule, asks=(ask, *rule.state.board.asks))


def cut_the_rest(rule: Ruling, value: str) -> None:
    state = rule.state
    if state.setup.pi_deals:
        places = (place for place in state.places() if state.tile(place).value == value and not state.tile(place).cut)
        rule(*(m.Cut(player=state.owner(place), value=value, place=place) for place in places))
    elif state.uncut(value):
        ask_whose(rule, value, state.uncut(value))


def _use_at_once(rule: Ruling, card: int) -> None:
    state = rule.state
    rule(m.Used(card=card))
    if card == e.FALSE_BOTTOM:
        draw(rule, IN_THE_FALSE_BOTTOM)
    elif card == e.EMERGENCY_DROP:
        rule(m.Restocked(cards=tuple(sorted(state.spent))))
    else:
        occasion = f"disintegrator {len(state.cut)} {len(state.spent)}"
        number, *_ = shuffled(state.hidden.seed, occasion, state.setup.numbers)
        rule(m.Told(by="basics", about="disintegrated", number=number))
        cut_the_rest(rule, str(number))


def _newly_finished(state: State) -> int | None:
    cut_out = (n for n in state.setup.numbers if state.stock[str(n)] and not state.uncut(str(n)))
    return next((number for number in cut_out if number not in state.board.finished), None)


def catch_up(rule: Ruling) -> None:
    while rule.state.mechanisms and not rule.state.outcome:
        if number := _newly_finished(rule.state):
            lay(rule, finished=(*rule.state.board.finished, number))
            for each in rule.state.mechanisms:
                each.finish_a_value(rule, number)
        elif card := next(filter(rule.state.is_ready, e.AT_ONCE), None):
            _use_at_once(rule, card)
        else:
            return
