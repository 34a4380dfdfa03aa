"""The rules of Bomb Busters: a state and a move in, events or a refusal out."""

from companion.games.bomb_busters.rules import dealt, reported, turns
from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.missions import FURTHEST
from companion.games.bomb_busters.rules.setup import TRAINING
from companion.games.bomb_busters.rules.state import Ruling, State, evolve
from errors import RefusalError, require

WITHOUT_A_WIRE = e.REWINDER, e.BATTERIES, e.RADAR, e.STABILIZER, e.COFFEE_MUG


def _kit(rule: Ruling, kit: m.Kit) -> None:
    setup = rule.state.setup
    mission = rule.state.setup.mission
    require(setup.pi_deals or not rule.state.counts, "stale")
    wanted = setup.equipment_dealt, mission.red.shown, mission.yellow.shown
    equipment, reds, yellows = (tuple(sorted({*numbers})) for numbers in (kit.equipment, kit.reds, kit.yellows))
    require((len(equipment), len(reds), len(yellows)) == wanted, "count_the_kit")
    require({*kit.equipment} <= {*mission.cards} and all(n < mission.blue for n in kit.reds + kit.yellows), "stale")
    rule(m.Kit(equipment=equipment, reds=reds, yellows=yellows))
    if setup.pi_deals:
        dealt.call_for_a_token(rule, setup.players)


def _rewind(rule: Ruling) -> None:
    require(rule.state.dial < FURTHEST, "dial_is_back")
    rule(m.Dial(steps=rule.state.dial + 1))


def _use(rule: Ruling, use: m.Use) -> None:
    state = rule.state
    require(use.card in WITHOUT_A_WIRE or not state.setup.pi_deals, "not_understood")
    turns.spend(rule, use.card, state.active if use.card in e.OWN_TURN else None)
    match use.card:
        case e.REWINDER:
            _rewind(rule)
        case e.BATTERIES:
            require(0 < len(use.players) <= 2 and {*use.players} <= state.flat, "one_or_two_spent")
            rule(m.Recharged(players=use.players))
        case e.COFFEE_MUG:
            require(len(use.players) == 1 and use.players[0] in state.mates(state.active), "needs_wires")
            turns.give_the_turn(rule, use.players[0])
        case e.RADAR if state.setup.pi_deals:
            require(use.number, "not_understood")
            dealt.radar(rule, use.number or 0)
        case e.POST_IT:
            rule(m.Expected(token=m.Lying(kind="token")))


def may_go_by_hand(state: State) -> bool:
    """Where the Pi sees everything and knows every rule, there is nothing to put right."""
    return not (state.setup.pi_deals and state.setup.number in TRAINING)


def _by_hand(rule: Ruling, move: m.ByHand) -> None:
    state = rule.state
    player = move.player
    require(may_go_by_hand(state), "not_understood")
    if move.steps < 0:
        turns.advance_the_dial(rule)
    elif move.steps:
        _rewind(rule)
    elif player is None or not state.left.get(player):
        raise RefusalError("needs_wires")
    elif move.own:
        require(move.own in state.hand(player), "name_your_own")
        rule(m.Cut(player=player, value=state.tile(move.own).value, place=move.own), m.Dial(steps=state.dial))
    elif move.value:
        require(not state.setup.pi_deals and state.uncut(move.value), "all_cut")
        rule(m.Cut(player=player, value=move.value), m.Dial(steps=state.dial))
    else:
        turns.give_the_turn(rule, player)


def _play(rule: Ruling, move: m.Move) -> None:
    state = rule.state
    require(not state.asked or isinstance(move, m.Choose), "teammate_chooses")
    require(not state.opening or isinstance(move, m.Point), "tokens_first")
    require(not isinstance(move, m.Aim | m.CutAlone) or move.player == state.active, "out_of_turn")
    match move:
        case m.Point():
            dealt.point(rule, move)
        case m.Aim():
            dealt.aim(rule, move)
        case m.CutAlone():
            dealt.cut_alone(rule, move)
        case m.Label():
            dealt.label(rule, move)
        case m.Offer():
            dealt.offer(rule, move)
        case m.Choose():
            dealt.choose(rule, move)
        case m.Use():
            _use(rule, move)
        case m.ByHand():
            _by_hand(rule, move)
        case _:
            reported.report(rule, move)
    turns.settle(rule)


def decide(state: State, move: m.Move) -> list[m.Event]:
    rule = Ruling(state, evolve)
    require(not isinstance(move, m.Reported if state.setup.pi_deals else m.Own | m.Deal), "not_understood")
    require(not isinstance(move, m.Own) or move.player in state.setup.players, "not_your_move")
    require(not state.outcome or isinstance(move, m.Mark | m.Dismiss), "game_over")
    match move:
        case m.Deal():
            require(not state.stands, "stale")
            rule(move)
        case m.Kit():
            require(not state.setup.pi_deals or state.actions == 1, "stale")
            _kit(rule, move)
        case m.Begin():
            reported.begin(rule, move)
        case m.Open():
            reported.open_(rule, move)
        case m.Locate():
            require(state.awaited(move.piece) is not None, "stale")
            rule(move)
        case m.Dismiss() | m.Assist() | m.Mark() | m.End():
            rule(move)
        case _:
            _play(rule, move)
    return rule.events


def refusal(state: State, move: m.Move) -> str | None:
    try:
        decide(state, move)
    except RefusalError as refused:
        return refused.rule
    return None


def amends(before: State, after: State) -> list[m.Move]:
    """Real pieces stay on the table when their move is undone."""
    kept = {piece.spot for piece in after.lying}
    gone = tuple(piece for piece in before.lying if piece.spot and piece.spot not in kept)
    return [m.Dismiss(pieces=gone)] if gone else []
