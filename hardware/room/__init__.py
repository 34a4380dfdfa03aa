"""The room joins in: WLED lamps, and a feed for an MQTT broker. See docs/build/room.md."""
