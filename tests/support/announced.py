"""What a table has announced, in the words of the phrase books."""

import json
import re
from functools import cache

from companion.games.registry import GAMES
from tests.support.party import KIOSK, Party
from web.rendering.renderer import LANGUAGES, WEB

STATIC = WEB / "static"
SLOT = r"\{(\w+)\}"
# Besides what the lobby offers first.
WAYS = {
    "defuse": [
        {"number": 4},
        {"number": 3, "variants": ["hard_mode", "safety_pin", "silent_defusers"]},
        {"number": 2, "expert": -1, "variants": ["sand_timer"]},
    ],
    "explosiv": [
        {},
        {"first": True},
        {"deck": "box", "variants": ["longest_line"]},
        {"deck": "printed", "bots": 1, "strength": "easy"},
    ],
    "fuse": [{"way": "no_cards"}, {"way": "screens", "level": "first"}, {"way": "referee", "variants": ["must_take"]}],
    "bomb-busters": [{"number": 8}, {"way": "box", "number": 8}, {"number": 34}, {"number": 42}],
}


def dealt(name, options, seed=0, names=("Anna", "Ben", "Carla")):
    party = Party(None, names, seed)
    party.do(KIOSK, "start", game=name, options=party.view()["offers"][name]["options"] | options)
    return party


@cache
def books(game):
    folders = [GAMES[game].pages / "static", STATIC] if game else [STATIC]
    return [json.loads((folder / "phrases.json").read_text("utf-8")) for folder in folders]


def worded(phrase, sound, language="en"):
    """Fails if the phrase or one of its words is missing."""
    key, slots = phrase
    column, names = LANGUAGES.index(language), {player["id"]: player["name"] for player in sound["players"]}
    own = books(sound["game"])

    def word(slot, value):
        if slot in ("name", "mate", "number"):
            return f"{value:d}" if slot == "number" else names[value]
        known = {key: texts for book in own for key, texts in book["words"].get(slot, {}).items()}
        return known[str(value)][column]

    def filled(slot):
        values = slots[slot[1]]
        return ", ".join(word(slot[1], value) for value in (values if isinstance(values, list | tuple) else [values]))

    return re.sub(SLOT, filled, (own[-1]["phrases"] | own[0]["phrases"])[key][column])


class Listener:
    """Hears each announcement once, as a page does."""

    def __init__(self, party, language="en"):
        self.party, self.language, self.number = party, language, 0

    def __call__(self):
        """Effects are in brackets."""
        sound = self.party.view()["sound"]
        new = [each for each in (*sound["news"], sound["prompt"]) if each["number"] > self.number]
        self.number = max([self.number, *(each["number"] for each in new)])
        heard = []
        for each in new:
            heard += [f"[{each['effect']}]"] if each.get("effect") else []
            heard += [worded(phrase, sound, self.language) for phrase in each["phrases"]]
        return " ".join(heard)
