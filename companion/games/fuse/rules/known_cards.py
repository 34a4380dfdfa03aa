"""The 25 bombs of the published box whose conditions are known, from photographs. The other 29 are not."""

from companion.games.fuse.rules.deck import Card, Points

_BY_POINTS: dict[Points, tuple[str, ...]] = {
    1: ("C ≠ C ≠ C ≠ C", "blue/green, yellow/red, red/blue", "C = C, # = #", "# = #/C = C", "# > # < #"),
    2: ("#/C = #/C = #/C", "4 > _ > _", "black/1, black/2, black/3", "# + # = # + #"),
    3: (
        "green/yellow + red/blue = 7",
        "red/black + blue/2 = 7",
        "# = # = #",
        "5, yellow, green 2",
        "blue/green, yellow/red, blue 4",
    ),
    4: (
        "stack # > # > # > #",
        "stack # < # < # < #",
        "stack yellow, red, blue, green",
        "C = C = C = C",
        "2, 2, 2",
        "# = # = blue #",
        "C & # = C & #",
    ),
    6: (
        "pyramid black, red, black then blue, green then yellow",
        "pyramid 1, 3/red, 2 then black/blue, green/4 then 5/yellow",
        "stack 1/4, 2/5, 3/6; stack red/yellow, green/blue, black/red",
        "stack 1/2, 3/4, 5/6; stack red/yellow, black/blue, red/green",
    ),
}
KNOWN = tuple(Card(points=points, dice=dice) for points, cards in _BY_POINTS.items() for dice in cards)
