"""What everyone may see. Every field is listed here on purpose; the Pi's pile is not among them."""

from collections.abc import Callable, Sequence

from companion.core.records import View
from companion.core.views import Result, Views
from companion.games.fuse.bots import coach
from companion.games.fuse.panel import panel, sound
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules import rulebook, score_sheet, scoring
from companion.games.fuse.rules.bomb import Bomb, Load
from companion.games.fuse.rules.contract import is_a_turn, status
from companion.games.fuse.rules.deck import POINTS
from companion.games.fuse.rules.dice import UNSEEN, are_in_the_set
from companion.games.fuse.rules.difficulty import can_finish
from companion.games.fuse.rules.moves import Step
from companion.games.fuse.rules.setup import CENTRE
from companion.games.fuse.rules.state import State

LOGGED = 8  # steps
NEWSWORTHY = m.Flagged, m.Fuse, m.Unused, m.Defused, m.Clear  # the weightiest first


def drawing(bomb: Bomb, marks: Callable[[int], View] = lambda _: {}) -> View:
    """A card's lines, each of links and spaces."""

    def space(number: int) -> View:
        return {"space": number, "signs": bomb.spaces[number].signs, "either": bomb.spaces[number].either}

    lines = [[space(part) | marks(part) if isinstance(part, int) else part for part in line] for line in bomb.lines]
    return {"shape": bomb.shape, "lines": lines}


def _aim(bomb: Bomb, load: Load, die: str, homes: list[int]) -> list[int]:
    """The spaces that a tap on the whole card may mean. With no home there, the one that best tells why."""
    if homes:
        return [space for place, space in enumerate(homes) if not any(bomb.are_alike(space, o) for o in homes[:place])]
    open_ = bomb.open_spaces(load)
    empty = (space for space, there in enumerate(load) if not there)
    return [max(empty, key=lambda space: (die in bomb.spaces[space].faces, space in open_))]


def _card(state: State, card: int, homes: dict[str, list[tuple[int, int]]], due: Sequence[tuple[int, int]]) -> View:
    bomb = state.bomb(card)
    load = state.loads.get(card, bomb.bare)
    wrong = bomb.misfits(load)

    def marks(space: int) -> View:
        takes = [die for die, places in homes.items() if (card, space) in places]
        return {"die": load[space], "wrong": space in wrong, "due": (card, space) in due, "takes": takes}

    def aim(die: str) -> View:
        here = [space for home, space in homes[die] if home == card]
        return {"die": die, "fits": bool(here), "spaces": _aim(bomb, load, die, here)}

    return drawing(bomb, marks) | {
        "aims": list(map(aim, homes)),
        "due": [space for home, space in due if home == card],
        "why": bomb.broken_rule(load),
        "number": card,
        "points": state.setup.bombs[card].points,
        "flagged": state.is_flagged(card),
        "stuck": any(load) and not wrong and UNSEEN not in load and not can_finish(bomb, load),
    }


def _seat(state: State, player: int, homes: dict[str, list[tuple[int, int]]]) -> View:
    due = state.due(player)
    allowed = {die: [] if due else places for die, places in homes.items()}
    cards = [_card(state, card, allowed, due) if card else None for card in state.hands[player]]
    return {
        "player": player,
        "cards": cards,
        "flagged": next((card for card in cards if card and card["flagged"]), None),
        "owes": state.owes[player][0] if due else (),
        "last_defused": next((defused.card for defused in state.defused[::-1] if defused.player == player), None),
        "needs_a_card": state.needs_a_card(player),
        "too_hard": not state.begun and not state.setup.may_open_with(state.cards(player)),
    }


def _gist(step: Step) -> View:
    event = next((event for kind in NEWSWORTHY for event in step.events if isinstance(event, kind)), None)
    return {"step": step.id, **(event or next((e for e in step.events if e.type != "pass"), step.move)).model_dump()}


def _deal(state: State) -> View:
    setup = state.setup
    hands = list(state.hands.values())
    return {
        "dealt": rulebook.is_dealt(state),
        "cards_each": setup.cards_each,
        "to_deal": CENTRE + setup.cards_each * len(hands),
        "full_draw": setup.dice_each * len(hands),
        "next_place": rulebook.next_place(state),
        "turned": None if state.begun else {"type": "deal", "hands": hands[1:] + hands[:1], "centre": state.centre},
        "not_in_play": not state.begun and not {*state.loads, *state.centre} <= {*setup.in_play},
    }


def public(state: State, steps: Sequence[Step]) -> View:
    setup = state.setup
    turn = state.turn
    loose = [*turn.roll, *turn.strays * setup.pi_deals]
    homes = {die: list(state.homes(die)) for die in loose if setup.pi_deals}
    ended = next((step for step in steps[::-1] if isinstance(step.events[-1], m.End)), None) if state.outcome else None
    return {
        **setup.model_dump(include={"way", "level", "deck", "variants"}),
        "lesson": coach.lesson(state) if setup.guided and not state.outcome else None,
        "to_defuse": setup.to_defuse,
        **_deal(state),
        "begun": state.begun,
        "seats": [_seat(state, player, homes) for player in setup.players],
        "centre": [card and _card(state, card, {}, ()) for card in state.centre],
        "unseen": [card for card in setup.bombs if state.is_new(card)] if setup.way == "referee" else [],
        "to_go": setup.to_defuse - state.taken + len(state.loads) * (setup.level == "insane"),
        "may_reveal": state.may_reveal,
        "fuses": state.fuses,
        "fuses_left": setup.fuse_cards - len(state.fuses),
        "bag": turn.player,
        "in_bag": state.in_bag,
        "bag_is_short": state.begun and setup.way == "referee" and state.bag_is_short,
        "is_settled": state.is_settled,
        "to_draw": state.to_draw,
        "draw": state.draw,
        "rolled": state.rolled,
        "roll": [
            {"die": die, "twin": loose[:n].count(die), "stray": n >= len(turn.roll)} for n, die in enumerate(loose)
        ],
        "homeless": [die for die, places in homes.items() if not places],
        "too_many_of_a_colour": setup.pi_deals and not are_in_the_set(state.out_of_the_bag),
        "tally": {points: state.tally.get(points, 0) for points in (*POINTS, 0)},
        "by_points": sorted(score_sheet.defused_by_points(state).items()),
        "may_tally": score_sheet.may_tally(state),
        "ending": scoring.result(state, steps),
        "end_step": ended.id if ended and is_a_turn(ended.move) else None,
        "log": [_gist(step) for step in steps[-LOGGED:] if state.begun and is_a_turn(step.move)],
    }


class FuseViews(Views[State, m.Move, m.Event]):
    panel = staticmethod(panel)
    sound = staticmethod(sound)
    is_replayed = staticmethod(is_a_turn)

    def view(self, state: State, steps: Sequence[Step], player: int | None) -> View:
        return public(state, steps)

    def result(self, state: State, steps: Sequence[Step]) -> Result:
        setup = state.setup
        ending = scoring.result(state, steps) or {}
        return Result(
            level=setup.level,
            outcome=ending["outcome"],
            players=setup.players,
            winners=status(state).winners,
            details=ending,
            merit=None if ending["untallied"] else ending["score"],
            marked=state.marked,
            assisted=setup.hinted,
            scores=dict.fromkeys(setup.players, int(ending["score"])),
        )
