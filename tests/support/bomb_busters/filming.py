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
from tests.support.bomb_busters.acting import CONFIRMED, PITCH, WIDTH, track_at
from tests.support.fuse.filming import MIDDLE, SIZE, STUDIO, Sprite
from vision.pixels import resized
from vision.read.corrections import NOTHING
from vision.render import art, hand, tiles
from vision.render.cloth import cloth, noise
from vision.render.stage import centre_of, lay, placing
from vision.scene import Piece, Scene
from vision.track.request import WIRE_TILES
from vision.track.tracker import Tracker

PATIENCE_S = 8
PRINTED = tiles.Design()
# As rulings.md 3.7 describes the box: near black, with a teal wire.
RETAIL = replace(PRINTED, face=(30, 30, 28), blue=(140, 140, 70), through=True, numeral=0.52, chevron=(235, 235, 235))


STANDS = (70, 60, 150), (40, 40, 200), (60, 55, 50), (170, 110, 40), (50, 190, 230)
WHITE, DETAIL = (240, 240, 240), 64 / WIDTH


def write(image, text, at, height, ink=WHITE):
    mask = art.glyph(text)
    art.stamp(image, mask, (at.real, at.imag), (height * mask.shape[1] / len(mask), height), ink)


def board(rng):
    """With its numbers, the dial and a place for the spare tokens, 290 by 180 millimetres."""
    image = cloth(rng, round(290 * DETAIL), round(180 * DETAIL), "stone", (110, 70, 35))
    middle = complex(*image.shape[1::-1]) / 2
    for number in range(1, 13):
        at = middle + DETAIL * track_at(number)
        cv2.circle(image, (round(at.real), round(at.imag)), 40, (40, 32, 30), -1, cv2.LINE_AA)
        write(image, str(number), at, 36)
    for step, colour in enumerate([(60, 170, 60), (40, 200, 230), (30, 130, 240), (40, 40, 220)]):
        cv2.ellipse(
            image, (round(middle.real + 470), round(middle.imag)), (130, 130), 0, 90 * step, 90 * step + 85, colour, -1
        )
    return art.cut_out(image)


def accessory(design, name):
    kind, _, which = name.partition(" ")
    if kind == "label":
        return tiles.token(design, which, (170, 170, 40) if which == "=" else design.yellow)
    if kind == "check":
        image = cv2.circle(np.zeros((72, 72, 4), np.uint8), (36, 36), 35, (70, 170, 60, 255), -1, cv2.LINE_AA)
        return cv2.polylines(image, [np.array([(18, 38), (32, 52), (54, 20)])], False, (*WHITE, 255), 8, cv2.LINE_AA)
    image = art.blank(268, 375, (60, 50, 160) if which == "back" else (45, 38, 34))
    if which != "back":
        image[220:] = WHITE
        write(image, which, 45 + 45j, 44)
        write(image, which, 115 + 45j, 44)
        for y in range(250, 350, 28):
            write(image, "equipment and its use", complex(134, y), 17, art.BLACK)
    return art.cut_out(image)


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
            if thing.name.startswith(("tile", "token"))
        )
        return Scene(t, SIZE, tuple(pieces))


class Camera(Tracer):
    def __init__(self, mission, design=PRINTED, memory=NOTHING, room=STUDIO):
        super().__init__(mission)
        rng, self.design = np.random.default_rng(mission.seed), design
        self.bare = cloth(rng, *SIZE, ("wood", "felt", "stone")[mission.seed % 3])
        self.room, colour = room, STANDS[mission.seed % len(STANDS)]
        stand = art.blank(round(64 * 15 * PITCH / WIDTH), 130, colour)
        stand[55:75] = np.array(colour) * 0.55  # its slot
        for middle, way in mission.stands:
            self._lay(self.bare, art.cut_out(stand), middle, way)
        self._lay(self.bare, board(rng), 0, 1j)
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
        elif thing.name.startswith(("tile", "token")):
            picture = tiles.named(self.design, thing.name, int(float(thing.wire)))
        else:
            picture = accessory(self.design, thing.name)
        return Sprite.of(240, lambda ground: self._lay(ground, picture, 0, thing.down, 120 + 120j))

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
        return cv2.add(self.room.show(frame, t), self.grains[round(t * 30) % 3], dtype=cv2.CV_8U)

    def scene(self, t):
        return self._tracker.look(self.frame(t), t)


