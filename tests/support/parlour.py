"""A table with its real pages, a lamp and a broker, at a time that the test moves."""

from tests.support.receivers import FakeWled
from tests.support.site import Site

TICK_S = 0.1


class Parlour(Site):
    def __init__(self, data, stack, step, **options):
        data.mkdir(exist_ok=True)
        super().__init__("en", data, **options)
        self.data, self.step = data, step
        self.lamp = stack.enter_context(FakeWled(lambda: self.party.now))
        stack.enter_context(self.service.room.opened(data))

    def enter_lamps(self, addresses=None):
        return self.kiosk.post(
            "/room/wled/test", json={"addresses": self.lamp.address if addresses is None else addresses}
        )

    def enter_broker(self, address, user="", password="", topic="bomb-companion"):
        fields = {"address": address, "user": user, "password": password, "topic": topic}
        return self.kiosk.post("/room/mqtt/test", json=fields)

    def statuses(self, part):
        return list(self.service.room.view()["statuses"][part].values())

    def after(self, seconds=TICK_S, tick_s=TICK_S):
        for _ in range(round(seconds / tick_s)):
            self.party.now += tick_s
            self.service.tick()
            self.step()
