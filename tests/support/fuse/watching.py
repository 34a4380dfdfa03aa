"""Referees an acted game through the real table, and marks the referee against what was acted."""

import math
import time
from dataclasses import dataclass, field
from random import Random

from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules import scoring
from companion.games.registry import GAMES
from companion.storage.journal import Journal
from companion.table.referee import Referee
from companion.table.table import Table
from companion.table.views import table_view
from tests.support.fuse.acting import BEGIN
from vision.read.corrections import NOTHING
from vision.track.tracker import Tracker

FPS = 30
LEAD_S = 5  # for which the cards have lain there, as they do once they are dealt
OUTLINE = [complex(x, y) for x in (-46, -23, 0, 23, 46) for y in (-30, 0, 30)]


@dataclass
class Watched:
    game: object
    referee: Referee
    events: list = field(default_factory=list)  # with the time at which people learnt of each
    frames: list = field(default_factory=list)  # the seconds that each took

    @property
    def ship(self):
        return self.referee.match.state

    def told(self, kind):
        return [(t, event) for t, event in self.events if isinstance(event, kind)]

    @property
    def defused(self):
        return sorted((defused.card, defused.player) for defused in self.ship.defused)

    @property
    def result(self):
        return scoring.result(self.ship, self.referee.match.steps)

    def _flags(self, planted):
        flags = self.told(m.Flagged)
        return [t for t, flag in flags if flag.card == planted.card and planted.die.since <= t < planted.die.until + 1]

    def delays(self, camera):
        """For each wrong die: how long its card had lain uncovered, all told, when it was flagged."""
        delays = []
        for planted in (planted for planted in self.game.planted if planted.die.until < self.game.over):
            die, (at, turn) = planted.die, planted.lying.pose(planted.die.since)
            points = [camera.lens(die.foot, die.storey), *(camera.lens(at + turn * point) for point in OUTLINE)]
            flagged = min(self._flags(planted), default=None)
            moments = range(round(die.since * FPS), round((flagged or die.until) * FPS))
            open_s = sum(not camera.covers(points, moment / FPS) for moment in moments) / FPS
            if flagged or open_s > 1:
                delays.append(open_s if flagged else math.inf)
        return delays

    @property
    def unused(self):
        """Of the penalty rolls: how many were called rightly, how many were called, and how many there were."""
        called = self.told(m.Unused)
        right = sum(any(0 < t - since < 3 and call.die == die for t, call in called) for since, die in self.game.unused)
        return right, len(called), sum(since < self.game.over for since, _ in self.game.unused)

    @property
    def bag(self):
        """At how many draws the right player was said to have the bag, and how many there were."""
        passes, draws = (
            [(0, m.Pass(player=1)), *self.told(m.Pass)],
            [r for r in self.game.rolls if r[0] < self.game.over],
        )
        return sum([p.player for t, p in passes if t < thrown + 2][-1] == player for thrown, player, _ in draws), len(
            draws
        )

    @property
    def false_alarms(self):
        """A flag without a wrong die, a card cleared that nobody cleared, or a bomb set aside that had not gone."""
        true = {t for planted in self.game.planted for t in self._flags(planted)}
        flags = [(t, flag) for t, flag in self.told(m.Flagged) if t not in true]
        clears = [(t, clear) for t, clear in self.told(m.Clear) if not self.game.is_cleared(clear.card, t)]
        return [(round(t, 1), event) for t, event in (*flags, *clears, *self.told(m.BringBack))]


def watch(game, camera, slowness=0, fps=5, deck="printed", fuse=None, until=None, tracker=None):
    """With `slowness`, the next frame is the newest one when a machine so much slower has finished this one."""
    now, ids = 0.0, game.setup.players
    fuse = fuse or GAMES["fuse"].load(None)
    table = Table(Journal(), {"fuse": fuse}, lambda: now)
    referee, options = table.referee, game.setup.model_dump(include={"way", "level", "variants"}) | {"deck": deck}
    referee.start("fuse", options, dict.fromkeys(ids, ""), Random())
    watched, tracker, told = (
        Watched(game, referee),
        tracker or Tracker(lambda: NOTHING, lambda: referee.request.sought),
        0,
    )
    for t in range(-round(LEAD_S * (4 if deck == "box" else 1) * fps), 0):  # a box's first search takes seconds
        tracker.look(camera.frame(0), t / fps)
    while not watched.ship.outcome and now < (until or game.over + 6):
        t = int(now * FPS + 1e-6) / FPS
        frame = camera.frame(t)
        began = time.thread_time()
        scene = tracker.look(frame, t)
        if not watched.ship.begun and t >= BEGIN:
            now, later = BEGIN, now
            hands = sorted(watched.ship.hands.values(), key=lambda hand: list(map(set, game.deal.hands)).index({*hand}))
            referee.play(m.Deal(hands=hands, centre=watched.ship.centre), "test")  # the seats are turned
            referee.play(m.Begin(), "test")
            now = later
        referee.see(scene)
        if slowness:
            table_view(table, None)  # the server draws it for each scene
        watched.frames.append(time.thread_time() - began)
        now = (
            max(now + slowness * watched.frames[-1], t + 1 / FPS) if slowness and watched.ship.begun else now + 1 / fps
        )
        referee.tick()
        if now > game.ended and watched.ship.bag_is_short and not watched.ship.outcome:
            referee.play(m.End(outcome="empty_bag"), "test")  # people confirm it
        steps = referee.match.steps
        watched.events += [(now, event) for step in steps[told:] for event in step.events]
        told = len(steps)
    return watched


def settled(deck, frame):
    """The scene once a still table has been searched all over."""
    tracker = Tracker(sought=lambda: deck)
    return [tracker.look(frame, look / 10) for look in range(30)][-1]
