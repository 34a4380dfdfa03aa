"""Runs the current game: takes moves from taps and scenes, journals them, and keeps the clock."""

import hashlib
import math
import sqlite3
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any

from companion.core.camera import Follower, Notice, Proposal, Question
from companion.core.clock import Clock
from companion.core.game import AnyGame
from companion.core.match import Match
from companion.core.records import Record
from companion.core.stored import StoredGame
from companion.storage.database import UNREADABLE
from companion.storage.journal import Journal
from companion.table.announcements import LAST_SECONDS, Announcements
from errors import RefusalError, require
from hardware.panel import TUNES, Cue, Panel, Sound
from vision.scene import Piece, Scene
from vision.track.request import Request

CHECKPOINT_S = 3
SETTLE_S = 2.5  # how long the camera may take over a card that landed in time
MOST_MOVES_A_SCENE = 20


def question_id(question: Question) -> str:
    return hashlib.sha256(repr((question.about, question.answers)).encode()).hexdigest()[:12]


def _has_moved_on(before: Match, after: Match) -> bool:
    """Whether a press would now mean something else."""
    button = before.game.controls.button
    return before.status.turn != after.status.turn or button(before.state) != button(after.state)


class Referee:
    def __init__(self, journal: Journal, games: Mapping[str, AnyGame], now: Callable[[], float]) -> None:
        self._journal = journal
        self._now = now
        self.games = games
        self.last: Match | None = None  # the game on the table or, in the lobby, the one before
        self.closed = True
        self.clock = Clock()
        self.paused = False
        self.faulted = False  # whether the pause is the companion's own
        self._request = Request()
        self._latest: dict[str, Match | None] = {}
        self.cue: Cue | None = None
        self.announcements = Announcements(now)
        self.scene: Scene | None = None
        self.follower: Follower[Any] | None = None
        self.question: Question | None = None
        self.notices: tuple[Notice, ...] = ()
        # Hears what people said a card was, under a name for that step; and None when they take that back.
        self.corrected: Callable[[str, Piece, str | None], object] = lambda *_: None
        self._pieces: dict[int, Piece] = {}  # that steps were made with
        self.moved_on_at = self._saved_at = self._sounding_until = -math.inf
        self._chimed: Question | Notice | None = None
        self._second = 0  # that the clock showed at the last tick
        self._saved_seconds: float | None = None
        self._load()

    def _load(self) -> None:
        self._latest.clear()
        self.announcements.hush()
        self.last = None
        self.closed = True
        if stored := self._journal.last_game():
            self._take_up(Match.restore(stored, self.games[stored.game]), stored.seconds_left)
            self.closed, self.paused = stored.closed, self._has_running_clock()

    @property
    def match(self) -> Match | None:
        return None if self.closed else self.last

    @property
    def is_under_way(self) -> bool:
        """Whether a game is on the table, and not over."""
        return bool(self.match and not self.match.status.is_over)

    def current(self) -> Match:
        if not self.match:
            raise RefusalError("stale")
        return self.match

    def keepers(self) -> list[int]:
        return list(self.match.status.keepers) if self.match else []

    @property
    def request(self) -> Request:
        """What the camera should look for."""
        return self._request if self.match else Request()

    def _is_watched(self) -> bool:
        match = self.match
        return bool(match and match.game.camera and match.game.camera.is_watched(match.setup))

    def latest(self, name: str) -> Match | None:
        """Of that game, whatever has been played since. The next one takes its options and progress from it."""
        if name not in self._latest:
            self._latest[name] = None
            with suppress(*UNREADABLE):
                stored = self._journal.last_game(name)
                self._latest[name] = Match.restore(stored, self.games[name]) if stored else None
        latest = self._latest[name]
        return self.last if latest and self.last and latest.id == self.last.id else latest

    def panel(self) -> Panel:
        if not (match := self.match):
            return Panel()
        left = self.clock.shown(self._now())
        panel = replace(match.game.views.panel(match.state, left), cue=self.cue)
        if left is None:
            return panel
        if panel.mood == "burning" and (self.paused or left <= LAST_SECONDS):
            panel = replace(panel, mood="ready" if self.paused else "urgent")
        return replace(panel, digits=panel.digits or "{}:{:02}".format(*divmod(math.ceil(left), 60)))

    def _has_running_clock(self) -> bool:
        return bool(self.clock.seconds is not None and self.match and self.match.status.is_ticking)

    def _take_up(self, match: Match, seconds: float | None) -> None:
        if self.last:
            self._latest.pop(self.last.name, None)
        self._latest.pop(match.name, None)
        self.last = match
        self.closed = self.paused = self.faulted = False
        self.clock = Clock(seconds)
        self._saved_seconds = seconds
        self.moved_on_at = -math.inf
        self._request = match.game.camera.request(match.setup) if match.game.camera else Request()
        self._follow_afresh(match)
        self._pieces = {}
        self.question = None
        self.notices = ()

    def _follow_afresh(self, match: Match) -> None:
        self.follower = match.game.camera.follower() if match.game.camera else None

    def start(self, name: str, options: object, names: dict[int, str], rng: Random) -> None:
        game = self.games[name]
        setup = game.lobby.setup(options, list(names))
        self.begin(Match.dealt(self._journal.next_id(), game, setup, rng), names)

    def begin(self, match: Match, names: dict[int, str]) -> None:
        seconds = match.game.rules.seconds(match.setup)
        stored = StoredGame(match.id, match.name, match.setup.model_dump(), seconds, False, [match.entry((), "deal")])
        self._journal.open_game(stored, names)
        self._take_up(match, seconds)
        self.cue = None
        self.announcements.begin(match)

    def close(self) -> None:
        self._journal.close_game(self.current().id)
        self.closed = True
        self.question = None
        self.notices = ()
        self.cue = None
        self.announcements.hush()

    def reopen(self, game: int) -> None:
        """Puts a past game on the table again, to be corrected."""
        try:
            self._journal.game(game)
        except UNREADABLE:
            raise RefusalError("damaged") from None
        self._journal.reopen_game(game)
        self._load()

    def delete(self, game: int) -> None:
        self._journal.delete_game(game)
        self._load()

    def _checkpoint(self) -> None:
        self._saved_at, seconds = self._now(), self.clock.shown(self._now())
        self._journal.append(self.current().id, None, seconds)
        self._saved_seconds = seconds

    def _commit(self, after: Match, source: str, clock: Clock) -> None:
        before = self.current()
        now = self._now()
        self._journal.append(after.id, after.entry(before.steps, source), clock.shown(now), after.result)
        if self.question or _has_moved_on(before, after):
            self.moved_on_at = now
        self.last = after
        self.clock = clock
        self.question = None
        self._saved_at = now
        self._saved_seconds = clock.shown(now)

    def _run_clock(self, paused: bool) -> None:
        if self.paused and not paused:
            self.moved_on_at = self._now()
            if (match := self.current()).game.rules.real_time:
                self._follow_afresh(match)  # which catches up from what lies there
        self.paused = paused and self._has_running_clock()
        self.faulted &= self.paused
        self.clock = self.clock.set_running(self._has_running_clock() and not paused, self._now())

    def _announce_clock(self, paused: bool) -> None:
        was_paused = self.paused
        self._run_clock(paused)
        if self.paused != was_paused:
            self.announcements.pause(self.paused)

    def _sound(self, sound: Sound | None) -> None:
        if sound:
            self.cue = Cue(sound, self.cue.number + 1 if self.cue else 1)
            self._sounding_until = self._now() + sum(seconds for _, seconds in TUNES[sound])

    def play(self, move: Record, source: str, landed: float | None = None) -> None:
        match = self.current()
        left = self.clock.left(self._now() if landed is None else landed)
        is_turn = match.game.undo.can_take_back(move)
        require(left is None or left >= 0 or not is_turn or source == "clock", "time_up")
        after = match.play(move, None if left is None else max(0, left))
        stops = left is not None and after.status.is_over and not match.status.is_over
        self._commit(after, source, Clock(after.steps[-1].seconds_left) if stops else self.clock)
        self._run_clock(self.paused and not is_turn)  # playing on ends a pause
        sound = match.game.views.sound(after.steps[-1].events)
        self._sound(sound)
        self.announcements.move(match, after, sound)

    def answer(self, question: Question, move: Record, source: str) -> None:
        self.play(move, source, question.landed)
        self._name(self.current().made, question.piece, move)

    def _name(self, step: int, piece: Piece | None, move: Record | None) -> None:
        match = self.current()
        if piece and match.game.camera:
            self._pieces[step] = piece
            self.corrected(f"{match.id}.{step}", piece, match.game.camera.pictured(move) if move else None)

    def revise(self, step: int, instead: Record | None, source: str) -> None:
        """Fires no effects. Undoing the last turn also gives its time back, and pauses for people to tidy."""
        match = self.current()
        wrong = match.step(step) if instead else match.action_of(match.step(step))
        latest = not any(map(match.is_a_new_turn, match.steps[match.steps.index(wrong) + 1 :]))
        rewound = latest and not instead and wrong.seconds_left is not None and not match.game.rules.real_time
        self._commit(match.revise(wrong, instead), source, Clock(wrong.seconds_left) if rewound else self.clock)
        self._run_clock(self.paused or rewound or match.status.is_over)
        self.announcements.hush()
        self._name(step, self._pieces.get(step), None)
        if instead:  # it is the first of the new steps
            self._name(match.made + 1, self._pieces.get(step), instead)

    def pause(self, paused: bool) -> None:
        """A clock stops even if that cannot be saved."""
        with suppress(*[sqlite3.Error] * paused):
            self._checkpoint()
        self._announce_clock(paused)

    def fault(self, present: bool) -> None:
        """Nobody loses time to a camera that has failed. It writes nothing."""
        if not (self._is_watched() and self.current().game.rules.real_time):
            return
        if present and not self.paused:
            self._announce_clock(True)
            self.faulted = self.paused
        elif self.faulted and not present:
            self._announce_clock(False)

    def see(self, scene: Scene | None) -> None:
        self.scene = scene
        self.question = None
        self.notices = ()
        if not (scene and self.match and self.follower):
            return
        if self.paused and self.match.game.rules.real_time:  # people tidy up
            return
        self.follower.look(scene, self.match.state)
        for _ in range(MOST_MOVES_A_SCENE):
            findings = self.follower.findings(self.current().state)
            proposals = (finding for finding in findings if isinstance(finding, Proposal))
            if not (played := next(filter(self._accept, proposals), None)):
                break
            self.follower.accepted(played, self.current().state)
        self.question = next((finding for finding in findings if isinstance(finding, Question)), None)
        self.notices = tuple(dict.fromkeys(finding for finding in findings if isinstance(finding, Notice)))
        self.announcements.findings(self.current(), self.question, self.notices)
        # A question waits for a verdict's tune to end, and chimes once, whatever is played or undone meanwhile.
        call = self.question or next((notice for notice in self.notices if notice.loud), None)
        if call != self._chimed and self._now() >= self._sounding_until:
            self._chimed = call
            self._sound("question" if call else None)

    def _accept(self, proposal: Proposal) -> bool:
        try:
            self.play(proposal.move, "camera", proposal.landed)
        except RefusalError:
            return False
        if proposal.piece:
            self._pieces[self.current().made] = proposal.piece
        return True

    def _wait_for_the_disk(self) -> None:
        """While no move can be saved, the clock stands where it was last saved. People start it again."""
        if self.clock.since is not None:
            self.clock = Clock(self._saved_seconds)
            self._run_clock(True)
        if self._now() - self._saved_at >= CHECKPOINT_S:
            self._saved_at = self._now()
            self._journal.try_writing()

    def tick(self) -> None:
        self._journal.flush()
        if self._journal.is_failing:
            self._wait_for_the_disk()
        now = self._now()
        match = self.match
        left = self.clock.left(now)
        if not match or left is None or self.clock.since is None:
            return
        second = self._second
        self._second = math.ceil(left)
        if 0 < self._second < second and self._second <= LAST_SECONDS and now >= self._sounding_until:
            self._sound("tick")
        self.announcements.time(match, left)
        # An open question about a card that landed in time is settled first.
        pending = self.question and (self.clock.left(self.question.landed) or 0) >= 0
        if left <= (-SETTLE_S if self.scene and self._is_watched() else 0) and not pending:
            self.play(match.game.rules.time_up(), "clock")
        elif move := match.game.rules.due(match.state, left):
            self.play(move, "clock")
        elif now - self._saved_at >= CHECKPOINT_S:
            self._checkpoint()
