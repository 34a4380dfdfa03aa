"""From the deal to the first turn: the briefing, the kit, and the opening tokens."""

from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules import tokens, turns
from companion.games.bomb_busters.rules.effects import lay
from companion.games.bomb_busters.rules.equipment import DOUBLE_DETECTOR
from companion.games.bomb_busters.rules.state import Ruling, State
from errors import require


def shuffle(rule: Ruling, move: m.Shuffle) -> None:
    require(not rule.state.actions, "stale")
    rule(move)
    lay(rule, briefing=True)
    for each in rule.state.mechanisms:
        each.brief(rule)


def characters(state: State, player: int) -> list[int]:
    """Those that this player may take. There is one of each, and the captain keeps their own."""
    is_dealt = any("characters" in each.takes() for each in state.mechanisms)
    if is_dealt or player == state.setup.captain or not state.setup.mission.characters:
        return []
    taken = [card for other, card in state.board.characters.items() if other != player]
    return [DOUBLE_DETECTOR, *(card for card in state.setup.mission.characters if card not in taken)]


def take_a_character(rule: Ruling, move: m.Character) -> None:
    state = rule.state
    require(state.board.briefing and move.player in state.setup.players, "stale")
    require(move.card in characters(state, move.player), "character_taken")
    lay(rule, characters={**state.board.characters, move.player: move.card})


def ready(rule: Ruling) -> None:
    require(rule.state.board.briefing, "stale")
    lay(rule, briefing=False)
    if rule.state.setup.pi_deals:
        set_up(rule)


def kit(rule: Ruling, move: m.Kit) -> None:
    state = rule.state
    setup = state.setup
    mission = setup.mission
    require(state.actions == 1 or state.board.briefing if setup.pi_deals else not state.counts, "stale")
    wanted = setup.equipment_dealt, mission.red.shown, mission.yellow.shown
    equipment, reds, yellows = (tuple(sorted({*numbers})) for numbers in (move.equipment, move.reds, move.yellows))
    require((len(equipment), len(reds), len(yellows)) == wanted, "count_the_kit")
    require({*equipment} <= {*mission.cards} and all(number < mission.blue for number in reds + yellows), "stale")
    rule(m.Kit(equipment=equipment, reds=reds, yellows=yellows))
    if setup.pi_deals and not state.board.briefing:
        set_up(rule)


def set_up(rule: Ruling) -> None:
    for each in rule.state.mechanisms:
        each.set_up(rule)
    after_the_set_up(rule)


def after_the_set_up(rule: Ruling) -> None:
    if not turns.waits(rule, "set_up") and rule.state.setup.pi_deals:
        _call_for_tokens(rule, rule.state.setup.players)


def is_usual(state: State, player: int) -> bool:
    """Whether that player opens with one token, at a wire of their choice."""
    return not any(each.opens(state, player) for each in state.mechanisms)


def _call_for_tokens(rule: Ruling, players: tuple[int, ...]) -> None:
    """From the first of these who has any to lay. After the last, the captain begins."""
    for player in players:
        state = rule.state
        opener = next((each for each in state.mechanisms if each.opens(state, player)), None)
        if opener:
            opener.open(rule, player)
        if turns.waits(rule, "opening") or (not opener and tokens.places(state, player)):
            rule(m.Turn(player=player, opening=True))
            return
    begin(rule)


def after_a_token(rule: Ruling) -> None:
    players = rule.state.setup.players
    if not turns.waits(rule, "opening"):
        _call_for_tokens(rule, players[players.index(rule.state.active) + 1 :])


def begin(rule: Ruling) -> None:
    for each in rule.state.mechanisms:
        each.begin(rule)
    turns.give_the_turn(rule, rule.state.setup.captain)
