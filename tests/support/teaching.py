"""An owner who teaches a deck, and tables to try it on."""

from collections import Counter
from functools import cache
from random import Random

from vision.read.corrections import NOTHING
from vision.read.photos import read_photo
from vision.render import art
from vision.render.film import Film, Look, frames
from vision.render.layout import BACK, CARD_WIDTH, Card
from vision.render.table import own_deck
from vision.scene import CARDS, RANKS, SUITS, SURE
from vision.teach.lessons import cards_shown


@cache
def dutch_deck(name):
    """Its queen is a V, which the nets know as the French jack, and its king an H, which they have never seen."""
    return own_deck(name) if name == BACK else art.face(name, art.Style(letters={"J": "B", "Q": "V", "K": "H"})).image


@cache
def casino_deck(name):
    return own_deck(name) if name == BACK else art.split_face(name)


def photo(cards, look):
    return next(frames(Film(cards, end=1), look))


def suit_laid_out(suit, deck, degrees=0, ranks=RANKS):
    rng = Random(suit)
    places = (complex(420 + i % 7 * 170, 400 + i // 7 * 250 + rng.uniform(-20, 20)) for i in range(len(ranks)))
    cards = [Card(rank + suit, at, rng.uniform(-7, 7)) for rank, at in zip(ranks, places, strict=True)]
    return photo(cards, Look(3, deck, "felt", degrees))


def teach_deck(taught, deck, suits=SUITS):
    for suit in suits:
        shown = cards_shown(suit_laid_out(suit, deck, 180), suit, CARD_WIDTH, taught.memory)
        taught.learn(
            suit, ((card.name, glimpse) for card in shown if card.name for glimpse in card.glimpses), shown[0].is_print
        )


def tried(deck, seeds, memory=NOTHING, cards=CARDS[:-1]):
    """How many cards are surely right and surely wrong, on other tables, at other sizes and angles."""
    tally = Counter()
    for seed in seeds:
        rng = Random(seed)
        names = rng.sample(cards, min(len(cards), 32))
        laid = [
            Card(n, complex(190 + i % 8 * 220, 200 + i // 8 * 225), rng.uniform(0, 360)) for i, n in enumerate(names)
        ]
        image = photo(laid, Look(seed, deck, rng.choice(["wood", "stone", "felt"]), zoom=rng.uniform(0.8, 1)))
        reading = read_photo((image * rng.uniform(0.55, 1)).astype("uint8"), memory)
        sure = Counter(card.card for card in reading.cards if card.confidence >= SURE)
        tally.update(cards=len(names), right=(sure & Counter(names)).total(), wrong=(sure - Counter(names)).total())
    return tally
