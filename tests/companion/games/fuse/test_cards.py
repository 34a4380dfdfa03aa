"""The notation, the logic of a card against brute force, and the project's deck."""

import math
import operator
import subprocess
from collections import Counter
from itertools import product

import cv2
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from companion.games.fuse.camera import prints
from companion.games.fuse.extras.printing import cards_pdf
from companion.games.fuse.files.deck import load_deck
from companion.games.fuse.rules import difficulty
from companion.games.fuse.rules.dice import COLOURS, FACES, NUMBERS, SIGNS
from companion.games.fuse.rules.notation import NotationError, read
from errors import InputError
from tests.support.fuse.watching import settled

DECK = load_deck(None)
SHORT = {"r": "red", "b": "blue", "g": "green", "y": "yellow", "k": "black"}
# The photographed cards of the box, each with dice that defuse it and dice that just fail.
PHOTOGRAPHED = [
    ("C≠C≠C≠C", "r1 b1 r1 b1", "r1 b1 b2 r1"),
    ("blue/green, yellow/red, red/blue", "g1 r2 b3", "g1 b2 b3"),
    ("C=C, #=#", "r1 r2 b3 g3", "r1 r2 b3 b4"),
    ("# = #/C = C", "r1 b1 b5", "r1 r2 r3"),
    ("# > # < #", "r3 r2 r3", "r3 r2 r2"),
    ("#/C = #/C = #/C", "y5 r5 r1", "y5 r5 y1"),
    ("4 > _ > _", "b4 r3 g1", "b5 r3 g1"),
    ("black/1, black/2, black/3", "k6 r2 k3", "k6 r3 k3"),
    ("#+# = #+#", "r1 b6 g3 y4", "r1 b6 g3 y3"),
    ("green/yellow + red/blue = 7", "y3 b4", "b3 y4"),
    ("red/black + blue/2 = 7", "k5 y2", "k4 y3"),
    ("#=#=#", "r2 b2 g2", "r2 b2 b3"),
    ("5, yellow, green 2", "k5 y1 g2", "k5 y1 g3"),
    ("blue/green, yellow/red, blue 4", "b1 y1 b4", "b1 y1 r4"),
    ("stack #>#>#>#", "r6 r4 b2 b1", "r6 r4 b4 b1"),
    ("stack #<#<#<#", "r1 r2 b5 b6", "r6 r4 b2 b1"),
    ("stack yellow, red, blue, green", "y1 r1 b1 g1", "y1 b1 r1 g1"),
    ("C=C=C=C", "g1 g2 g3 g4", "g1 g2 g3 b3"),
    ("2, 2, 2", "r2 b2 r2", "r2 b2 r3"),
    ("# = # = blue #", "r3 g3 b3", "r3 b3 g3"),
    ("C AND # = C AND #", "k4 k4", "k4 k5"),
    ("pyramid black, red, black then blue, green then yellow", "k1 r1 k1 b1 g1 y1", "k1 r1 k1 g1 b1 y1"),
    ("pyramid 1, 3/red, 2 then black/blue, green/4 then 5/yellow", "g1 r6 b2 k1 y4 r5", "g1 r6 b2 k1 y4 r6"),
    ("stack 1/4, 2/5, 3/6; red/yellow, green/blue, black/red", "b4 b2 b6 y1 g1 r1", "b4 b2 b5 y1 g1 r1"),
    ("stack 1/2, 3/4, 5/6; stack red/yellow, black/blue, red/green", "b1 b4 b5 r1 k1 g1", "b1 b4 b5 r1 g1 k1"),
]


def dice(short):
    return tuple(None if die == "-" else f"{SHORT[die[0]]} {die[1]}" for die in short.split())


@pytest.mark.parametrize(("card", "right", "wrong"), PHOTOGRAPHED)
def test_each_photographed_card_can_be_written(card, right, wrong):
    bomb = read(card)
    assert (bomb.is_defused(dice(right)), bomb.is_defused(dice(wrong))) == (True, False)


def test_the_rulebooks_difference_takes_a_1_second_and_then_only_a_3():
    bomb = read("# − # = 2")  # noqa: RUF001 (as people paste it)
    assert bomb.fits(bomb.bare, 1, "red 1")
    assert {face[-1] for face in FACES if bomb.fits(dice("- r1"), 0, face)} == {"3"}


def test_the_rulebooks_number_or_colour_is_judged_pair_by_pair():
    bomb = read("#/C = #/C = #/C")
    for load, space, signs in ("y5 - -", 1, {"yellow", "5"}), ("y5 r5 -", 2, {"red", "5"}):
        assert {f for f in FACES if bomb.fits(dice(load), space, f)} == {f for f in FACES if signs & {*f.split()}}


