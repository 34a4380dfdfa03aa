"""Frames and flawless scenes of an acted mission, and the real table refereeing either."""

import cmath
import math
from dataclasses import replace
from functools import cache
from random import Random

import cv2
import numpy as np

from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules.equipment import POST_IT
from companion.games.registry import GAMES
from companion.storage.journal import Journal
from companion.table.referee import Referee
from tests.support.bomb_busters.acting import CONFIRMED, PITCH, WIDTH
from tests.support.fuse.filming import MIDDLE, SIZE, Sprite
from vision.pixels import resized
from vision.read.corrections import NOTHING
from vision.render import art, hand, tiles
from vision.render.cloth import cloth, noise
from vision.render.stage import centre_of, lay, placing
from vision.scene import Piece, Scene
from vision.track.request import WIRE_TILES
from vision.track.tracker import Tracker

PRINTED = tiles.Design()
# As rulings.md 3.7 describes the box: near black, with a teal wire.
RETAIL = replace(PRINTED, face=(30, 30, 28), blue=(140, 140, 70), through=True, numeral=0.52, chevron=(235, 235, 235))


class Tracer:
    def __init__(self, mission):
        self.mission, rng = mission, Random(mission.seed)
        self.turn = cmath.rect(rng.uniform(1.85, 2.05), math.radians(rng.uniform(-2, 2) + rng.choice([0, 180])))

    def lens(self, at):
        return MIDDLE + self.turn * at

    def scene(self, t):
        width, way = WIDTH * abs(self.turn), self.turn / abs(self.turn)
        pieces = (
            Piece(self.lens(thing.at), thing.down * way, width, 3 * width, True, ((thing.name, 1),), thing.since)
            for thing in self.mission.at(t)[0]
            if thing.name != "back"
        )
        return Scene(t, SIZE, tuple(pieces))


class Camera(Tracer):
    def __init__(self, mission, design=PRINTED, memory=NOTHING):
        super().__init__(mission)
        rng, self.design = np.random.default_rng(mission.seed), design
        self.bare = cloth(rng, *SIZE, ("wood", "felt", "stone")[mission.seed % 3])
        for middle, way in mission.stands:
            self._lay(
                self.bare, art.cut_out(art.blank(round(64 * 15 * PITCH / WIDTH), 130, (70, 60, 150))), middle, way
            )
        self.arms = [hand.hand(rng) for _ in mission.stands]
        light, warmth = rng.uniform(0.7, 0.92) + 0.04 * noise(rng, *SIZE, 800, 800), rng.uniform(0, 0.12)
        self.light = (255 * light[..., None] * (1 - 2 * warmth, 1 - warmth, 1)).clip(0, 255).astype(np.uint8)
        self.grains = [(3 * rng.standard_normal((*SIZE[::-1], 3), np.float32)).astype(np.int8) for _ in range(3)]
        self._arm, self._sprite, self._laid = cache(self._arm), cache(self._sprite), (None, None)
        self._tracker = Tracker(lambda: memory, lambda: WIRE_TILES)

    def _lay(self, ground, picture, at, down, to=None):
        at, degrees = to or self.lens(at), math.degrees(cmath.phase(down * self.turn / 1j))
        zoom = WIDTH * abs(self.turn) / self.design.width
        lay(ground, picture, placing(centre_of(picture), (at.real, at.imag), degrees, zoom), 1.5)

    def _sprite(self, thing):
        if thing.name == "back":  # it stands, and so looks short
            picture = resized(tiles.back(self.design, (170, 210, 130)), self.design.width, self.design.width * 1.3)
        else:
            picture = tiles.named(self.design, thing.name, int(float(thing.wire)))
        return Sprite.of(140, lambda ground: self._lay(ground, picture, 0, thing.down, 70 + 70j))

    def _arm(self, number, degrees):
        where = placing(hand.GRIP, (550, 550), degrees, 0.8)
        small = Sprite.of(1100, lambda ground: lay(ground, self.arms[number], where, 6, 0.25))
        zoom = 63 * abs(self.turn) * 1.1 / hand.CARD / 0.8
        return Sprite(
            *(cv2.resize(layer, None, fx=zoom, fy=zoom) for layer in (small.keep, small.add)), small.anchor * zoom
        )

    def frame(self, t):
        things, hands = self.mission.at(t)
        if things != self._laid[0]:
            self._laid = things, self.bare.copy()
            for thing in things:
                self._sprite(thing).draw(self._laid[1], self.lens(thing.at))
        frame = self._laid[1].copy()
        for reaching in hands:
            degrees = round((math.degrees(cmath.phase(reaching.way * self.turn)) - 90) / 30) * 30
            self._arm(reaching.player, degrees).draw(frame, self.lens(reaching.at(t)) + cmath.rect(0.8, 9 * t))
        frame = cv2.multiply(cv2.GaussianBlur(frame, (3, 3), 0.7), self.light, scale=1 / 255)
        return cv2.add(frame, self.grains[round(t * 30) % 3], dtype=cv2.CV_8U)

    def scene(self, t):
        return self._tracker.look(self.frame(t), t)


def gist(steps):
    """Who cut what, who missed, and the ending."""
    events = [event for step in steps for event in step.events]
    cuts = [sorted((e.player, e.value) for e in step.events if e.type == "cut" and e.value != "red") for step in steps]
    misses = [event.player for event in events if event.type == "missed"]
    return list(filter(None, cuts)), misses, [event.outcome for event in events if event.type == "end"]


def watch(camera, fps=5):
    """Only the set-up is tapped, and that a token is not the Post-It's, since nobody here uses equipment.

    Returns the referee, and what else it asked or called out.
    """
    mission, t, calls = camera.mission, 0.0, {}
    referee, setup = Referee(Journal(), {"": GAMES["bomb-busters"].load(None)}, lambda: t), mission.match.setup
    referee.start("", {"way": "box", "number": setup.number, "captain": 1}, dict.fromkeys(setup.players, ""), Random(0))
    while t < mission.t + 3:
        if t >= CONFIRMED and not referee.match.state.counts:
            referee.play(mission.match.state.kit, "test")
            referee.play(m.Begin(counts=setup.counts), "test")
        referee.see(camera.scene(t))
        if referee.question and m.Use(card=POST_IT) in referee.question.answers:
            referee.play(referee.question.answers[0], "test")
            referee.see(referee.scene)
        for call in filter(None, (referee.question and referee.question.about, *(n.rule for n in referee.notices))):
            calls.setdefault(call, round(t, 1))
        t += 1 / fps
    return referee, calls
