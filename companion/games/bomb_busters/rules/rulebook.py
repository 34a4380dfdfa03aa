"""The rules of Bomb Busters: a state and a move in, events or a refusal out."""

from companion.games.bomb_busters.rules import dealt, gear, groups, limits, opening, reported, turns, unlocks
from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.effects import advance_the_dial, lay
from companion.games.bomb_busters.rules.mixing import mechanisms_of
from companion.games.bomb_busters.rules.setup import TRAINING, Setup
from companion.games.bomb_busters.rules.state import Ruling, State, evolve
from errors import RefusalError, require


def start(setup: Setup) -> State:
    return State(setup, setup.captain, setup.dial, setup.wires, mechanisms_of(setup.mission))


def may_go_by_hand(state: State) -> bool:
    """Where the Pi sees everything and knows every rule, there is nothing to put right."""
    setup = state.setup
    knows_every_rule = setup.number in TRAINING or setup.is_guided or setup.mission.mechanisms
    return not (setup.pi_deals and knows_every_rule and not setup.mission.note)


def _by_hand(rule: Ruling, move: m.ByHand) -> None:
    state = rule.state
    player = move.player
    require(may_go_by_hand(state), "not_understood")
    if move.steps < 0:
        advance_the_dial(rule)
    elif move.steps:
        gear.rewind(rule)
    elif player is None or not state.left.get(player):
        raise RefusalError("needs_wires")
    elif move.own:
        require(move.own in state.seen_hand(player), "name_your_own")
        rule(m.Cut(player=player, value=state.tile(move.own).value, place=move.own), m.Dial(steps=state.dial))
    elif move.value:
        require(not state.setup.pi_deals and state.uncut(move.value), "all_cut")
        rule(m.Cut(player=player, value=move.value), m.Dial(steps=state.dial))
    else:
        turns.begin(rule, player)


def _choose(rule: Ruling, move: m.Choose) -> None:
    asked = rule.state.asked
    require(move.player == rule.state.chooser, "stale")
    require(move.own in dealt.choices(rule.state), "not_that_wire")
    if isinstance(asked, m.Aim):
        dealt.cut_or_miss(rule, asked, move.own)
    elif asked:
        gear.swap(rule, asked.own, move.own)


def _act(rule: Ruling, act: m.Act) -> None:
    state = rule.state
    require(act in limits.acts(state), "not_a_choice")
    if act.answers:
        lay(rule, asks=state.board.asks[1:])
    next(each for each in state.mechanisms if each.name == act.by).act(rule, act)


def due(state: State) -> float | None:
    """In seconds of play."""
    dues = (each.due(state) for each in state.mechanisms if state.under_way)
    return min((due for due in dues if due is not None), default=None)


def _chime(rule: Ruling, move: m.Chime) -> None:
    at = due(rule.state)
    require(at is not None and at <= move.at, "stale")
    for each in rule.state.mechanisms:
        each.chime(rule, move.at)


def _is_free(state: State, move: m.Move) -> bool:
    """Whether it may come before the answer to a question. Some equipment may, between two actions."""
    is_any_time = isinstance(move, m.Point | m.Label | m.Offer | m.Grab) or (
        isinstance(move, m.Use) and move.card not in e.OWN_TURN
    )
    is_the_mug = isinstance(move, m.Use) and move.card == e.COFFEE_MUG
    is_skipped = is_the_mug and any(each.opens_the_turn(state.board.asks[0]) for each in state.mechanisms)
    return isinstance(move, m.Act | m.Choose) or is_skipped or (is_any_time and state.board.stage == "play")


def _play(rule: Ruling, move: m.Move) -> None:
    state = rule.state
    require(not state.chooser or isinstance(move, m.Choose), "teammate_chooses")
    require(not state.board.asks or _is_free(state, move), "answer_first")
    require(not state.opening or isinstance(move, m.Point | m.Act), "tokens_first")
    require(not isinstance(move, m.Aim | m.CutAlone | m.Group) or move.player == state.active, "out_of_turn")
    match move:
        case m.Point():
            gear.point(rule, move)
            if state.opening:
                opening.after_a_token(rule)
        case m.Aim():
            dealt.aim(rule, move)
        case m.CutAlone():
            dealt.cut_alone(rule, move)
        case m.Group():
            groups.cut(rule, move)
        case m.Label():
            gear.label(rule, move)
        case m.Offer():
            gear.offer(rule, move)
        case m.Grab():
            gear.grab(rule, move)
        case m.Choose():
            _choose(rule, move)
        case m.Use():
            gear.use(rule, move)
        case m.Act():
            _act(rule, move)
        case m.ByHand():
            _by_hand(rule, move)
        case _:
            reported.report(rule, move)


def _go_on(rule: Ruling) -> None:
    """From where a question has held play up, for as long as no other does."""
    stages = {
        "set_up": opening.after_the_set_up,
        "opening": opening.after_a_token,
        "aim": dealt.after_paying,
        "finish": turns.finish_at_last,
        "next": turns.go_on,
    }
    before = -1
    while not rule.state.outcome and len(rule.events) > before:
        before = len(rule.events)
        unlocks.catch_up(rule)
        if (stage := rule.state.board.stage) != "play":
            stages[stage](rule)
        elif not turns.waits(rule, "play"):
            turns.settle(rule)


def decide(state: State, move: m.Move) -> list[m.Event]:
    rule = Ruling(state, evolve)
    require(not isinstance(move, m.Reported if state.setup.pi_deals else m.Own | m.Deal), "not_understood")
    require(not isinstance(move, m.Own) or move.player in state.setup.players, "not_your_move")
    require(not state.outcome or isinstance(move, m.Mark | m.Dismiss), "game_over")
    match move:
        case m.Shuffle():
            opening.shuffle(rule, move)
        case m.Deal():
            require(not state.stands, "stale")
            rule(move)
        case m.Kit():
            opening.kit(rule, move)
        case m.Character():
            opening.take_a_character(rule, move)
        case m.Ready():
            opening.ready(rule)
        case m.Dismiss() | m.Assist() | m.Mark() | m.End():
            rule(move)
        case _ if state.board.briefing:
            raise RefusalError("not_begun")
        case m.Begin():
            reported.begin(rule, move)
        case m.Open():
            reported.open_(rule, move)
        case m.Locate():
            require(state.awaited(move.piece) is not None, "stale")
            rule(move)
        case m.Chime():
            _chime(rule, move)
            _go_on(rule)
        case _:
            _play(rule, move)
            _go_on(rule)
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
