"""The real pages over the real table, without a socket."""

from pathlib import Path

from companion.app.assembly import pages
from companion.app.cameras import Cameras
from companion.app.diagnostics import Diagnostics
from companion.app.service import Service
from companion.storage.settings import Settings
from companion.storage.taught import Taught
from companion.tools.doctor.bundle import RecentLog
from companion.tools.misreads import Misreads
from hardware.devices import Devices
from tests.support.party import Party

CODE = "TESTCODE"


NOWHERE = Path("/nonexistent")


def service_of(party, misreads=None):
    return Service(party.table, Taught(), misreads or Misreads(NOWHERE, lambda: party.now))


class Site:
    def __init__(self, language="auto", data=None, names=("Anna", "Ben")):
        misreads = Misreads(data or NOWHERE, lambda: self.party.now)
        self.party = Party(data and data / "journal.sqlite", names=(), witnesses=[misreads])
        self.party.table.seating.evening = self.party.table.evening.changed(code=CODE)
        self.service = service_of(self.party, misreads)
        settings = Settings(camera="none", pins={"driver": "mock"}, prop={"port": "none"})
        self.cameras = Cameras(self.service, settings, data or NOWHERE, Taught().memory_for)
        self.diagnostics = diagnostics = data and Diagnostics(
            data, settings, Devices(settings.pins, settings.prop), self.service, self.cameras, RecentLog()
        )
        self.service.hardware_test.devices = diagnostics and diagnostics.devices
        self.app = pages(self.service, diagnostics, self.cameras, None, Settings(hosts=["pi.test"], language=language))
        self.kiosk = self.app.test_client()
        self.anna, self.ben, *_ = *map(self.phone, names), None, None

    def stranger(self):
        client = self.app.test_client()
        client.environ_base["REMOTE_ADDR"] = "192.0.2.7"
        return client

    def phone(self, name=None):
        client = self.stranger()
        client.get(f"/join?code={self.party.table.evening.code}")
        if name:
            assert self.tap(client, "arrive", name=name, sit=True).status_code == 200
        return client

    def tap(self, client, kind, **fields):
        view = self.service.view(None)
        body = {"id": str(next(self.party.ids)), "match": view["match"], "turn": view["turn"], "type": kind} | fields
        return client.post("/kiosk/tap" if client is self.kiosk else "/phone/tap", json=body)

    def make_host(self, player):
        assert self.tap(self.kiosk, "host", player=player, on=True).status_code == 200

    def move(self, client, kind, **fields):
        return self.tap(client, "play", move={"type": kind, **fields})

    def build(self, code, number=1, variants=(), missing="S"):
        options = {"number": number, "expert": 1, "dealer": "expert", "variants": list(variants)}
        self.tap(self.kiosk, "start", game="defuse", options=options)
        self.move(self.anna, "code", suits=list(code))
        if "hard_mode" in variants:
            self.move(self.anna, "missing_king", suit=missing)
        assert self.move(self.kiosk, "begin").status_code == 200
        return self
