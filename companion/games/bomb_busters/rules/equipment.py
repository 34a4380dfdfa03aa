"""The twelve equipment cards, each by the blue value that unlocks it, and the detector that every character has."""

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
) = range(13)

CARDS = tuple(range(LABEL_UNEQUAL, LABEL_EQUAL + 1))
DETECTORS = DOUBLE_DETECTOR, TRIPLE_DETECTOR, SUPER_DETECTOR
OWN_TURN = *DETECTORS, STABILIZER, RAY, COFFEE_MUG
UNLOCKED_BY = 2  # cut wires of its value
