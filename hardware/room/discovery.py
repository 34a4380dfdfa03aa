"""Tells Home Assistant of the table, as one device: https://www.home-assistant.io/integrations/mqtt/#mqtt-discovery"""

from typing import get_args

from hardware.panel import Mood
from hardware.room.feed import EVENTS, Message

NAME = "Bomb Companion"
# A template that gives None leaves its sensor "unknown".
SENSORS: dict[str, Message] = {
    "game": {"icon": "mdi:cards-playing-outline"},
    "mood": {"icon": "mdi:bomb", "device_class": "enum", "options": get_args(Mood)},
    "fuse": {"icon": "mdi:fire", "unit_of_measurement": "%", "value_template": "{{ (100 * value_json.fuse) | round }}"},
    "strikes": {"icon": "mdi:flash"},
    "seconds": {"device_class": "duration", "unit_of_measurement": "s", "suggested_display_precision": 0},
    "colour": {"icon": "mdi:palette"},
}


def topic(table: str) -> str:
    return f"homeassistant/device/{table}/config"


def config(table: str) -> Message:
    """`table` is the topic that the feed is under."""
    sensor = {"platform": "sensor", "state_topic": f"{table}/state"}
    entities = {key: sensor | {"value_template": f"{{{{ value_json.{key} }}}}"} | own for key, own in SENSORS.items()}
    entities["event"] = {"platform": "event", "state_topic": f"{table}/event", "event_types": EVENTS}
    return {
        "device": {"identifiers": [table], "name": NAME},
        "origin": {"name": NAME},
        "availability_topic": f"{table}/status",
        "components": {
            key: entity | {"name": key.capitalize(), "unique_id": f"{table}_{key}"} for key, entity in entities.items()
        },
    }
