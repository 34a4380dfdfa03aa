"""The equipment cards, of which the first twelve go by the blue value that unlocks them, and the characters'."""

from typing import Annotated

from pydantic import Field

from companion.games.bomb_busters.rules.wires import COPIES, YELLOW

(
    DOUBLE_DETECTOR,
    LABEL_UNEQUAL,
    WALKIE_TALKIES,
    TRIPLE_DETECTOR,
    POST_IT,
    SUPER_DETECTOR,
    REWINDER,
    BATTERIES,
    RADAR,
    STABILIZER,
    RAY,
    COFFEE_MUG,
    LABEL_EQUAL,
    FALSE_BOTTOM,
    SINGLE_LABEL,
    EMERGENCY_DROP,
    FAST_PASS,
    DISINTEGRATOR,
    GRAPPLING_HOOK,
) = range(19)

CARDS = tuple(range(LABEL_UNEQUAL, LABEL_EQUAL + 1))
DETECTORS = DOUBLE_DETECTOR, TRIPLE_DETECTOR, SUPER_DETECTOR
OWN_TURN = *DETECTORS, STABILIZER, RAY, COFFEE_MUG, FAST_PASS
AT_ONCE = FALSE_BOTTOM, EMERGENCY_DROP, DISINTEGRATOR
CHARACTERS = WALKIE_TALKIES, TRIPLE_DETECTOR, RADAR, RAY  # that may take the Double Detector's place
PAIR = 2
# Each card's value, and how many cut wires of it unlock the card.
UNLOCKED_BY = {card: (str(card), PAIR) for card in CARDS} | {
    FALSE_BOTTOM: (YELLOW, PAIR),
    SINGLE_LABEL: ("2", COPIES),
    EMERGENCY_DROP: ("3", COPIES),
    FAST_PASS: ("9", COPIES),
    DISINTEGRATOR: ("10", COPIES),
    GRAPPLING_HOOK: ("11", COPIES),
}

Card = Annotated[int, Field(ge=DOUBLE_DETECTOR, le=GRAPPLING_HOOK)]
Shared = Annotated[int, Field(ge=LABEL_UNEQUAL, le=GRAPPLING_HOOK)]
