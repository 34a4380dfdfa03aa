"""A notice never takes the place of whose turn it is and what just happened, and the screens say what is so."""

import re
from dataclasses import replace
from html import unescape
from random import Random

import pytest

from companion.core.camera import Notice
from companion.games.bomb_busters.bots.debrief import debrief
from companion.games.bomb_busters.rules import dealt
from companion.games.bomb_busters.rules import moves as busters
from companion.games.explosiv.rules.moves import Name
from tests.support.bomb_busters.team import begun, peeking, play_on
from tests.support.pages import EXTRAS, render
from tests.support.party import ANNA, KIOSK, Party


def screen(party, phone=KIOSK):
    page = "phone" if phone else "kiosk"
    return render(f"{page}.html", "en", page=page, **party.view(phone) | EXTRAS)


def words(html):
    return " ".join(unescape(re.sub("<[^>]*>", "", html)).split())


def prompt(party):
    return words(re.search(r'(?s)<p id="prompt".*?</p>', screen(party))[0])


def explosiv(names, **options):
    party = Party(names=names)
    party.do(KIOSK, "start", game="explosiv", options=party.view()["offers"]["explosiv"]["options"] | options)
    return party


def test_the_call_of_an_illegal_card_leaves_room_for_the_bots_card():
    party = explosiv(["Anna"], bots=1)
    referee = party.table.referee
    party.move(KIOSK, "play", card="3H", line=1)
    referee.play(Name(card="4S", line=2), "test")
    party.move(KIOSK, "play", card="4S", line=2)
    party.move(KIOSK, "play", card="5H", line=1)
    referee.play(Name(card="6S", line=3), "test")
    referee.notices = (Notice("card_is_out", "5H"),)
    assert ("Illegal!" in prompt(party), "Pi: Lay" in prompt(party)) == (True, True)


def test_an_illegal_last_card_is_called():
    party, rng = explosiv(["Anna", "Ben"]), Random(1)
    referee = party.table.referee
    for _ in range(15):
        referee.play(referee.match.game.bots.random_move(party.bomb, rng), "test")
    board = party.bomb
    (card,) = board.hand(board.suit)
    line = next(n for n, line in enumerate(board.lines, 1) if line.cards and line.cards[-1][-1] == board.suit)
    party.move(KIOSK, "play", card=card, line=line)
    assert ("Illegal!" in prompt(party), "Scored." in prompt(party), referee.cue.sound) == (True, True, "spark")


def test_a_tapped_deal_takes_only_what_the_pile_still_has():
    party = explosiv(["Anna", "Ben"], deck="box")
    assert party.try_move(KIOSK, "deal", explosives=[8, 8, 8]) == "not_in_the_pile"
    party.move(KIOSK, "deal", explosives=[8, 8, 1])
    while party.bomb.in_round:
        party.table.referee.play(party.table.referee.match.game.bots.random_move(party.bomb, Random(1)), "test")
    assert party.try_move(KIOSK, "deal", explosives=[8, 2, 3]) == "not_in_the_pile"
    party.move(KIOSK, "deal", explosives=[8, 2, 3], stands=True)


def test_the_hint_about_an_odd_yellow_wire_leaves_the_news_and_the_turn():
    party = begun(Party(), way="box", number=0, yellow="3")
    party.move(KIOSK, "begin", counts=party.view()["game"]["counts"])
    party.move(KIOSK, "open")
    referee, rng = party.table.referee, Random(1)
    referee.last = replace(referee.last, state=replace(party.bomb, cut=("yellow", "yellow")))
    while not party.bomb.misses:
        if "miss" in (move := referee.match.game.bots.random_move(party.bomb, rng)).type:
            referee.play(move, "test")
    assert all(part in prompt(party) for part in ("odd yellow wire", "Anna", "Ben"))


def test_a_letter_names_one_wire_of_a_player_with_two_stands():
    party = play_on(begun(Party(names=["Anna", "Ben"]), number=8), turns=2)
    wires = re.findall(r'(?s)data-place="(\d) \d+".*?<small[^>]*>([A-Z]+)<', screen(party))
    for stands in "01", "23":
        letters = [letter for stand, letter in wires if stand in stands]
        assert len(set(letters)) == len(letters) > 20


def with_a_detector(party):
    bomb, rng = party.bomb, Random(1)
    aims = (peeking(bomb, rng, 0) for _ in range(99))
    aim = next(a for a in aims if isinstance(a, busters.Aim) and bomb.tile(a.own[0]).value.isdecimal())
    (stand, _), value = aim.targets[0], bomb.tile(aim.own[0]).value
    others = [at for at in bomb.hand(bomb.owner(aim.targets[0])) if at[0] == stand]
    wrong = [at for at in others if bomb.tile(at).value.isdecimal() and bomb.tile(at).value != value][:2]
    party.table.referee.play(aim.model_copy(update={"targets": tuple(wrong), "detector": 0}), "test")
    party.table.referee.play(busters.Choose(player=party.bomb.chooser, own=dealt.choices(party.bomb)[0]), "test")


def test_an_undo_after_a_detector_takes_back_the_whole_action():
    party = play_on(begun(Party(), number=8), turns=3)
    before = party.bomb
    with_a_detector(party)
    party.do(KIOSK, "revise", step=party.view()["game"]["last"]["step"])
    assert party.bomb == replace(before, marked=True, actions=party.bomb.actions)


@pytest.mark.parametrize("card", [6, 8, 9, 11], ids=["Rewinder", "Radar", "Stabilizer", "Coffee Mug"])
def test_the_debrief_tells_of_each_piece_of_equipment(card):
    for seed in range(99):
        party, rng = begun(Party(seed=seed), number=8), Random(seed)
        if card in party.bomb.kit.equipment:
            break
    referee = party.table.referee
    while card not in party.bomb.spent:
        moves = (referee.match.game.bots.random_move(party.bomb, rng) for _ in range(300 * party.bomb.is_ready(card)))
        use = next((move for move in moves if isinstance(move, busters.Use) and move.card == card), None)
        referee.play(use or peeking(party.bomb, rng, 0.1), "test")
    (line, *_), *_ = (
        cut["lines"] for cut in debrief((referee.last.setup, referee.last.steps))["cuts"] if "lines" in cut
    )
    assert (line["type"], line["card"]) == ("used", card)


def test_with_no_camera_the_expert_is_not_told_that_laying_a_king_is_enough():
    page = words(screen(Party().build("DSHC"), ANNA))
    assert ("No camera sees it" in page, "Lay a King on the table, or" in page) == (True, False)
