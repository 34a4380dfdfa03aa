"""A card with a number that nobody has guessed is the next guess."""

from companion.core.camera import Camera, Follower, Proposal
from tests.fifth_game.rules import Guess
from vision.render.layout import Card
from vision.scene import SURE


class HunchFollower(Follower):
    def look(self, scene, state):
        self._cards = [piece for piece in scene.pieces if piece.confidence >= SURE and piece.card[:-1].isdecimal()]

    def findings(self, state):
        guesses = ((Guess(number=int(piece.card[:-1])), piece) for piece in self._cards)
        return [Proposal(guess, piece.landed, piece) for guess, piece in guesses if guess.number in state.open]


class HunchCamera(Camera):
    follower = staticmethod(HunchFollower)

    def lay_out(self, state, rng):
        return [Card(f"{number}S", complex(170 * number, 900), face_up=False) for number in state.open]
