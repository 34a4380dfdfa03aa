"""Its own phrases have no recordings, so they are only captioned."""

from companion.core.announcer import Announcer, phrase
from tests.fifth_game.rules import Verdict


class HunchAnnouncer(Announcer):
    def report(self, before, step, after):
        return [phrase(event.answer, number=event.number) for event in step.events if isinstance(event, Verdict)]

    def prompt(self, state):
        guessers = state.setup.players[1:]
        return [phrase("turn", name=guessers[len(state.verdicts) % len(guessers)])]
