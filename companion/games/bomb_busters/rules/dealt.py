"""The rules where the Pi holds the wires. No refusal depends on a wire that the mover cannot see."""

from bisect import bisect

from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules import turns
from companion.games.bomb_busters.rules.state import Ruling, State
from companion.games.bomb_busters.rules.wires import RED, is_blue
from errors import require

Place = tuple[int, int]


def blues(state: State, player: int) -> list[Place]:
    """Those that could take an info token."""
    return [place for place in state.hand(player) if is_blue(state.tile(place).value) and not state.tile(place).token]


def call_for_a_token(rule: Ruling, players: tuple[int, ...]) -> None:
    """From the first of these who has a blue wire. After the last, the captain begins."""
    if able := [player for player in players if blues(rule.state, player)]:
        rule(m.Turn(player=able[0], opening=True))
    else:
        turns.give_the_turn(rule, rule.state.setup.players[0])


def point(rule: Ruling, move: m.Point) -> None:
    state = rule.state
    players = rule.state.setup.players
    if state.opening:
        require(move.player == state.active, "out_of_turn")
    else:
        turns.spend(rule, e.POST_IT, move.player)
    require(move.own in blues(state, move.player), "token_on_blue")
    rule(m.Token(value=state.tile(move.own).value, place=move.own))
    if state.opening:
        call_for_a_token(rule, players[players.index(move.player) + 1 :])


def _targets(state: State, move: m.Aim) -> tuple[Place, ...]:
    theirs = [place for mate in state.mates(move.player) for place in state.hand(mate)]
    require(move.targets and {*move.targets} <= {*theirs}, "aim_at_a_teammate")
    on_the_stand = tuple(place for place in theirs if place[0] == move.targets[0][0])
    require({*move.targets} <= {*on_the_stand}, "one_stand")
    if move.detector == e.SUPER_DETECTOR:
        return on_the_stand
    wanted = {None: 1, e.DOUBLE_DETECTOR: 2, e.TRIPLE_DETECTOR: min(3, len(on_the_stand))}[move.detector]
    require(len({*move.targets}) == len(move.targets) == wanted, "count_the_targets")
    return tuple(sorted(move.targets))


def aim(rule: Ruling, move: m.Aim) -> None:
    state = rule.state
    require(move.detector in (None, *e.DETECTORS), "not_understood")
    require(move.own and {*move.own} <= {*state.hand(move.player)}, "name_your_own")
    # In their own order, since the order of the stand would tell where a yellow one stands.
    values = sorted({state.tile(place).value for place in move.own}, key=lambda value: (len(value), value))
    require(RED not in values, "red_is_never_cut")
    require(len(values) == len(move.own) <= 2, "one_value")
    require(move.detector is None or all(map(is_blue, values)), "numbers_only")
    move = move.model_copy(update={"targets": _targets(state, move)})
    if move.detector is not None:
        turns.spend(rule, move.detector, move.player)
    if len(values) == 2:
        require(state.is_ready(e.RAY), "one_value")
        turns.spend(rule, e.RAY, move.player)
    rule(m.Called(player=move.player, targets=move.targets, values=tuple(values)))
    if len(move.targets) > 1:
        rule(move)  # even if there is no choice, or the wait would tell
    else:
        _cut_or_miss(rule, move, move.targets[0])


def choices(state: State) -> list[Place]:
    """For the teammate alone: a wire that matches, or else one that is not red, or else any."""
    if not isinstance(asked := state.asked, m.Aim):
        return state.hand(asked.mate) if asked else []
    named = {state.tile(place).value for place in asked.own}
    values = {p: state.tile(p).value for p in asked.targets}
    matching = [place for place, value in values.items() if value in named]
    return matching or [place for place, value in values.items() if value != RED] or [*values]


def _cut_or_miss(rule: Ruling, move: m.Aim, target: Place) -> None:
    state = rule.state
    value = rule.state.tile(target).value
    cut = m.Cut(player=state.owner(target), value=value, place=target)
    if own := next((place for place in move.own if state.tile(place).value == value), None):
        rule(cut, m.Cut(player=move.player, value=value, place=own))
    elif value != RED:
        rule(m.Token(value=value, place=target))
        turns.miss(rule)
    elif e.STABILIZER in state.in_use:
        turns.miss(rule)
    else:
        rule(cut, m.End(outcome="red_wire"))
    turns.end_the_turn(rule)


def solo_wires(state: State, player: int, value: str) -> list[Place]:
    """All that are left of a value, if this player may cut them alone."""
    places = [place for place in state.hand(player) if state.tile(place).value == value]
    return places if value != RED and len(places) == state.uncut(value) and len(places) in (2, 4) else []


def cut_alone(rule: Ruling, move: m.CutAlone) -> None:
    require(move.own in rule.state.hand(move.player), "name_your_own")
    value = rule.state.tile(move.own).value
    require(places := solo_wires(rule.state, move.player, value), "solo_takes_all")
    rule(*(m.Cut(player=move.player, value=value, place=place) for place in places))
    turns.end_the_turn(rule)


def labels(state: State, player: int, equal: bool) -> list[Place]:
    """Where such a label would be true."""
    places = {*state.places()}
    hand = state.hand(player)
    pairs = ((place, (place[0], place[1] + 1)) for place in state.places() if (place[0], place[1] + 1) in places)
    return [a for a, b in pairs if (a in hand or b in hand) and (state.tile(a).value == state.tile(b).value) == equal]


def label(rule: Ruling, move: m.Label) -> None:
    turns.spend(rule, e.LABEL_EQUAL if move.equal else e.LABEL_UNEQUAL, move.player)
    require(move.own in labels(rule.state, move.player, move.equal), "label_must_be_true")
    rule(move)


def offer(rule: Ruling, move: m.Offer) -> None:
    turns.spend(rule, e.WALKIE_TALKIES, move.player)
    require(move.own in rule.state.hand(move.player), "name_your_own")
    require(move.mate in rule.state.mates(move.player), "needs_wires")
    rule(move)


def _sorted_in(state: State, gone: Place, new: Place) -> Place:
    rest = [float(tile.wire) for place, tile in enumerate(state.stands[gone[0]]) if place != gone[1]]
    return gone[0], bisect(rest, float(state.tile(new).wire))


def choose(rule: Ruling, move: m.Choose) -> None:
    state = rule.state
    asked = rule.state.asked
    require(move.player == state.chooser, "stale")
    require(move.own in choices(state), "not_that_wire")
    if isinstance(asked, m.Aim):
        _cut_or_miss(rule, asked, move.own)
    elif asked:
        arrived = _sorted_in(state, asked.own, move.own), _sorted_in(state, move.own, asked.own)
        rule(m.Swapped(left=(asked.own, move.own), arrived=arrived))


def radar(rule: Ruling, number: int) -> None:
    echoes = (any(tile.wire == str(number) and not tile.cut for tile in stand) for stand in rule.state.stands)
    rule(m.Echo(number=number, stands=tuple(echoes)))
