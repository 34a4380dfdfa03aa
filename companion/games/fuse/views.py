"""What everyone may see. Every field is listed here on purpose; the Pi's pile is not among them."""

from collections.abc import Callable, Sequence

from companion.game import Step, View
from companion.games.fuse import moves as m
from companion.games.fuse import rules, score_sheet, scoring
from companion.games.fuse.bomb import Bomb
from companion.games.fuse.deck import POINTS
from companion.games.fuse.dice import UNSEEN, are_in_the_set
from companion.games.fuse.difficulty import can_finish
from companion.games.fuse.setup import CENTRE, FUSES
from companion.games.fuse.state import Ship

LOGGED = 8  # steps
NEWSWORTHY = m.Flagged, m.Fuse, m.Unused, m.Defused, m.Clear  # the weightiest first


def drawing(bomb: Bomb, marks: Callable[[int], View] = lambda _: {}) -> View:
    """A card's lines, each of links and spaces."""

    def space(number: int) -> View:
        return {"space": number, "signs": bomb.spaces[number].signs, "either": bomb.spaces[number].either}

    lines = [[space(part) | marks(part) if isinstance(part, int) else part for part in line] for line in bomb.lines]
    return {"shape": bomb.shape, "lines": lines}


def _card(ship: Ship, card: int, homes: dict[str, list[tuple[int, int]]], due: Sequence[tuple[int, int]]) -> View:
    bomb = ship.bomb(card)
    load = ship.loads.get(card, bomb.bare)
    wrong = bomb.misfits(load)

    def marks(space: int) -> View:
        takes = [die for die, places in homes.items() if (card, space) in places]
        return {"die": load[space], "wrong": space in wrong, "due": (card, space) in due, "takes": takes}

    return drawing(bomb, marks) | {
        "number": card,
        "points": ship.setup.bombs[card].points,
        "flagged": ship.is_flagged(card),
        "stuck": any(load) and not wrong and UNSEEN not in load and not can_finish(bomb, load),
    }


def _seat(ship: Ship, player: int, homes: dict[str, list[tuple[int, int]]]) -> View:
    due = ship.due(player)
    cards = [_card(ship, card, {} if due else homes, due) if card else None for card in ship.hands[player]]
    return {
        "player": player,
        "cards": cards,
        "flagged": next((card["number"] for card in cards if card and card["flagged"]), None),
        "owes": ship.owes[player][0] if due else (),
        "last_defused": next((defused.card for defused in ship.defused[::-1] if defused.player == player), None),
        "needs_a_card": ship.needs_a_card(player),
        "too_hard": not ship.begun and not ship.setup.may_open_with(ship.cards(player)),
    }


def _gist(step: Step) -> View:
    event = next((event for kind in NEWSWORTHY for event in step.events if isinstance(event, kind)), None)
    return {"step": step.id, **(event or next((e for e in step.events if e.type != "pass"), step.move)).model_dump()}


def _deal(ship: Ship) -> View:
    setup, hands = ship.setup, list(ship.hands.values())
    return {
        "dealt": rules.is_dealt(ship),
        "cards_each": setup.cards_each,
        "to_deal": CENTRE + setup.cards_each * len(hands),
        "full_draw": setup.dice_each * len(hands),
        "next_place": rules.next_place(ship),
        "turned": None if ship.begun else {"type": "deal", "hands": hands[1:] + hands[:1], "centre": ship.centre},
        "six_too_many": not ship.begun and not {*ship.loads, *ship.centre} <= {*setup.in_play},
    }


def public(ship: Ship, steps: Sequence[Step], is_turn: Callable[[m.Move], bool]) -> View:
    setup, turn = ship.setup, ship.turn
    loose = [*turn.roll, *turn.strays * setup.pi_deals]
    homes = {die: list(ship.homes(die)) for die in loose if setup.pi_deals}
    ended = next((step for step in steps[::-1] if isinstance(step.events[-1], m.End)), None) if ship.outcome else None
    return {
        **setup.model_dump(include={"way", "level", "variants"}),
        "to_defuse": setup.to_defuse,
        **_deal(ship),
        "begun": ship.begun,
        "seats": [_seat(ship, player, homes) for player in setup.players],
        "centre": [card and _card(ship, card, {}, ()) for card in ship.centre],
        "unseen": [card for card in setup.bombs if ship.is_new(card)] if setup.way == "referee" else [],
        "to_go": setup.to_defuse - ship.taken + len(ship.loads) * (setup.level == "insane"),
        "may_reveal": setup.way == "referee"
        and None in ship.centre
        and bool(ship.deck_left or len(ship.fuses) < FUSES),
        "fuses": ship.fuses,
        "fuses_left": FUSES - len(ship.fuses),
        "bag": turn.player,
        "in_bag": ship.in_bag,
        "bag_is_short": ship.begun and setup.way == "referee" and ship.bag_is_short,
        "to_draw": ship.to_draw,
        "draw": ship.draw,
        "rolled": ship.rolled,
        "roll": [
            {"die": die, "twin": loose[:n].count(die), "stray": n >= len(turn.roll)} for n, die in enumerate(loose)
        ],
        "too_many_of_a_colour": setup.pi_deals and not are_in_the_set(ship.out_of_the_bag),
        "tally": {points: ship.tally.get(points, 0) for points in (*POINTS, 0)},
        "may_tally": score_sheet.may_tally(ship),
        "ending": scoring.result(ship, steps),
        "end_step": ended.id if ended and is_turn(ended.move) else None,
        "log": [_gist(step) for step in steps[-LOGGED:] if ship.begun and is_turn(step.move)],
    }
