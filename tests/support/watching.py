"""`companion watch`, on scenes."""

from companion.games.registry import GAMES
from companion.tools.film_referee import refereed


def watch(name, scenes, **flags):
    return refereed(GAMES[name].watch(GAMES[name].load(None), **flags), scenes)


def watch_bomb(scenes, level, code):
    return watch("defuse", scenes, level=level, code=code)


def watch_round(scenes, suits, explosives, deck="ordinary", longest_line=False):
    return watch("explosiv", scenes, suits=suits, explosives=explosives, deck=deck, longest_line=longest_line)
