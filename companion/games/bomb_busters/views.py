"""What everyone may see, and what one seat may. Every field is listed here on purpose."""

from collections.abc import Sequence

from companion.core.records import View
from companion.core.views import Result, Views
from companion.games.bomb_busters.panel import panel, sound
from companion.games.bomb_busters.rules import dealt, news, rulebook
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.contract import is_a_turn, status
from companion.games.bomb_busters.rules.equipment import DOUBLE_DETECTOR, UNLOCKED_BY
from companion.games.bomb_busters.rules.moves import Step
from companion.games.bomb_busters.rules.setup import FREE_PLAY
from companion.games.bomb_busters.rules.state import State
from companion.games.bomb_busters.rules.wires import RED, YELLOW


def _tile(state: State, place: tuple[int, int], is_open: bool) -> View:
    tile = state.tile(place)
    shows = tile.cut or is_open
    return {
        "place": place,
        "wire": tile.wire if shows else None,
        "value": tile.value if shows else None,
        "cut": tile.cut,
        "token": tile.value if tile.token else None,
        "equals_next": tile.equals_next,
    }


def _seat(state: State, player: int, is_open: bool) -> View:
    stands = [stand for stand, owner in enumerate(state.setup.owners) if owner == player]
    cut = (str(piece.value) for piece in state.lying if piece.kind == "tile" and piece.player == player)
    return {
        "player": player,
        "left": state.left.get(player, 0),
        "has_detector": player not in state.flat,
        "stands": [[_tile(state, p, is_open) for p in state.places() if p[0] == n] for n in stands if state.stands],
        "cut": sorted(cut, key=lambda value: (len(value), value)),
    }


def _card(state: State, card: int) -> View:
    unlocked = state.cut.count(str(card)) >= UNLOCKED_BY
    if card in state.in_use:
        return {"card": card, "state": "in_use"}
    if card in state.spent:
        return {"card": card, "state": "spent"}
    return {"card": card, "state": "ready" if unlocked else "locked"}


def _own(state: State, player: int) -> View:
    hand = {state.tile(place).value: place for place in state.hand(player)}
    solos = {value: dealt.solo_wires(state, player, value) for value in hand}
    return {
        "hand": state.hand(player),
        "blues": dealt.blues(state, player),
        "solos": [{"value": value, "count": len(all_), "own": all_[0]} for value, all_ in solos.items() if all_],
        "equal": dealt.labels(state, player, True),
        "unequal": dealt.labels(state, player, False),
        "choices": dealt.choices(state) if state.chooser == player else [],
    }


def _seating(state: State, steps: Sequence[Step]) -> View | None:
    """Until the first cut or miss: whose the opening tokens were taken to be, and how to pass each on by a seat."""
    openings = ((step.id, step.move.tokens) for step in steps[:2] if isinstance(step.move, m.Open) and step.move.tokens)
    step, tokens = next(openings, (None, ()))
    if not step or state.cut or state.misses:
        return None
    turned = (
        token.model_copy(update={"player": state.setup.after(token.player)[0]}) for token in tokens if token.player
    )
    return {
        "step": step,
        "tokens": sorted((token.player, token.value) for token in tokens),
        "turned": m.Open(tokens=tuple(turned)).model_dump(),
    }


def _first_letters(state: State) -> list[int]:
    """Of each stand. A player's second goes on where their first ends, so that a letter names one wire."""
    stands = list(zip(state.setup.owners, state.counts or state.setup.counts, strict=True))
    return [sum(count for other, count in stands[:stand] if other == owner) for stand, (owner, _) in enumerate(stands)]


def result(state: State) -> View | None:
    if not state.outcome:
        return None
    return {
        **state.setup.model_dump(include={"way", "number"}),
        "outcome": state.outcome,
        "misses": state.misses,
        "left": sum(state.left.values()),
        "assisted": state.assisted,
        "marked": state.marked,
    }


def view(state: State, steps: Sequence[Step], viewer: int | None, laid_open: bool = False) -> View:
    """`steps` are those that could be undone. The rules forbid recalling any but the last."""
    setup = state.setup
    actions = news.actions(steps if state.assist or state.outcome else steps[-2:])
    return {
        **setup.model_dump(include={"way", "number"}),
        **setup.mission.model_dump(include={"blue", "red", "yellow"}),
        **state.kit.model_dump(include={"reds", "yellows"}),
        "owners": setup.owners,
        "counts": state.counts or setup.counts,
        "first_letters": _first_letters(state),
        "attempts": len(state.cut) + state.misses,
        "cards": setup.mission.cards,
        "confirmed": bool(state.counts),
        "opening": state.opening,
        "seating": _seating(state, steps),
        "echo": state.echo and state.echo.model_dump(),
        "counted": state.has_seen_a_miss,
        "active": state.active,
        "chooser": state.chooser,
        "asked": state.asked.type if state.asked else None,
        "dial": state.dial,
        "seats": [
            _seat(state, player, laid_open or bool(state.outcome) or player == viewer) for player in setup.players
        ],
        "uncut": {
            value: state.uncut(value) for value in setup.wires if value not in (RED, YELLOW) or setup.wires[value]
        },
        "equipment": [_card(state, card) for card in state.kit.equipment],
        "detecting": DOUBLE_DETECTOR in state.in_use,
        "by_hand": rulebook.may_go_by_hand(state),
        "last": actions[-1] if actions else None,
        "fresh": sorted(news.places(actions[-1])) if actions else [],
        "assist": state.assist,
        "history": actions if state.assist or state.outcome else [],
        "ending": result(state),
        "own": _own(state, viewer) if setup.pi_deals and viewer is not None and viewer in setup.players else None,
    }


class BombBustersViews(Views[State, m.Move, m.Event]):
    panel = staticmethod(panel)
    sound = staticmethod(sound)
    is_replayed = staticmethod(is_a_turn)

    def view(self, state: State, steps: Sequence[Step], player: int | None) -> View:
        return view(state, [step for step in steps if is_a_turn(step.move)], player)

    def result(self, state: State, steps: Sequence[Step]) -> Result:
        setup = state.setup
        holds_records = state.outcome == "defused" and setup.number != FREE_PLAY
        return Result(
            level=str(setup.number or "free"),
            outcome=str(state.outcome),
            players=setup.players,
            winners=status(state).winners,
            details={"number": setup.number, "misses": state.misses},
            merit=-state.misses if holds_records else None,
            marked=state.marked,
            assisted=state.assisted,
        )

    def replayed(self, state: State, steps: Sequence[Step]) -> View:
        return view(state, [step for step in steps if is_a_turn(step.move)], None, laid_open=True)
