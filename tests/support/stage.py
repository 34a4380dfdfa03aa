"""Puts a card game into each of its states, for a walk over its screens."""

from itertools import count
from random import Random

from tests.support.fit import LONG_NAMES, Walk


class Stage:
    """A kiosk, and a phone for each of the first two people. The others have none."""

    def __init__(self, room, monkeypatch, language, people):
        room.serve()
        self.room, self.language, self.walk, self.rng = room, language, Walk(), Random(1)
        self.service = room.table.service
        self.referee = self.service._table.referee
        self.kiosk = room.open("/kiosk", locale=language)
        self.phones = [room.phone(name, locale=language) for name in LONG_NAMES[: min(people, 2)]]
        for name in LONG_NAMES[2:people]:
            self.tap("arrive", name=name)
        for game in self.referee.games.values():  # the test moves for them
            monkeypatch.setattr(game.bots, "pause_s", float("inf"))
        self._seen, self._turns, view = {}, count(1000), self.service._view
        monkeypatch.setattr(self.service, "_view", lambda *args: view(*args) | self._seen)

    @property
    def state(self):
        return self.referee.match.state

    def tap(self, kind, **fields):
        self._see()
        view = self.service.view(None)
        body = {"id": str(self.rng.random()), "match": view["match"], "turn": view["turn"], "type": kind}
        self.service.tap(None, body | fields)

    def start(self, game, **options):
        if self.referee.match:
            self.tap("lobby")
        self.tap("start", game=game, options=self.service.view(None)["offers"][game]["options"] | options)

    def play(self, *moves):
        for move in moves:
            self.service.queue.change(lambda move=move: self.referee.play(move, "test"))

    def watcher(self):
        return self.room.phone("Zacharias Zuschauers", locale=self.language)

    def _see(self, *pages, **seen):
        """`seen` stands in for what a camera adds to the view. A turn of its own tells when a page shows that."""
        seen |= {"turn": next(self._turns)} if pages else {}
        self.service.queue.change(lambda: setattr(self, "_seen", seen))
        for page in pages:
            page.wait_for_selector(f".screen[data-turn='{seen['turn']}']")

    def look(self, name, *pages, **seen):
        pages = pages or (self.kiosk, self.phones[0])
        self._see(*pages, **seen)
        for number, page in enumerate(pages):
            page.dispatch_event("#finale", "click")  # it would cover an ending in the pictures
            self.walk.look(f"{name}-{number}", page)

    def look_at_the_offer(self, name, game, *choices, **seen):
        self._see(self.kiosk, self.phones[0], **seen)
        for page in self.kiosk, self.phones[0]:
            for choice in f"[name=game][value={game}]", *choices:
                page.check(choice)
            self.walk.look(name, page)

    def look_back(self, name, step=None):
        """At the debrief of the game on the table, or at that step of its replay."""
        path = "" if step is None else f"/replay?step={step}"
        for page, home in (self.kiosk, "kiosk"), (self.phones[0], "phone"):
            url = page.url
            assert page.goto(url.split(f"/{home}")[0] + f"/{home}/history/{self.referee.last.id}{path}").ok
            self.walk.look(name, page)
            page.goto(url)


def question(about, *answers):
    return {"id": "0", "about": about, "has_crop": True, "answers": [answer.model_dump() for answer in answers]}


def notice(rule, card=None, place=None):
    return {"camera": "out_of_step", "notices": [{"rule": rule, "card": card, "place": place}]}