def gist(steps):
    """Who cut what, who missed, and the ending."""
    events = [event for step in steps for event in step.events]
    cuts = [sorted((e.player, e.value) for e in step.events if e.type == "cut" and e.value != "red") for step in steps]
    misses = [event.player for event in events if event.type == "missed"]
    return list(filter(None, cuts)), misses, [event.outcome for event in events if event.type == "end"]


class Team:
    """They tap the set-up and their equipment, answer truly, and tap a turn that the table has not counted in time."""

    def __init__(self, mission):
        self.mission, self.t, self.calls = mission, 0.0, []
        self.referee = Referee(Journal(), {"": GAMES["bomb-busters"].load(None)}, lambda: self.t)
        setup = mission.match.setup
        options = {"way": "box", "number": setup.number, "captain": 1}
        self.referee.start("", options, dict.fromkeys(setup.players, ""), Random(0))
        self._opened_at = mission.actions[len(setup.players) - 1]
        self._noticed = set()

    @property
    def state(self):
        return self.referee.match.state

    def due(self):
        """The next thing that has happened, and that the table has not counted."""
        counted = sum(
            isinstance(step.move, m.DualCut | m.SoloCut | m.Miss | m.Use) for step in self.referee.match.steps
        )
        return next((report for report in self.mission.reports[counted:][:1] if report[0] <= self.t), None)

    def _tap(self, move, call=None):
        self.calls += [(round(self.t, 1), call)] if call else []
        self.referee.play(move, "test")
        self.referee.see(self.referee.scene)

    def _answer(self, question):
        true = (self.due() or (None,))[-1]
        fitting = (
            move
            for move in question.answers
            if type(move) is type(true) and getattr(move, "mate", None) == getattr(true, "mate", None)
        )
        is_about_equipment = m.Use(card=POST_IT) in question.answers and isinstance(true, m.Miss)
        self._tap(next(fitting, question.answers[-1]), None if is_about_equipment else question.about)

    def see(self, scene):
        self.t = scene.t
        if self.t >= CONFIRMED and not self.state.counts:
            self.referee.play(self.mission.match.state.kit, "test")
            self.referee.play(m.Begin(counts=self.state.setup.counts), "test")
        self.referee.see(scene)
        if self.referee.question:
            self._answer(self.referee.question)
        notices = {notice.rule for notice in self.referee.notices if notice.loud}
        self.calls += [(round(self.t, 1), rule) for rule in notices - self._noticed]
        self._noticed = notices
        if self.state.opening and self.t > self._opened_at + PATIENCE_S:
            self._tap(m.Open(), "tap")
        if self.state.under_way and (due := self.due()):
            t, player, move = due
            if player != self.state.active and self.t > t + PATIENCE_S:
                self._tap(m.RevealReds(), "tap")
            elif player == self.state.active and (isinstance(move, m.Use) or self.t > t + PATIENCE_S):
                self._tap(move, None if isinstance(move, m.Use) else "tap")


def watch(camera, fps=5):
    """Returns the referee, and what it asked, called out or had to be told, besides equipment."""
    team = Team(camera.mission)
    for frame in range(round(fps * (camera.mission.t + PATIENCE_S + 20))):
        team.see(camera.scene(frame / fps))
        if team.state.outcome or (
            frame / fps > camera.mission.t + 3 and not (team.due() or camera.mission.match.state.outcome)
        ):
            break
    return team.referee, team.calls
