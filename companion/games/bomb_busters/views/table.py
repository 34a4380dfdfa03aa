"""What everyone may see, and what one seat may. Every field is listed here on purpose."""

from collections.abc import Sequence

from companion.core.records import View
from companion.core.views import Result, Views
from companion.games.bomb_busters.panel import panel, sound
from companion.games.bomb_busters.rules import lessons, limits, news, opening, reported, rulebook
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.contract import STOPWATCH_S, is_a_turn, is_timed, status
from companion.games.bomb_busters.rules.equipment import DOUBLE_DETECTOR, UNLOCKED_BY
from companion.games.bomb_busters.rules.moves import Step
from companion.games.bomb_busters.rules.stands import Place
from companion.games.bomb_busters.rules.state import State
from companion.games.bomb_busters.rules.wires import AS_RED, value_of
from companion.games.bomb_busters.views import choices

EVERYTHING = -99  # as a viewer
WITHHELD = "no_character_yet", "handicapped"  # the rules by which a player has no character at all


def _tile(state: State, place: Place, viewer: int | None) -> View:
    tile = state.tile(place)
    is_own = viewer == state.owner(place)
    faces_the_viewer = viewer in state.left and is_own != (tile.marking == "outward") and not state.board.briefing
    wire = tile.wire if tile.shows is None or viewer == EVERYTHING else tile.shows
    shows = tile.cut or faces_the_viewer or viewer == EVERYTHING
    return {
        "place": place,
        "wire": wire.removesuffix(f".{AS_RED}") if shows else None,
        "value": value_of(wire) if shows else None,
        "cut": tile.cut,
        "token": tile.value if tile.token else None,
        "signs": tile.signs,
        "marking": None if tile.cut else tile.marking,
        "equals_next": tile.equals_next,
    }


def _character(state: State, player: int) -> int | None:
    """None while a mechanism withholds it."""
    card = state.character(player)
    return None if limits.card_bar(state, player, card, True) in WITHHELD else card


def _seat(state: State, player: int, viewer: int | None) -> View:
    stands = state.setup.stands_of(player)
    cut = (str(piece.value) for piece in state.lying if piece.kind == "tile" and piece.player == player)
    return {
        "player": player,
        "left": state.left.get(player, 0),
        "character": _character(state, player),
        "is_charged": player not in state.flat,
        "may_take": opening.characters(state, player) if state.board.briefing else [],
        "opens_as_usual": opening.is_usual(state, player),
        "stands": [
            [_tile(state, (n, at), viewer) for at in range(len(state.stands[n]))] for n in stands if state.stands
        ],
        "beside": [value for stand, value in state.board.beside if stand in stands],
        "cut": []
        if "cuts" in state.board.forgotten and not state.outcome
        else sorted(cut, key=lambda value: (len(value), value)),
    }


def _card(state: State, card: int) -> View:
    value, count = UNLOCKED_BY[card]
    is_gone = card in state.spent or card in state.board.discarded
    told = (
        "in_use"
        if card in state.in_use & state.spent
        else "spent"
        if is_gone
        else "ready"
        if state.is_ready(card)
        else "locked"
    )
    return {"card": card, "state": told, "value": value, "count": count}


def _announcement(steps: Sequence[Step]) -> View | None:
    """The latest event of a timed mission."""
    chimes = (step for step in reversed(steps) if isinstance(step.move, m.Chime))
    told = ({"step": step.id, "lines": lines} for step in chimes if (lines := list(news.lines(step))))
    return next(told, None)


def _seating(state: State, steps: Sequence[Step]) -> View | None:
    """Until the first cut or miss: whose the opening tokens were taken to be, and how to pass each on by a seat."""
    openings = ((step.id, step.move.tokens) for step in steps[:8] if isinstance(step.move, m.Open) and step.move.tokens)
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
    stands = list(zip(state.setup.owners, map(len, state.stands) if state.stands else state.setup.counts, strict=True))
    return [sum(count for other, count in stands[:stand] if other == owner) for stand, (owner, _) in enumerate(stands)]


