"""All that a bot is told: the table as its seat sees it, and what that seat may do."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from companion.games.bomb_busters.bots.clues import Clues, clues_for
from companion.games.bomb_busters.rules import dealt, limits
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.board import Hidden
from companion.games.bomb_busters.rules.mechanism import Group
from companion.games.bomb_busters.rules.stands import Place
from companion.games.bomb_busters.rules.state import State

HIDDEN = "?"


@dataclass(frozen=True)
class Reach:
    """What the mission leaves to a player. Some of it follows from secrets of theirs that a seen state lacks."""

    halves: list[Place]
    unseen: list[Place]
    values: list[str]
    targets: list[Place]
    cards: list[int]
    solos: dict[str, list[Place]]
    pairs: dict[str, list[Place]]
    groups: list[Group]
    steps: int  # that a miss costs

    @classmethod
    def of(cls, state: State, player: int) -> Self:
        costs = [cost for each in state.mechanisms if (cost := each.cost_of_a_miss(state))]
        return cls(
            halves=limits.halves(state, player),
            unseen=limits.unseen(state, player),
            values=limits.values(state, player),
            targets=limits.targets(state, player),
            cards=limits.cards(state, player),
            solos=limits.solos(state, player),
            pairs=limits.pairs(state, player),
            groups=list(limits.groups(state).values()) if player == state.active else [],
            steps=max(costs, default=1),
        )


@dataclass(frozen=True)
class Seat:
    player: int
    state: State  # as this player sees it
    clues: Clues
    reach: Reach
    choices: list[Place]
    acts: list[m.Act]

    def offered(self, *abouts: str) -> list[m.Act]:
        return [act for act in self.acts if act.about in abouts]


def seen_by(player: int, state: State) -> State:
    stands = tuple(
        tuple(t if t.cut or (owner == player) != (t.marking == "outward") else replace(t, wire=HIDDEN) for t in tiles)
        for owner, tiles in zip(state.setup.owners, state.stands, strict=True)
    )
    return replace(state, stands=stands, hidden=Hidden(), asked=None if isinstance(state.asked, m.Aim) else state.asked)


def seat_of(player: int, state: State, events: Sequence[m.Event]) -> Seat:
    """Questions to the whole team are for its people."""
    acts = [act for act in limits.acts(state) if act.player == player or (act.player == m.TEAM and not act.answers)]
    choices = dealt.choices(state) if state.chooser == player else []
    return Seat(
        player, seen_by(player, state), clues_for(player, state, events), Reach.of(state, player), choices, acts
    )
