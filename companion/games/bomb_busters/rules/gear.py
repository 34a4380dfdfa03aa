"""The equipment that is no part of a cut."""

from companion.games.bomb_busters.rules import equipment as e
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules import stands, tokens, turns
from companion.games.bomb_busters.rules.board import Deed
from companion.games.bomb_busters.rules.effects import lay
from companion.games.bomb_busters.rules.missions import FURTHEST
from companion.games.bomb_busters.rules.stands import Place
from companion.games.bomb_busters.rules.state import Ruling, State
from errors import require

WITHOUT_A_WIRE = e.REWINDER, e.BATTERIES, e.RADAR, e.STABILIZER, e.COFFEE_MUG


def rewind(rule: Ruling) -> None:
    require(rule.state.dial < FURTHEST, "dial_is_back")
    rule(m.Dial(steps=rule.state.dial + 1))


def radar(rule: Ruling, number: int) -> None:
    state = rule.state
    holders = {at[0] for player in state.left for at in state.sorted_hand(player) if state.tile(at).wire == str(number)}
    rule(m.Echo(number=number, stands=tuple(stand in holders for stand in range(len(state.stands)))))


def use(rule: Ruling, move: m.Use) -> None:
    state = rule.state
    require(move.card in WITHOUT_A_WIRE or not state.setup.pi_deals, "not_understood")
    require(move.by in (None, *state.setup.players), "not_understood")
    player = state.active if move.card in e.OWN_TURN else move.by
    turns.spend(rule, move.card, player)
    match move.card:
        case e.REWINDER:
            rewind(rule)
        case e.BATTERIES:
            require(0 < len(move.players) <= 2 and {*move.players} <= state.flat, "one_or_two_spent")
            rule(m.Recharged(players=move.players))
        case e.COFFEE_MUG:
            require(len(move.players) == 1 and move.players[0] in state.mates(state.active), "needs_wires")
            lay(rule, next=move.players[0], asks=())
            turns.finish(rule, Deed(kind="mug"))
        case e.RADAR if state.setup.pi_deals:
            require(state.stock.get(str(move.number)), "not_understood")
            radar(rule, move.number or 0)
        case e.POST_IT | e.SINGLE_LABEL:
            rule(m.Expected(token=m.Lying(kind="token")))
        case e.GRAPPLING_HOOK:
            require(player and len(move.players) == 1 and move.players[0] in state.mates(player), "needs_wires")
            rule(m.Joined(player=player or m.TEAM, giver=move.players[0]))


# Where the Pi holds the wires


def point(rule: Ruling, move: m.Point) -> None:
    state = rule.state
    require(move.card in (e.POST_IT, e.SINGLE_LABEL), "not_understood")
    if state.opening:
        require(move.player == state.active and move.card == e.POST_IT, "out_of_turn")
    else:
        turns.spend(rule, move.card, move.player)
    if move.card == e.SINGLE_LABEL:
        require(move.own in tokens.singles(state, move.player), "no_twin_on_the_stand")
        rule(m.Signed(sign="x1", place=move.own))
    else:
        require(move.own in tokens.places(state, move.player), "token_on_blue")
        tokens.put(rule, move.own)


def labels(state: State, player: int, equal: bool) -> list[Place]:
    """Where such a label would be true."""
    places = {place for place in state.places() if not state.tile(place).marking}
    hand = state.hand(player)
    pairs = ((place, (place[0], place[1] + 1)) for place in sorted(places) if (place[0], place[1] + 1) in places)
    return [a for a, b in pairs if (a in hand or b in hand) and (state.tile(a).value == state.tile(b).value) == equal]


def label(rule: Ruling, move: m.Label) -> None:
    turns.spend(rule, e.LABEL_EQUAL if move.equal else e.LABEL_UNEQUAL, move.player)
    require(move.own in labels(rule.state, move.player, move.equal), "label_must_be_true")
    rule(move)


def offer(rule: Ruling, move: m.Offer) -> None:
    state = rule.state
    turns.spend(rule, e.WALKIE_TALKIES, move.player)
    require(move.own in state.hand(move.player), "name_your_own")
    require(move.mate in state.mates(move.player), "needs_wires")
    require(move.own in state.sorted_hand(move.player) and state.sorted_hand(move.mate), "no_equipment_there")
    rule(move)


def swap(rule: Ruling, one: Place, other: Place) -> None:
    state = rule.state

    def instead_of(gone: Place, new: Place) -> Place:
        return stands.sorted_in(stands.without(state.stands, gone), gone[0], state.tile(new).wire)

    rule(m.Swapped(left=(one, other), arrived=(instead_of(one, other), instead_of(other, one))))


def grab(rule: Ruling, move: m.Grab) -> None:
    state = rule.state
    turns.spend(rule, e.GRAPPLING_HOOK, move.player)
    require(any(move.target in state.hand(mate) for mate in state.mates(move.player)), "aim_at_a_teammate")
    require(not state.tile(move.target).marking, "no_equipment_there")
    require(move.stand in state.setup.stands_of(move.player), "not_understood")
    place = stands.sorted_in(state.stands, move.stand, state.tile(move.target).wire)
    rule(m.Joined(player=move.player, place=place, giver=state.owner(move.target), left=move.target))


def sort_in(rule: Ruling, player: int, stand: int, wire: str | None) -> None:
    """A wire from elsewhere. Real ones are not the Pi's to know."""
    place = stands.sorted_in(rule.state.stands, stand, wire) if wire else None
    rule(m.Joined(player=player, place=place, wire=wire))
