"""Judges each player's card whenever it lies open, and remembers how its dice lay."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress

from companion.core.camera import Finding, Notice, Proposal
from companion.games.fuse.camera import faces, prints
from companion.games.fuse.camera.loads import Evidence, Reading, foot
from companion.games.fuse.rules import moves as m
from companion.games.fuse.rules.bomb import Bomb
from companion.games.fuse.rules.dice import UNSEEN, colour_of
from companion.games.fuse.rules.state import State
from vision.read.mats.parallax import Parallax, off_line
from vision.scene import SURE, Die, Piece, Scene

FALLEN_S = 8  # after this, dice that still lie on a card were likelier never toppled
FALL = 5  # edges from its stack, within which a fallen die comes to rest
UNREAD_S = 2


@dataclass
class Watch:
    opened: float  # when the card was last seen open, as the state has it
    lay: dict[int, Die] = field(default_factory=dict)
    told: tuple[object, Sequence[Die]] | None = None  # a sight speaks once, or nobody could undo it
    told_at: float = 0
    glimpsed: dict[int, Die] = field(default_factory=dict)  # by their tracks, since it last lay open
    fallen: Sequence[int] = ()  # their tracks


def _same(dice: Sequence[Die], others: Sequence[Die]) -> bool:
    alike = (
        any(die.is_posed_as(was, 0.1) and faces.likeliest(die)[0] == faces.likeliest(was)[0] for was in others)
        for die in dice
    )
    return dice == others or (len(dice) == len(others) and all(alike))


class Sightings:
    def __init__(self, scene: Scene, edge: float) -> None:
        self._parallax = Parallax(scene.size, edge, scene.plumb)
        self._edge = edge
        self._watches: dict[int, Watch] = {}

    def is_on(self, die: Die, card: int, piece: Piece, state: State) -> bool:
        """Or above it: the top of a stack shows beside its card."""
        if abs(die.at - piece.at) > 1.2 * piece.length:
            return False
        high = prints.storeys(state.setup.bombs[card])
        bodies = ((at, at + self._parallax.shift(at, high)) for at in piece.marks)
        return piece.holds(die.at) or any(off_line(die.at, *body) < self._edge for body in bodies)

    def may_have_fallen(self, die: Die, card: int, piece: Piece, state: State) -> bool:
        if abs(die.at - piece.at) > piece.length / 2 + FALL * self._edge or card not in self._watches:
            return False
        bomb = state.bomb(card)
        colour = colour_of(faces.likeliest(die)[0])
        # Also a die of this roll, which may have gone on top unseen.
        high = [own for own, under in zip(state.loads.get(card, ()), bomb.under, strict=False) if own and under]
        colours = map(colour_of, (*high, *state.turn.roll)) if bomb.shape != "row" else ()
        in_reach = colour in colours and any(abs(die.at - at) < FALL * self._edge for at in piece.marks)
        return in_reach or die.id in self._watches[card].fallen

    def _fallen(self, scene: Scene, evidence: Evidence, reading: Reading) -> list[Die]:
        """A high die has gone, and one of its colour has turned up close by that was not rolled."""
        card = evidence.card
        load = evidence.load
        under = evidence.bomb.under
        if all(reading.load[space] and not reading.strays for space, die in enumerate(load) if die and under[space]):
            return []
        placed = [
            die
            for space, die in reading.tops.items()
            if load[space] == UNSEEN or reading.load[space] in (load[space], *evidence.in_hand)
        ]
        new = (die for die in scene.dice if die.landed >= self._watches[card].told_at and die not in placed)
        return [die for die in new if self.may_have_fallen(die, card, evidence.piece, evidence.state)]

    def _remember(self, watch: Watch, evidence: Evidence, reading: Reading) -> None:
        piece = evidence.piece
        bomb = evidence.bomb
        for space, die in reading.tops.items():
            if space not in watch.lay and not bomb.under[space]:
                self._parallax.learn(foot(bomb, piece.marks, space), die.at, 1)
            watch.lay[space] = replace(die, at=die.at - piece.at)
        watch.lay = {space: die for space, die in watch.lay.items() if reading.load[space]}

    def findings(
        self, scene: Scene, state: State, cards: dict[int, Piece], in_hand: Sequence[str]
    ) -> Iterator[Finding]:
        self._watches = {card: watch for card, watch in self._watches.items() if card in state.loads or card in cards}
        for card in state.loads:
            watch = self._watches.setdefault(card, Watch(scene.t))
            if watch.fallen:
                lying = any(die.id in watch.fallen for die in scene.dice)
                open_ = card in cards and cards[card].taken is not None
                if scene.t - watch.told_at < FALLEN_S and (lying or not open_):
                    yield Notice("fallen", place=card)
                    continue
                watch.fallen = ()
            if (piece := cards.get(card)) and piece.taken is not None:
                yield from self._judge(scene, state, card, piece, in_hand)
            elif piece:
                watch.glimpsed |= {die.id: die for die in scene.dice if self.is_on(die, card, piece, state)}

    def _learn_the_lean(self, bomb: Bomb, piece: Piece, dice: Sequence[Die]) -> None:
        """From a die that can stand on one space only."""
        feet = list(compress(piece.marks, piece.taken or ()))
        if bomb.shape == "row" and len(feet) == len(dice) == 1 and dice[0].confidence >= SURE:
            self._parallax.learn(feet[0], dice[0].at, 1)

    def _judge(self, scene: Scene, state: State, card: int, piece: Piece, in_hand: Sequence[str]) -> Iterator[Finding]:
        watch = self._watches[card]
        load = state.loads[card]
        dice = [die for die in scene.dice if self.is_on(die, card, piece, state)]
        if not (watch.told and watch.told[0] == piece.taken and _same(dice, watch.told[1])):
            if self._parallax.is_a_guess:
                self._learn_the_lean(state.bomb(card), piece, dice)
            glimpsed = [die for die in watch.glimpsed.values() if die.landed >= watch.opened]
            evidence = Evidence(state, card, piece, dice, watch.lay, in_hand, self._parallax, load, glimpsed)
            reading = evidence.reading()
            fallen = self._fallen(scene, evidence, reading)
            watch.told = (piece.taken, dice)
            watch.told_at = scene.t
            if fallen or evidence.was_cleared(reading):
                watch.fallen = [die.id for die in (*fallen, *dice)] if fallen else ()
                watch.told = None
                watch.lay = {}
                yield Proposal(m.Clear(card=card))
            self._remember(watch, evidence, reading)
            landed = watch.opened
            watch.opened = scene.t
            # No bomb is called defused on a guess. If it is, it will soon leave the table.
            guessed = any(not die and space not in reading.tops for space, die in enumerate(load))
            if reading.load != load and not (guessed and evidence.bomb.is_defused(reading.load)):
                yield Proposal(m.Sight(card=card, dice=reading.load), landed)
        watch.opened = scene.t
        watch.glimpsed = {}
        ground = zip(state.bomb(card).ground, piece.taken or (), strict=True)
        if (
            scene.t - watch.told_at > UNREAD_S
            and not dice
            and any(taken and not load[space] for space, taken in ground)
        ):
            yield Notice("unreadable", place=card)
