"""Keeps an MQTT broker supplied with the feed."""

import json
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from hardware.room import discovery, feed
from hardware.room.addresses import MqttSettings
from hardware.room.moment import Moment
from hardware.room.mqtt import Connection
from hardware.room.receiver import Receiver

MOST_WAITING = 32  # events
STALE_S = 5  # an older event is dropped, or the room would explode long after the bomb


class Broker(Receiver):
    def __init__(self, settings: MqttSettings, moment: Moment, now: Callable[[], float]) -> None:
        super().__init__(settings.address, now)
        self.settings = settings
        self.leaves_for_good = False
        self._moment = moment
        self._events: deque[tuple[float, feed.Message]] = deque(maxlen=MOST_WAITING)
        self._connection: Connection | None = None
        self._sent: feed.Message | None = None  # the state that the broker has
        self._status, self._state, self._event = (f"{settings.topic}/{name}" for name in ("status", "state", "event"))
        self._discovery = discovery.topic(settings.topic)
        self._config = json.dumps(discovery.config(settings.topic))

    def tell(self, moment: Moment) -> None:
        """On the table's thread."""
        events = feed.events(self._moment, moment)
        self._moment = moment
        self._events.extend((self._now(), event) for event in events)

    def _send_the_state(self, connection: Connection, moment: Moment) -> None:
        if (state := feed.state(moment)) != self._sent:
            connection.publish(self._state, json.dumps(state), retain=True)
            self._sent = state

    def _connect(self) -> Connection:
        """All that is retained is sent again, since the broker may have lost it."""
        connection = Connection(self.settings, will=(self._status, "offline"))
        self._sent = None
        connection.publish(self._discovery, self._config, retain=True)
        self._send_the_state(connection, self._moment)
        connection.publish(self._status, "online", retain=True)
        if self.status != "not_passed_on":  # which only a test can tell
            self._answered()
        return connection

    @contextmanager
    def _connected(self) -> Iterator[Connection]:
        connection = self._connection or self._connect()
        self._connection = None  # unless all goes well
        yield connection
        self._connection = connection

    def _keep_up(self) -> None:
        with self._connected() as connection:
            events = [self._events.popleft() for _ in range(len(self._events))]
            self._send_the_state(connection, self._moment)  # first, so that an event finds the sensors up to date
            for happened_at, event in events:
                if self._now() - happened_at <= STALE_S:
                    connection.publish(self._event, json.dumps(event))
            connection.listen()

    def _test(self) -> None:
        with self._connected() as connection:
            connection.echo(self._discovery, self._config, retain=True)
            connection.echo(self._event, json.dumps(feed.event("test", self._moment)))

    def _part(self) -> None:
        if not (connection := self._connection):
            return
        self._send_the_state(connection, Moment())
        connection.publish(self._status, "offline", retain=True)
        if self.leaves_for_good:
            for topic in self._discovery, self._state, self._status:
                connection.publish(topic, "", retain=True)  # which deletes it
        connection.close()
