"""Explosiv as the table sees it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import get_args

from pydantic import TypeAdapter

from companion.game import Game, Puzzle, Step, View
from companion.games.explosiv import drama, layout, opponent, rules, views
from companion.games.explosiv import moves as m
from companion.games.explosiv.follower import Follower
from companion.games.explosiv.reference import greedy
from companion.games.explosiv.setup import FEWEST_PLAYERS, MOST_GAMES, MOST_PLAYERS, Options, Setup, Suit, load_pile
from companion.games.explosiv.state import Board, evolve
from companion.records import BOTS, bots_again, require
from companion.storage.results import Result
from vision.teach.boxes import EXPLOSIV, EXPLOSIV_PRINTED

MOVES: TypeAdapter[m.Move] = TypeAdapter(m.Move)
EVENTS: TypeAdapter[m.Event] = TypeAdapter(m.Event)
BOXES = {"box": EXPLOSIV, "printed": EXPLOSIV_PRINTED}


class Explosiv(Game[Board]):
    parse_setup = staticmethod(Setup.model_validate)
    parse_move = staticmethod(MOVES.validate_python)
    parse_event = staticmethod(EVENTS.validate_python)
    start = staticmethod(Board)
    lay_out = staticmethod(layout.lay_out)
    decide = staticmethod(rules.decide)
    evolve = staticmethod(evolve)
    panel = staticmethod(drama.panel)
    sound = staticmethod(drama.sound)
    amends = staticmethod(rules.amends)
    follower = staticmethod(Follower)
    abandon = staticmethod(m.Abandon)

    def __init__(self, data: Path | None) -> None:
        self.explosives, self._shipped = load_pile(data), load_pile(None)

    def offer(self, last: Board | None, players: Sequence[int]) -> View:
        """People keep their colours, unless someone who played has left or a colour is free for a newcomer."""
        kept = dict(zip(last.setup.players, last.setup.suits, strict=True)) if last else {}
        kept = {player: suit for player, suit in kept.items() if player not in BOTS}
        kept = kept if kept.keys() <= set(players) else {}
        free = iter(suit for suit in get_args(Suit) if suit not in kept.values())
        suits = [kept.get(player) or next(free, "out") for player in players]
        agreed = last.setup.model_dump(include={"deck", "games", "variants", "strength"}) if last else {}
        bots = max(bots_again(last.setup.players, players) if last else 0, int(len(players) == 1))
        return {
            "options": Options.model_validate({"suits": suits, "bots": bots} | agreed).model_dump(),
            "most_games": MOST_GAMES,
            "playable": bool(players),
        }

    def setup(self, options: object, players: Sequence[int]) -> Setup:
        chosen = Options.model_validate(options)
        require(len(chosen.suits) == len(players), "stale")
        seats = [(player, suit) for player, suit in zip(players, chosen.suits, strict=True) if suit != "out"]
        require(FEWEST_PLAYERS <= len(seats) + chosen.bots <= MOST_PLAYERS, "two_to_four")
        free = (suit for suit in get_args(Suit) if suit not in chosen.suits)
        seats += zip(list(BOTS)[: chosen.bots], free, strict=False)
        suits = [suit for _, suit in seats]
        require(len(set(suits)) == len(suits), "a_colour_each")
        require(chosen.starter in suits, "red_starts")
        first = suits.index(chosen.starter)
        order, colours = zip(*seats[first:], *seats[:first], strict=True)
        agreed = chosen.model_dump(include={"deck", "games", "variants", "strength"})
        return Setup(players=order, suits=colours, explosives=self.explosives, **agreed)

    def deal(self, setup: Setup, rng: Random) -> list[m.Move]:
        piles = (tuple(rng.sample(setup.explosives, len(setup.explosives))) for _ in range(setup.games))
        return [m.Shuffle(piles=tuple(piles)), m.Deal()] if setup.pi_deals else []

    def random_move(self, state: Board, rng: Random) -> m.Move:
        setup = state.setup
        if not state.in_round:
            return m.Deal(
                explosives=() if setup.pi_deals else tuple(rng.sample(sorted(state.pile.elements()), setup.lines))
            )
        if state.named:
            return state.named.laid
        plays = rules.legal_plays(state)
        move = rng.choice(plays) if plays else m.Discard(card=rng.choice(state.hand(state.suit)))
        line = move.line if isinstance(move, m.Play) else m.DISCARDS
        return m.Name(card=move.card, line=line) if state.player in BOTS else move

    def puzzles(self, state: Board, steps: Sequence[Step]) -> list[Puzzle]:
        if not state.in_round or state.player not in BOTS or state.named:
            return []
        return [Puzzle(state.player, opponent.name_a_card, opponent.seat_of(state, state.setup.strength))]

    def simulated(self, state: Board, steps: Sequence[Step], rng: Random, reference: bool) -> Iterable[m.Move]:
        if not state.in_round or state.named:
            return [self.random_move(state, rng)]
        if reference and state.player != min(state.setup.players):
            return [greedy(state, rng)]
        named = opponent.name_a_card(opponent.seat_of(state, "hard"))
        return [named if state.player in BOTS else named.laid]

    def result(self, state: Board, steps: Sequence[Step]) -> Result:
        setup, winners = state.setup, self.winners(state)
        scores = dict(zip(setup.players, state.scores().values(), strict=True))
        is_edited = sorted(setup.explosives) != sorted(self._shipped)
        holds_records = setup.games == 1 and {*winners} - BOTS.keys() and not is_edited
        return Result(
            level=f"{len(setup.players)} players",
            outcome=state.ending.outcome if state.ending else "abandoned",
            players=setup.players,
            winners=winners,
            details={"games": setup.games, "edited": is_edited},
            merit=max(scores.values()) if holds_records else None,
            marked=state.marked,
            scores=scores,
        )

    def is_replayed(self, move: m.Move) -> bool:
        return isinstance(move, m.Deal | m.Play | m.Discard)

    def replayed(self, state: Board, steps: Sequence[Step]) -> View:
        return views.public(replace(state, hidden=False), steps)

    def players(self, state: Board) -> Sequence[int]:
        return state.setup.players

    def is_over(self, state: Board) -> bool:
        return state.ending is not None

    def winners(self, state: Board) -> Sequence[int]:
        setup = state.setup
        return [setup.players[setup.suits.index(suit)] for suit in state.ending.winners] if state.ending else []

    def may_tap(self, state: Board, move: m.Move, player: int | None) -> bool:
        """Nothing is secret from anyone, so whoever is nearest taps."""
        if isinstance(move, m.Deal):
            return not (move.explosives and state.setup.pi_deals)
        return isinstance(move, m.Play | m.Discard | m.Hide | m.Abandon)

    def turn(self, state: Board) -> int:
        return state.turn + state.round

    def button(self, state: Board) -> m.Move | None:
        if state.in_round:
            return state.named and state.named.laid
        return m.Deal() if state.setup.pi_deals and not state.ending else None

    def late_press_s(self, state: Board) -> float:
        return 1 if state.named else super().late_press_s(state)

    def can_take_back(self, move: m.Move) -> bool:
        return isinstance(move, m.Play | m.Discard | m.Abandon)

    def told(self, state: Board) -> Mapping[str, object]:
        return {"deal": state.setup.pi_deals and state.round}

    def mark(self, cause: str) -> m.Move:
        return m.Mark()

    def is_marked(self, state: Board) -> bool:
        return state.marked

    def restate(self, state: Board, step: Step) -> list[m.Move]:
        return [rules.restated(state, step.move, step.events[0])]

    def is_ticking(self, state: Board) -> bool:
        return state.under_way

    def box(self, setup: Setup) -> str | None:
        return BOXES.get(setup.deck)

    def pictured(self, move: m.Move) -> str | None:
        return move.card if isinstance(move, m.Play | m.Discard) else None

    def round(self, state: Board) -> int:
        return state.round

    def view(self, state: Board, steps: Sequence[Step], player: int | None) -> View:
        return views.public(state, steps)
