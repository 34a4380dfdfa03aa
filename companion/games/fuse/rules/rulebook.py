"""The rules of FUSE: a state and a move in, events or a refusal out."""

from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules import placing, rolling, score_sheet
from companion.games.fuse.rules.setup import CENTRE, Way
from companion.games.fuse.rules.state import Ruling, State, evolve
from errors import require

_EVERY_WAY = m.Begin, m.End, m.Mark
_WITH_DICE = *_EVERY_WAY, m.Deal, m.Roll, m.Misread, m.Redraw, m.Reroll, m.Pass, m.Take
_REAL_CARDS = m.Put, m.Sight, m.Correct, m.Vouch, m.SetAside, m.BringBack, m.PutBack, m.Reveal, m.Fuse, m.BagHolds
MOVES: dict[Way, tuple[type, ...]] = {
    "referee": (*_WITH_DICE, *_REAL_CARDS, m.Clear, m.Tally),
    "no_cards": (*_WITH_DICE, m.Shuffle, m.Place, m.GiveBack, m.Clear),
    "screens": (*_EVERY_WAY, m.Shuffle, m.Deal, m.Draw, m.RollAgain, m.Place, m.GiveBack, m.Take),
    "clock": (*_EVERY_WAY, m.Tally),
}


def is_dealt(state: State) -> bool:
    full = all(len(hand) == state.setup.cards_each for hand in state.hands.values()) and len(state.centre) == CENTRE
    return full or state.setup.way == "clock"


def next_place(state: State) -> int | None:
    """The first that the deal has left room in."""
    rooms = {player: state.setup.cards_each - len(hand) for player, hand in state.hands.items()}
    return next((place for place, room in (rooms | {m.MIDDLE: CENTRE - len(state.centre)}).items() if room), None)


def _deal(rule: Ruling, deal: m.Deal) -> None:
    setup = rule.state.setup
    cards = [*deal.centre, *(card for hand in deal.hands for card in hand)]
    require(len(deal.hands) == len(setup.players) and set(cards) <= setup.bombs.keys(), "not_understood")
    require(len(set(cards)) == len(cards), "not_understood")
    require(len(deal.centre) <= CENTRE and all(len(hand) <= setup.cards_each for hand in deal.hands), "no_room")
    rule(deal)


def _put(rule: Ruling, put: m.Put) -> None:
    places = {m.MIDDLE: rule.state.centre, **rule.state.hands}
    goal = next_place(rule.state) if put.place == "next" else put.place
    require(put.place != "next" or goal is not None, "no_room")
    require(goal in (None, *places), "not_understood")
    centre, *hands = (
        (*(card for card in cards if card and card != put.card), *[put.card] * (place == goal))
        for place, cards in places.items()
    )
    _deal(rule, m.Deal(hands=tuple(hands), centre=centre))


def _prepare(rule: Ruling, move: m.Shuffle | m.Deal | m.Put | m.Begin) -> None:
    require(not rule.state.begun, "already_begun")
    if isinstance(move, m.Put):
        _put(rule, move)
    elif isinstance(move, m.Deal):
        _deal(rule, move)
    else:
        require(isinstance(move, m.Shuffle) or is_dealt(rule.state), "deal_the_bombs")
        rule(move)


def _fuse(rule: Ruling, fuse: m.Fuse) -> None:
    require(fuse.sign not in rule.state.fuses, "stale")
    require(len(rule.state.fuses) < rule.state.setup.fuse_cards, "six_fuses")
    rule(fuse)
    rolling.demand(rule, (fuse.sign,))


def _take(rule: Ruling, take: m.Take) -> None:
    state = rule.state
    require(take.player in state.hands, "not_understood")
    require(state.needs_a_card(take.player), "defuse_first")
    if state.setup.way == "referee" and state.is_new(take.card):  # it was taken before the camera saw it
        rule(m.Reveal(card=take.card))
    require(take.card in rule.state.centre, "stale")
    rule(take)
    while rule.state.pile and None in rule.state.centre:
        if isinstance(drawn := rule.state.pile[0], str):
            _fuse(rule, m.Fuse(sign=drawn))
        else:
            rule(m.Reveal(card=drawn))


def _end(rule: Ruling, end: m.End) -> None:
    """Where the Pi holds the cards, it knows when the game is won or the bag is empty."""
    if end.outcome in ("won", "empty_bag"):
        require(rule.state.begun, "not_begun")
        require(not rule.state.setup.pi_deals, "not_understood")
    rule(end)


def _play(rule: Ruling, move: m.Move) -> None:
    state = rule.state
    match move:
        case m.Roll():
            rolling.roll(rule, move)
        case m.Reroll():
            rolling.reroll(rule, move)
        case m.Draw():
            rolling.draw(rule, move)
        case m.RollAgain():
            rolling.roll_again(rule, move)
        case m.Place():
            placing.place(rule, move)
        case m.GiveBack():
            placing.give_back(rule, move)
        case m.Sight():
            placing.catch_up(rule, move.card, move.dice)
        case m.Correct():
            placing.correct(rule, move)
        case m.Vouch():
            placing.vouch(rule, move)
        case m.Clear():
            placing.clear(rule, move)
        case m.Take():
            _take(rule, move)
        case m.Fuse():
            _fuse(rule, move)
        case m.SetAside():
            placing.set_aside(rule, move)
        case m.BringBack():
            gone = [defused for defused in state.defused if defused.card == move.card]
            require(gone and None in state.hands[gone[0].player], "stale")
            rule(move)
        case m.PutBack():
            require(move.card in (*state.loads, *state.centre), "stale")
            rule(move)
        case m.Reveal():
            require(state.is_new(move.card), "stale")
            rule(move)
        case m.Misread():
            require(move.was in state.turn.roll, "stale")
            require(not (state.setup.pi_deals and move.die) or rolling.may_be(state, move), "five_of_a_colour")
            rule(move)
        case m.Redraw():
            require(state.turn.roll, "stale")
            rule(move)
        case m.Pass():
            require(move.player in state.hands, "not_understood")
            rule(move)
        case m.BagHolds():
            require(state.bag_is_short, "stale")
            rule(move)


def _settle(rule: Ruling) -> None:
    state = rule.state
    if state.taken >= state.setup.to_defuse and not (state.setup.level == "insane" and state.loads):
        rule(m.End(outcome="won"))
        return
    rolling.settle(rule)
    if state.setup.pi_deals and rule.state.bag_is_short:
        rule(m.End(outcome="empty_bag"))


def decide(state: State, move: m.Move) -> list[m.Event]:
    rule = Ruling(state, evolve)
    require(isinstance(move, MOVES[state.setup.way]), "not_understood")
    require(not state.outcome or isinstance(move, m.Tally | m.Mark), "game_over")
    match move:
        case m.End():
            _end(rule, move)
        case m.Tally():
            require(state.tally.get(move.points, 0) + move.by >= 0, "stale")
            require(move.by < 0 or move.points in score_sheet.may_tally(state), "not_in_this_game")
            rule(move)
        case m.Mark():
            rule(move)
        case m.Shuffle() | m.Deal() | m.Put() | m.Begin():
            _prepare(rule, move)
        case _:
            require(state.begun, "not_begun")
            _play(rule, move)
            _settle(rule)
    return rule.events
