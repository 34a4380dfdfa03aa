"""One connection to an MQTT broker. Each call waits for the broker's answer, so nothing piles up in the client."""

import secrets
import time
from collections.abc import Callable

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion, MQTTErrorCode
from paho.mqtt.reasoncodes import ReasonCode

from hardware.room.addresses import BROKER_PORTS, MqttSettings, endpoint
from hardware.room.receiver import ANSWER_S, STEP_S, Cause, ReceiverError, cause_of

KEEPALIVE_S = 10  # a broker sends the will after half as long again
REFUSALS: dict[str, Cause] = {
    "Bad user name or password": "login",
    "Not authorized": "login",
    "Server unavailable": "busy",
}


class Connection:
    """After a ReceiverError it is closed."""

    def __init__(self, settings: MqttSettings, will: tuple[str, str] | None = None) -> None:
        """`will` is a topic, and what the broker keeps there if the table vanishes."""
        place = endpoint(settings.address, BROKER_PORTS)
        verdicts: list[ReasonCode] = []
        self._client = Client(CallbackAPIVersion.VERSION2, f"bomb{secrets.token_hex(8)}", reconnect_on_failure=False)
        self._client.connect_timeout = ANSWER_S
        self._client.on_connect = lambda _client, _data, _flags, verdict, _properties: verdicts.append(verdict)
        if settings.user:
            self._client.username_pw_set(settings.user, settings.password or None)
        if will:
            self._client.will_set(*will, qos=1, retain=True)
        if place.scheme == "mqtts":
            self._client.tls_set()
        try:
            self._client.connect(place.host, place.port, KEEPALIVE_S)
        except OSError as error:
            raise ReceiverError(cause_of(error)) from None
        try:
            self._wait(self._client.is_connected, "not_mqtt")
        except ReceiverError:
            verdict = str(verdicts[0]) if verdicts else ""
            raise ReceiverError(REFUSALS.get(verdict, "not_mqtt")) from None

    def close(self) -> None:
        """In good order, so the will is not sent."""
        self._client.disconnect()
        self._drop()

    def _drop(self) -> None:
        if line := self._client.socket():
            line.close()

    def listen(self, seconds: float = 0) -> None:
        """Also keeps the connection alive."""
        if self._client.loop(seconds) != MQTTErrorCode.MQTT_ERR_SUCCESS:
            self._drop()
            raise ReceiverError("hung_up")

    def _wait(self, is_done: Callable[[], object], otherwise: Cause) -> None:
        deadline = time.monotonic() + ANSWER_S
        while not is_done():
            if time.monotonic() > deadline:
                self._drop()
                raise ReceiverError(otherwise)
            self.listen(STEP_S)

    def publish(self, topic: str, payload: str, retain: bool = False) -> None:
        sent = self._client.publish(topic, payload, qos=1, retain=retain)
        self._wait(lambda: sent.rc == MQTTErrorCode.MQTT_ERR_SUCCESS and sent.is_published(), "no_answer")

    def echo(self, topic: str, payload: str, retain: bool = False) -> None:
        """Publishes, and waits to hear it. A broker acknowledges even a message that its access list drops."""
        heard: list[object] = []
        self._client.on_message = lambda _client, _data, message: heard.append((message.topic, message.payload))
        self._client.subscribe(topic)
        self.publish(topic, payload, retain)
        self._wait(lambda: (topic, payload.encode()) in heard, "not_passed_on")
        self._client.unsubscribe(topic)
        self._client.on_message = None
