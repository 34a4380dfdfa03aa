"""The rules where the Pi holds the wires. No refusal depends on a wire that the mover cannot see."""

from bisect import bisect

from companion.games.bomb_busters import equipment as e
from companion.games.bomb_busters import moves as m
from companion.games.bomb_busters import turns
from companion.games.bomb_busters.state import Bomb, Ruling
from companion.games.bomb_busters.wires import RED, is_blue
from companion.records import require

Place = tuple[int, int]


def blues(bomb: Bomb, player: int) -> list[Place]:
    """Those that could take an info token."""
    return [place for place in bomb.hand(player) if is_blue(bomb.tile(place).value) and not bomb.tile(place).token]


def call_for_a_token(rule: Ruling, players: tuple[int, ...]) -> None:
    """From the first of these who has a blue wire. After the last, the captain begins."""
    if able := [player for player in players if blues(rule.bomb, player)]:
        rule(m.Turn(player=able[0], opening=True))
    else:
        turns.give_the_turn(rule, rule.bomb.setup.players[0])


def point(rule: Ruling, move: m.Point) -> None:
    bomb, players = rule.bomb, rule.bomb.setup.players
    if bomb.opening:
        require(move.player == bomb.active, "out_of_turn")
    else:
        turns.spend(rule, e.POST_IT, move.player)
    require(move.own in blues(bomb, move.player), "token_on_blue")
    rule(m.Token(value=bomb.tile(move.own).value, place=move.own))
    if bomb.opening:
        call_for_a_token(rule, players[players.index(move.player) + 1 :])


def _targets(bomb: Bomb, move: m.Aim) -> tuple[Place, ...]:
    theirs = [place for mate in bomb.mates(move.player) for place in bomb.hand(mate)]
    require(move.targets and {*move.targets} <= {*theirs}, "aim_at_a_teammate")
    on_the_stand = tuple(place for place in theirs if place[0] == move.targets[0][0])
    require({*move.targets} <= {*on_the_stand}, "one_stand")
    if move.detector == e.SUPER_DETECTOR:
        return on_the_stand
    wanted = {None: 1, e.DOUBLE_DETECTOR: 2, e.TRIPLE_DETECTOR: min(3, len(on_the_stand))}[move.detector]
    require(len({*move.targets}) == len(move.targets) == wanted, "count_the_targets")
    return tuple(sorted(move.targets))


def aim(rule: Ruling, move: m.Aim) -> None:
    bomb = rule.bomb
    require(move.detector in (None, *e.DETECTORS), "not_understood")
    require(move.own and {*move.own} <= {*bomb.hand(move.player)}, "name_your_own")
    # In their own order, since the order of the stand would tell where a yellow one stands.
    values = sorted({bomb.tile(place).value for place in move.own}, key=lambda value: (len(value), value))
    require(RED not in values, "red_is_never_cut")
    require(len(values) == len(move.own) <= 2, "one_value")
    require(move.detector is None or all(map(is_blue, values)), "numbers_only")
    move = move.model_copy(update={"targets": _targets(bomb, move)})
    if move.detector is not None:
        turns.spend(rule, move.detector, move.player)
    if len(values) == 2:
        require(bomb.is_ready(e.RAY), "one_value")
        turns.spend(rule, e.RAY, move.player)
    rule(m.Called(player=move.player, targets=move.targets, values=tuple(values)))
    if len(move.targets) > 1:
        rule(move)  # even if there is no choice, or the wait would tell
    else:
        _cut_or_miss(rule, move, move.targets[0])


def choices(bomb: Bomb) -> list[Place]:
    """For the teammate alone: a wire that matches, or else one that is not red, or else any."""
    if not isinstance(asked := bomb.asked, m.Aim):
        return bomb.hand(asked.mate) if asked else []
    named, values = {bomb.tile(place).value for place in asked.own}, {p: bomb.tile(p).value for p in asked.targets}
    matching = [place for place, value in values.items() if value in named]
    return matching or [place for place, value in values.items() if value != RED] or [*values]


def _cut_or_miss(rule: Ruling, move: m.Aim, target: Place) -> None:
    bomb, value = rule.bomb, rule.bomb.tile(target).value
    cut = m.Cut(player=bomb.owner(target), value=value, place=target)
    if own := next((place for place in move.own if bomb.tile(place).value == value), None):
        rule(cut, m.Cut(player=move.player, value=value, place=own))
    elif value != RED:
        rule(m.Token(value=value, place=target))
        turns.miss(rule)
    elif e.STABILIZER in bomb.in_use:
        turns.miss(rule)
    else:
        rule(cut, m.End(outcome="red_wire"))
    turns.end_the_turn(rule)


def solo_wires(bomb: Bomb, player: int, value: str) -> list[Place]:
    """All that are left of a value, if this player may cut them alone."""
    places = [place for place in bomb.hand(player) if bomb.tile(place).value == value]
    return places if value != RED and len(places) == bomb.uncut(value) and len(places) in (2, 4) else []


def cut_alone(rule: Ruling, move: m.CutAlone) -> None:
    require(move.own in rule.bomb.hand(move.player), "name_your_own")
    value = rule.bomb.tile(move.own).value
    require(places := solo_wires(rule.bomb, move.player, value), "solo_takes_all")
    rule(*(m.Cut(player=move.player, value=value, place=place) for place in places))
    turns.end_the_turn(rule)


def labels(bomb: Bomb, player: int, equal: bool) -> list[Place]:
    """Where such a label would be true."""
    places, hand = {*bomb.places()}, bomb.hand(player)
    pairs = ((place, (place[0], place[1] + 1)) for place in bomb.places() if (place[0], place[1] + 1) in places)
    return [a for a, b in pairs if (a in hand or b in hand) and (bomb.tile(a).value == bomb.tile(b).value) == equal]


def label(rule: Ruling, move: m.Label) -> None:
    turns.spend(rule, e.LABEL_EQUAL if move.equal else e.LABEL_UNEQUAL, move.player)
    require(move.own in labels(rule.bomb, move.player, move.equal), "label_must_be_true")
    rule(move)


def offer(rule: Ruling, move: m.Offer) -> None:
    turns.spend(rule, e.WALKIE_TALKIES, move.player)
    require(move.own in rule.bomb.hand(move.player), "name_your_own")
    require(move.mate in rule.bomb.mates(move.player), "needs_wires")
    rule(move)


def _sorted_in(bomb: Bomb, gone: Place, new: Place) -> Place:
    rest = [float(tile.wire) for place, tile in enumerate(bomb.stands[gone[0]]) if place != gone[1]]
    return gone[0], bisect(rest, float(bomb.tile(new).wire))


def choose(rule: Ruling, move: m.Choose) -> None:
    bomb, asked = rule.bomb, rule.bomb.asked
    require(move.player == bomb.chooser, "stale")
    require(move.own in choices(bomb), "not_that_wire")
    if isinstance(asked, m.Aim):
        _cut_or_miss(rule, asked, move.own)
    elif asked:
        arrived = _sorted_in(bomb, asked.own, move.own), _sorted_in(bomb, move.own, asked.own)
        rule(m.Swapped(left=(asked.own, move.own), arrived=arrived))


def radar(rule: Ruling, number: int) -> None:
    echoes = (any(tile.wire == str(number) and not tile.cut for tile in stand) for stand in rule.bomb.stands)
    rule(m.Echo(number=number, stands=tuple(echoes)))
