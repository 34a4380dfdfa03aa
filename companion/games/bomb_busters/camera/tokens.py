"""What newly laid info tokens mean: the opening, a miss, or nothing. In any doubt the needle waits for a yes."""

import math
from collections.abc import Iterator

from companion.core.camera import Finding, Notice, Proposal, Question
from companion.games.bomb_busters.camera.rows import CLEARLY, FAR, FITS, Rows
from companion.games.bomb_busters.camera.sightings import (
    BEYOND_DOUBT,
    CROWDED,
    NUDGED,
    Sighting,
    Sightings,
    Trail,
    dismissal,
)
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules import opening
from companion.games.bomb_busters.rules.equipment import POST_IT, SINGLE_LABEL, STABILIZER
from companion.games.bomb_busters.rules.reported import is_a_token
from companion.games.bomb_busters.rules.state import State
from companion.games.bomb_busters.rules.wires import YELLOW
from vision.scene import SURE

LAID_S = 0.9  # until then it may be the end of a tile, with a finger on the rest
CROWDED_S = 2.5  # for which it waits for whatever lies beside it to go. Later, the turn may have moved on
EXPECTED_S = 15  # between a tap and its token
TURN_S = 4  # in less, nobody can have missed again


class Tokens:
    def __init__(self, sightings: Sightings) -> None:
        self._sightings = sightings
        self.unconfirmed_at = self._unopened_at = -math.inf  # when the stands, and the opening tokens, last were
        self._tokens = self._misses = 0  # that have been seen or tapped
        self._told_at = 0.0
        self._was_a_miss = False

    def look(self, t: float, state: State) -> None:
        self.unconfirmed_at = self.unconfirmed_at if state.counts else t
        self._unopened_at = t if state.opening else self._unopened_at
        if (tokens := sum(piece.kind == "token" for piece in state.lying)) != self._tokens:
            self._told_at = t
            self._was_a_miss = state.misses > self._misses
            self._tokens = tokens
        self._misses = state.misses

    def opening_ones(self, state: State) -> list[Sighting]:
        """Those laid since the stands were confirmed or, if they are too few, also before."""
        tokens = (seen for seen in self._sightings.all if seen.kind == "token" and is_a_token(state, seen.value))
        lone = [seen for seen in tokens if not (self._sightings.is_spare(seen) or seen.is_dismissed(state))]
        new = [seen for seen in lone if seen.landed > self.unconfirmed_at]
        return new if len(new) >= len(state.setup.players) else lone

    def open(self, state: State, rows: Rows) -> Iterator[Finding]:
        players = state.setup.players
        tells_the_seats = state.counts and all(opening.is_usual(state, player) for player in players)
        tokens = self.opening_ones(state) if tells_the_seats else []
        if len(tokens) > len(players):
            yield Notice("spare_tokens")
        elif len(tokens) == len(players):
            seated = zip(rows.clockwise([token.lying() for token in tokens]), players, strict=True)
            yield Proposal(m.Open(tokens=tuple(token.model_copy(update={"player": p}) for token, p in seated)))

    def _is_at_a_stand(self, seen: Sighting, rows: Rows) -> bool:
        misfit = rows.owners(seen.lying())[0][0]
        return misfit < (FITS / 2 if self._sightings.is_spare(seen) else FAR) and seen.landed > self._unopened_at

    def is_the_tapped_one(self, state: State, seen: Sighting, rows: Rows) -> bool:
        """A miss need not bring a token, so one that comes late may be the next player's."""
        may_be_the_next = self._was_a_miss and rows.likely_owners(seen.lying()) != [state.active]
        is_in_time = seen.landed - self._told_at < (TURN_S if may_be_the_next else EXPECTED_S)
        return is_in_time and self._is_at_a_stand(seen, rows)

    def _may_be_old_news(self, state: State, seen: Sighting, missing: list[Trail]) -> bool:
        """A known or ignored token that was moved, an opening one that was changed, or a tapped one that came late."""
        is_first_turn = not (state.cut or state.misses)
        return (
            any(trail.may_have_become(seen) or is_first_turn for trail in missing)
            or any(seen.is_like(ignored) and seen.off(ignored) < NUDGED for ignored in state.dismissed)
            or any(
                seen.value == piece.value == "x2" and seen.off(piece) < CROWDED for piece in state.lying[-1:]
            )  # an x4
            or any(piece.kind == "token" and not piece.spot for piece in state.lying[-1:])
        )

    def miss(self, state: State, rows: Rows, seen: Sighting, missing: list[Trail]) -> Iterator[Finding]:
        owners = rows.owners(seen.lying())
        mates = [(misfit, player) for misfit, player in owners if player in state.mates(state.active)]
        is_known = seen.value == YELLOW or is_a_token(state, seen.value)
        is_cut_out = seen.value in state.stock and not state.uncut(seen.value)
        is_a_fingertip = not is_known and seen.confidence < SURE  # far likelier than a token of another mission
        if seen.is_hidden or is_cut_out or is_a_fingertip or not (mates and self._is_at_a_stand(seen, rows)):
            return
        scene = self._sightings.scene
        lies_free = scene.shows(seen.at, 2 * seen.width)
        if scene.t - seen.landed < (LAID_S if lies_free else CROWDED_S):
            return
        misfit, mate = mates[0]
        is_news = not self._may_be_old_news(state, seen, missing)
        miss = m.Miss(token=seen.lying(mate))
        is_plain = is_known and seen.confidence >= (SURE if lies_free else BEYOND_DOUBT)
        costs = (each.cost_of_a_miss(state) or 1 for each in state.mechanisms)
        is_fatal = state.dial <= max(costs, default=1) and STABILIZER not in state.in_use
        card = SINGLE_LABEL if seen.value == "x1" and state.is_ready(SINGLE_LABEL) else POST_IT
        if misfit > owners[0][0] + CLEARLY and owners[0][0] < FITS:
            if is_news and is_known and scene.t - seen.landed < EXPECTED_S:
                yield Notice("own_token", loud=True)
        elif state.is_ready(card) and seen.value != YELLOW:  # nothing on the table tells its token from a miss's
            yield Question("token", (miss, m.Use(card=card), dismissal([seen])), seen.landed)
        elif is_news and is_plain and misfit < FITS and not is_fatal:
            yield Proposal(miss, seen.landed)
        else:
            yield Question("token", (miss, dismissal([seen])), seen.landed, yes_or_no=True)