def _lessons(state: State, steps: Sequence[Step]) -> View:
    learnt = lessons.learnt(state, steps)
    return {"learnt": {lesson: lesson in learnt for lesson in lessons.LESSONS}, "now": lessons.current(state, steps)}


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
    """The rules forbid recalling any turn but the last."""
    setup = state.setup
    turns = [step for step in steps if is_a_turn(step.move)]
    actions = news.actions(turns) if state.assist or state.outcome else news.last_actions(turns)
    latest = next((action for action in actions[:-3:-1] if action["lines"]), None)  # a claim has nothing to tell
    forgotten = () if state.outcome else state.board.forgotten
    is_seated = setup.pi_deals and viewer is not None and viewer in setup.players and not state.board.briefing
    return {
        **setup.model_dump(include={"way", "number"}),
        **setup.mission.model_dump(include={"blue", "red", "yellow", "name", "note", "characters", "minutes"}),
        **(m.Kit() if "markers" in forgotten else state.kit).model_dump(include={"reds", "yellows"}),
        "is_own": setup.is_own,
        "has_lamps": "lamps" not in forgotten,
        "mechanisms": [{"name": each.name, "mode": each.mode} | each.view(state, viewer) for each in state.mechanisms],
        "board": state.board.model_dump(),
        "choices": choices.of_mechanisms(state, viewer),
        "stopwatch": STOPWATCH_S if is_timed(state) else None,
        "announcement": _announcement(steps),
        "turn": state.actions,
        "owners": setup.owners,
        "counts": state.counts or setup.counts,
        "first_letters": _first_letters(state),
        "attempts": len(state.cut) + state.misses,
        "cards": setup.mission.cards,
        "confirmed": bool(state.counts),
        "opening": state.opening,
        "seating": _seating(state, turns),
        "echo": state.echo and state.echo.model_dump(),
        "counted": state.has_seen_a_miss,
        "active": state.active,
        "chooser": state.chooser,
        "asked": state.asked.type if state.asked else None,
        "dial": state.dial,
        "seats": [
            _seat(state, player, EVERYTHING if laid_open or state.outcome else viewer) for player in setup.players
        ],
        "uncut": {value: state.uncut(value) for value, count in state.stock.items() if count},
        "alone": {value: reported.solo_count(state, value) for value in state.stock},
        "equipment": [_card(state, card) for card in state.kit.equipment],
        "detecting": DOUBLE_DETECTOR in state.in_use,
        "by_hand": rulebook.may_go_by_hand(state),
        "last": actions[-1] if actions else None,
        "news": latest,
        "fresh": sorted(news.places(latest)) if latest else [],
        "assist": state.assist,
        "history": actions if state.assist or state.outcome else [],
        "ending": result(state),
        "lessons": _lessons(state, steps) if setup.is_guided else None,
        "own": choices.of_a_hand(state, viewer) if is_seated and viewer else None,
    }


class BombBustersViews(Views[State, m.Move, m.Event]):
    panel = staticmethod(panel)
    sound = staticmethod(sound)
    is_replayed = staticmethod(is_a_turn)

    def view(self, state: State, steps: Sequence[Step], player: int | None) -> View:
        return view(state, steps, player)

    def result(self, state: State, steps: Sequence[Step]) -> Result:
        setup = state.setup
        holds_records = state.outcome == "defused" and setup.is_numbered
        return Result(
            level="first" if setup.is_guided else str(setup.number or "free"),
            outcome=str(state.outcome),
            players=setup.players,
            winners=status(state).winners,
            details={"number": setup.number, "misses": state.misses, "own": setup.is_own, "name": setup.mission.name},
            merit=-state.misses if holds_records else None,
            marked=state.marked,
            assisted=state.assisted,
        )

    def replayed(self, state: State, steps: Sequence[Step]) -> View:
        return view(state, steps, None, laid_open=True)
