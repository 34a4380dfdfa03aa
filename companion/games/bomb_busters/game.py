"""Bomb Busters as the table sees it."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from random import Random

from pydantic import TypeAdapter

from companion.game import Game, Puzzle, Step, View
from companion.games.bomb_busters import chance, dealing, drama, rules, teammate, views
from companion.games.bomb_busters import moves as m
from companion.games.bomb_busters.clues import clues_for
from companion.games.bomb_busters.debrief import debrief
from companion.games.bomb_busters.equipment import OWN_TURN, RADAR
from companion.games.bomb_busters.follower import Follower
from companion.games.bomb_busters.missions import Mission, load_missions
from companion.games.bomb_busters.odds import for_the_assist
from companion.games.bomb_busters.setup import FEWEST_PLAYERS, FREE_PLAY, MOST_PLAYERS, Options, Setup
from companion.games.bomb_busters.state import Bomb, evolve, start
from companion.records import BOTS, bots_again, require
from companion.storage.results import Result
from vision.render.layout import Card
from vision.track.sought import WIRE_TILES, Sought

MOVES: TypeAdapter[m.Move] = TypeAdapter(m.Move)
EVENTS: TypeAdapter[m.Event] = TypeAdapter(m.Event)


def _events(steps: Sequence[Step]) -> list[m.Event]:
    return [event for step in steps for event in step.events]


class BombBusters(Game[Bomb]):
    bot_pause_s = 4  # nobody may look an earlier turn up
    parse_setup = staticmethod(Setup.model_validate)
    parse_move = staticmethod(MOVES.validate_python)
    parse_event = staticmethod(EVENTS.validate_python)
    start = staticmethod(start)
    deal = staticmethod(dealing.deal)
    decide = staticmethod(rules.decide)
    evolve = staticmethod(evolve)
    amends = staticmethod(rules.amends)
    random_move = staticmethod(chance.move)
    panel = staticmethod(drama.panel)
    sound = staticmethod(drama.sound)
    follower = staticmethod(Follower)

    def __init__(self, data: Path | None) -> None:
        self.missions, self._shipped = load_missions(data), load_missions(None)

    def _after(self, last: Bomb, players: Sequence[int]) -> Options:
        """On to the next mission after a win, and a new captain after every attempt."""
        was, number = last.setup, last.setup.number
        order = was.players if last.outcome in (None, "abandoned") else was.after(was.players[0])
        won = {*was.won, *[number] * (last.outcome == "defused")} - {FREE_PLAY}
        bots = bots_again(was.players, players)
        return Options(
            **(was.mission if number == FREE_PLAY else Mission()).model_dump(),
            way=was.way,
            number=min(number + (number in won and last.outcome == "defused"), len(self.missions)),
            captain=next((player for player in order if player in players), players[0] if players else 0),
            bots=bots,
            won=tuple(sorted(won)),
        )

    def offer(self, last: Bomb | None, players: Sequence[int]) -> View:
        first = Options(**Mission().model_dump(), captain=players[0] if players else 0)
        options = (self._after(last, players) if last else first).model_dump()
        return {
            "options": options | ({"way": "phones", "bots": options["bots"] or 3} if len(players) == 1 else {}),
            "missions": len(self.missions),
            "playable": bool(players),
        }

    def setup(self, options: object, players: Sequence[int]) -> Setup:
        chosen = Options.model_validate(options)
        players = [*players, *list(BOTS)[: chosen.bots if chosen.way == "phones" else 0]]  # they cannot hold tiles
        require(FEWEST_PLAYERS <= len(players) <= MOST_PLAYERS, "player_count")
        require(chosen.captain in players and 0 <= chosen.number <= len(self.missions), "stale")
        free = Mission.model_validate(chosen.model_dump(include=set(Mission.model_fields)))
        seat = players.index(chosen.captain)
        return Setup(
            **chosen.model_dump(include={"way", "number", "won"}),
            mission=free if chosen.number == FREE_PLAY else self.missions[chosen.number - 1].played_by(len(players)),
            players=(*players[seat:], *players[:seat]),
        )

    def players(self, state: Bomb) -> Sequence[int]:
        return state.setup.players

    def is_over(self, state: Bomb) -> bool:
        return state.outcome is not None

    def winners(self, state: Bomb) -> Sequence[int]:
        return state.setup.players if state.outcome == "defused" else ()

    def abandon(self) -> m.Move:
        return m.End(outcome="abandoned")

    def puzzles(self, state: Bomb, steps: Sequence[Step]) -> list[Puzzle]:
        if not state.setup.pi_deals or state.outcome:
            return []
        events, mover = _events(steps), state.chooser or state.active
        moves = [Puzzle(mover, teammate.move, teammate.seat_of(mover, state, events))] if mover in BOTS else []
        people = [player for player in state.setup.players if player not in BOTS and state.assist]
        return moves + [Puzzle(player, for_the_assist, clues_for(player, state, events)) for player in people]

    def simulated(self, state: Bomb, steps: Sequence[Step], rng: Random, reference: bool) -> Iterable[m.Move]:
        return [teammate.move(teammate.seat_of(state.chooser or state.active, state, _events(steps)))]

    def result(self, state: Bomb, steps: Sequence[Step]) -> Result:
        setup = state.setup
        shipped = [mission.played_by(len(setup.players)) for mission in self._shipped[setup.number - 1 : setup.number]]
        is_edited = setup.number != FREE_PLAY and shipped != [setup.mission]
        holds_records = state.outcome == "defused" and setup.number != FREE_PLAY and not is_edited
        return Result(
            level=str(setup.number or "free"),
            outcome=str(state.outcome),
            players=setup.players,
            winners=self.winners(state),
            details={"number": setup.number, "misses": state.misses, "edited": is_edited},
            merit=-state.misses if holds_records else None,
            marked=state.marked,
            assisted=state.assisted,
        )

    def debrief(self, setup: Setup, steps: Sequence[Step]) -> Puzzle | None:
        """The Pi never learns what stood on real stands."""
        return Puzzle(None, debrief, (setup, steps)) if setup.pi_deals else None

    def replayed(self, state: Bomb, steps: Sequence[Step]) -> View:
        return views.view(state, [step for step in steps if self.can_take_back(step.move)], None, laid_open=True)

    def may_tap(self, state: Bomb, move: m.Move, player: int | None) -> bool:
        if isinstance(move, m.Own) or (isinstance(move, m.ByHand) and move.own):
            return move.player == player
        if isinstance(move, m.Use) and state.setup.pi_deals and move.card in OWN_TURN:
            return player == state.active
        if isinstance(move, m.Kit):
            return not state.setup.pi_deals
        return isinstance(move, m.Reported | m.Use | m.ByHand | m.Assist) or move == self.abandon()

    def turn(self, state: Bomb) -> int:
        return state.actions

    def button(self, state: Bomb) -> m.Move | None:
        if state.setup.pi_deals or state.outcome:
            return None
        if state.opening:
            return m.Open() if state.counts else m.Begin(counts=state.setup.counts)
        return m.Miss() if state.mates(state.active) else None

    def late_press_s(self, state: Bomb) -> float:
        return 15 if state.has_seen_a_miss else super().late_press_s(state)

    def can_take_back(self, move: m.Move) -> bool:
        return not isinstance(move, m.Deal | m.Kit | m.Locate | m.Dismiss | m.Assist | m.Mark)

    def completes(self, move: m.Move) -> bool:
        return isinstance(move, m.Choose)

    def told(self, state: Bomb) -> Mapping[str, object]:
        """An ending shows every turn, and every wire that the Pi holds."""
        if not state.setup.pi_deals:
            return {"turn": state.outcome == "abandoned"}
        return {"wire": (state.stands, state.misses, state.asked, state.outcome, RADAR in state.spent)}

    def mark(self, cause: str) -> m.Move:
        return m.Mark()

    def is_marked(self, state: Bomb) -> bool:
        return state.marked

    def seconds(self, setup: Setup) -> float | None:
        return 60 * setup.mission.minutes or None

    def is_ticking(self, state: Bomb) -> bool:
        return state.under_way

    def time_up(self) -> m.Move:
        return m.End(outcome="time_up")

    def is_watched(self, setup: Setup) -> bool:
        return not setup.pi_deals

    def sought(self, setup: Setup) -> Sought:
        return WIRE_TILES

    def lay_out(self, state: Bomb, rng: Random) -> list[Card]:
        return []

    def keepers(self, state: Bomb) -> Sequence[int]:
        """Real stands too, since a camera may see into them."""
        return () if state.outcome else state.setup.players

    def view(self, state: Bomb, steps: Sequence[Step], player: int | None) -> View:
        return views.view(state, [step for step in steps if self.can_take_back(step.move)], player)
