"""People around a table, with a clock that the test moves."""

from itertools import count
from random import Random

from companion.games.registry import load_games
from companion.storage.journal import Journal
from companion.storage.results import Choice
from companion.table.buttons import Buttons
from companion.table.table import Table
from companion.table.views import table_view

ANNA, BEN, CARLA = "anna's phone", "ben's phone", "carla's phone"
KIOSK = None


class Party:
    def __init__(self, path=None, names=("Anna", "Ben", "Carla"), seed=0, witnesses=()):
        self.now, self.ids = 100.0, count()
        self.journal = Journal(path, witnesses)
        games = load_games(None)
        self.table = Table(self.journal, games, lambda: self.now, Random(seed))
        self.buttons = Buttons(self.table)
        for name in names if not self.table.evening.players else ():
            self.do(f"{name.lower()}'s phone", "arrive", name=name, sit=True)

    @property
    def bomb(self):
        return self.table.referee.last.state

    def view(self, phone=KIOSK):
        return table_view(self.table, phone)

    def tap(self, phone, kind, **fields):
        view = self.view(phone)
        sent = {"id": str(next(self.ids)), "match": view["match"], "turn": view["turn"], "type": kind}
        return self.table.tap(phone, sent | fields)

    def do(self, phone, kind, **fields):
        assert self.tap(phone, kind, **fields) is None

    def try_move(self, phone, kind, **fields):
        return self.tap(phone, "play", move={"type": kind, **fields})

    def move(self, phone, kind, **fields):
        assert self.try_move(phone, kind, **fields) is None

    def build(self, code="DSHC", number=1, variants=(), begin=True):
        options = {"number": number, "expert": 1, "dealer": "expert", "variants": variants}
        self.do(KIOSK, "start", game="defuse", options=options)
        self.move(ANNA, "code", suits=list(code))
        if begin:
            self.move(KIOSK, "begin")
        return self

    def cut(self, *tools):
        for tool in tools:
            self.move(KIOSK, "cut", wire=self.bomb.wire, tool=tool)

    def logged(self, game):
        return self.journal.results.lines(Choice(game), None, 99)

    def press(self):
        self.buttons.press("button")

    def last_step(self):
        return self.view()["game"]["log"][-1]["step"]

    def undo(self):
        self.do(KIOSK, "revise", step=self.last_step())

    def answer(self, phone, answer):
        self.do(phone, "answer", question=self.view(phone)["question"]["id"], answer=answer)

    def after(self, seconds):
        self.now += seconds
        self.table.tick()