def test_the_rulebooks_stack_and_pyramid_are_built_in_order():
    stack, pyramid = read("stack yellow, red, blue, green"), read("pyramid green, 3 then black")
    assert [stack.open_spaces(dice(load)) for load in ("- - - -", "y1 - - -", "y1 r1 b1 -")] == [[0], [1], [3]]
    assert [pyramid.open_spaces(dice(load)) for load in ("- - -", "- r3 -", "g1 r3 -")] == [[0, 1], [0], [2]]


def test_a_die_is_safe_under_even_part_of_another():
    pyramid, stacks = read("pyramid _, _, _ then _, _ then _"), read("stack _, _, _; _, _, _")
    assert pyramid.exposed(dice("r1 r2 r3 b1 - -")) == [2, 3]
    assert stacks.exposed(dice("r1 r2 - b1 - -")) == [1, 3]


@pytest.mark.parametrize(
    ("card", "column", "words"),
    [
        ("red, gren", 6, "did you mean 'green'"),
        ("red blue", 5, "comma"),
        ("red, 7", 6, "no colour"),
        ("# = ", 4, "missing"),
        ("", 1, "missing"),
        ("red/red", 5, "split"),
        ("red & 4", 7, "only C and #"),
        ("# + #, red", 6, "a sum needs"),
        ("C = #", 3, "nothing to compare"),
        ("pyramid red, red, red then blue", 9, "pyramid"),
        ("stack red", 7, "at least two"),
        ("1, 2, 3, 4, 5, 6, red", 19, "at most 6"),
        ("red, " * 10**5, 201, "longer"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_mistake_is_reported_with_its_place(card, column, words):
    with pytest.raises(NotationError, match=f"at character {column}, .*{words}"):
        read(card)


@given(st.lists(st.sampled_from([*SIGNS, *"#C_/&,;=≠<>+-9", "stack", "pyramid", "then", "²", "12"]), max_size=12))
@settings(max_examples=400)
def test_any_words_make_a_card_or_a_clear_mistake(words):
    text = " ".join(words)
    try:
        assert 1 <= len(read(text).spaces) <= 6
    except NotationError as error:
        assert 1 <= error.column <= len(text) + 1


# Cards made up as text, beside plain functions that say what the text means.
def number(die):
    return int(die[-1])


def colour(die):
    return die[:-2]


sign = st.sampled_from(SIGNS)
spaces = st.one_of(
    st.just(("#", lambda die: True)),
    sign.map(lambda s: (s, lambda die: s in (colour(die), die[-1]))),
    st.lists(sign, min_size=2, max_size=2, unique=True).map(
        lambda two: ("/".join(two), lambda die: bool({*two} & {*die.split()}))
    ),
    st.sampled_from(FACES).map(lambda face: (face, lambda die: die == face)),
)
COMPARE = {"=": operator.eq, "≠": operator.ne, "<": operator.lt, ">": operator.gt}
ALIKE = {
    "#": lambda a, b: number(a) == number(b),
    "C": lambda a, b: colour(a) == colour(b),
    "#/C": lambda a, b: number(a) == number(b) or colour(a) == colour(b),
    "C & #": lambda a, b: a == b,
}


@st.composite
def rows(draw, count):
    """The text, and each condition as the spaces that it concerns and its test."""
    kind = draw(st.sampled_from(["plain", "order", "alike", "sum"]))
    if kind == "alike":
        trait, links = (
            draw(st.sampled_from(list(ALIKE))),
            draw(st.lists(st.sampled_from("=≠"), min_size=count - 1, max_size=count - 1)),
        )
        tests = [
            ((n, n + 1), lambda a, b, link=link: ALIKE[trait](a, b) == (link == "=")) for n, link in enumerate(links)
        ]
        return trait + "".join(f" {link} {trait}" for link in links), tests
    texts, accepts = zip(*(draw(spaces) for _ in range(count)), strict=True)
    tests = [((n,), accept) for n, accept in enumerate(accepts)]
    links = [draw(st.sampled_from({"plain": ",", "order": ",<>", "sum": "+-"}[kind])) for _ in texts[1:]]
    text = texts[0] + "".join(f" {link} {text}" for link, text in zip(links, texts[1:], strict=True))
    if kind == "sum":
        relation, total = draw(st.sampled_from("=≠<>")), draw(st.integers(0, 14))

        def holds(first, *rest):
            terms = (number(die) * (1 if link == "+" else -1) for link, die in zip(links, rest, strict=True))
            return COMPARE[relation](number(first) + sum(terms), total)

        return f"{text} {relation} {total}", [*tests, (tuple(range(count)), holds)]
    order = [
        ((n, n + 1), lambda a, b, link=link: COMPARE[link](number(a), number(b)))
        for n, link in enumerate(links)
        if link != ","
    ]
    return text, tests + order


def holds(tests, load):
    return all(test(*(load[n] for n in places)) for places, test in tests if all(load[n] for n in places))


def part_loads(count):
    return st.tuples(*[st.none() | st.sampled_from(FACES)] * count)


@given(rows(2))
def test_every_pair_of_dice_is_judged_as_brute_force_judges_it(row):
    text, tests = row
    bomb = read(text)
    for load in product((None, *FACES), repeat=2):
        assert (not bomb.misfits(load), bomb.is_defused(load)) == (holds(tests, load), all(load) and holds(tests, load))


@given(rows(4), part_loads(4), st.booleans())
@settings(max_examples=300)
def test_a_die_fits_where_brute_force_says_so(row, load, stacked):
    text, tests = row
    bomb = read("stack " * stacked + text)
    if stacked:
        load = tuple(die if all(load[:n]) else None for n, die in enumerate(load))
    for space, face in product(range(4), FACES):
        free = not load[space] and (all(load[:space]) or not stacked)
        assert bomb.fits(load, space, face) == (free and holds(tests, (*load[:space], face, *load[space + 1 :])))


@given(rows(3), part_loads(3))
def test_a_card_can_be_finished_when_brute_force_finishes_it(row, load):
    text, tests = row
    ways = product(*([die] if die else FACES for die in load))
    assert difficulty.can_finish(read(text), load) == any(holds(tests, way) for way in ways)


@given(rows(2))
@settings(max_examples=25)
def test_the_dice_needed_are_those_that_value_iteration_finds(row):
    text, tests = row
    assume(any(holds(tests, load) for load in product(FACES, repeat=2)))

    def last(space, die):
        fitting = sum(holds(tests, (die, other) if space == 0 else (other, die)) for other in FACES)
        return len(FACES) / fitting if fitting else math.inf

    after, needed = [min(last(0, face), last(1, face)) for face in FACES], 0
    for _ in range(2000):
        needed = 1 + sum(min(needed, rest) for rest in after) / len(FACES)
    assert difficulty.dice_needed(read(text), (None, None)) == pytest.approx(needed)


def test_the_bag_holds_only_five_dice_of_a_colour():
    five, six = read("red, red, red, red, red"), read("pyramid C = C = C then red, red then red")
    assert difficulty.can_finish(five, five.bare)
    assert difficulty.can_finish(six, six.bare)
    assert not difficulty.can_finish(six, dice("r1 - - - - -"))


def test_the_deck_has_54_different_bombs_that_can_be_defused_and_whose_points_are_computed():
    assert len({card.dice for card in DECK.values()}) == 54
    assert all(difficulty.can_finish(card.bomb, card.bomb.bare) for card in DECK.values())
    assert {n: card.points for n, card in DECK.items()} == {n: difficulty.points(card.bomb) for n, card in DECK.items()}
    assert Counter(card.bomb.shape for card in DECK.values() if card.points == 6) == {"stack": 2, "pyramid": 3}
    assert sorted(prints.FUSE_CODES.values()) == sorted((*COLOURS, *NUMBERS))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('2 = { points = 1, dice = "red, gren" }', "line 3.*character 6"),
        ('2 = { points = 1, dice = "# + # = 13" }', "line 3.*cannot defuse"),
        ('2 = { points = 5, dice = "red" }', "line 3"),
        ('2 = { points = 1, dice = "1, 2, 3, 4, 5" }', "line 3.*room for 4"),
    ],
)
def test_a_mistake_in_an_owners_deck_names_file_and_line(tmp_path, line, words):
    (tmp_path / "fuse.toml").write_text(f'[bombs]\n1 = {{ points = 1, dice = "red, blue" }}\n{line}\n')
    with pytest.raises(InputError, match=f"fuse.toml.*{words}"):
        load_deck(tmp_path)


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_the_camera_knows_every_printed_card_and_its_spaces_fit_16_mm_dice(tmp_path, paper):
    bombs, dots = DECK if paper == "a4" else dict(list(DECK.items())[:5]), 50  # to the inch
    (tmp_path / "deck.pdf").write_bytes(cards_pdf(bombs, paper))
    subprocess.run(["pdftoppm", "-r", str(dots), "-png", tmp_path / "deck.pdf", tmp_path / "page"], check=True)
    pages = [cv2.imread(str(page)) for page in tmp_path.glob("*.png")]
    pieces = [piece for page in pages for piece in settled(prints.coded(DECK), page).pieces]
    found, fuses = prints.named(pieces)
    assert (sorted(found), sorted(fuses)) == (sorted(bombs), sorted(SIGNS))
    assert pages[0].shape[1] / dots * 25.4 == pytest.approx({"a4": 210, "letter": 216}[paper], abs=1)
    for piece in pieces:
        assert piece.length / dots * 25.4 == pytest.approx(96, abs=1)
        assert all(abs(a - b) / dots * 25.4 > 17 for a, b in zip(piece.marks, piece.marks[1:], strict=False))
        assert piece.taken == (False,) * len(piece.marks)
