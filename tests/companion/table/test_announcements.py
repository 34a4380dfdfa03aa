"""What the table announces, and when."""

from random import Random

import pytest

from companion.core.camera import Notice, Question
from companion.games import registry
from companion.games.bomb_busters.rules.scripts.script import GO_ON
from companion.games.explosiv.rules.moves import Play
from companion.table.announcements import KEPT, REPEAT_S
from tests.support.announced import WAYS, Listener, dealt, worded
from tests.support.party import ANNA, KIOSK, Party


def listening(party, language="en"):
    listener = Listener(party, language)
    listener()
    return listener


def play_at_random(party, rng):
    match = party.table.referee.match
    party.table.referee.play(match.game.bots.random_move(match.state, rng), "test")


def test_a_bomb_can_be_followed_by_ear():
    party = Party().build("DSHC", begin=False)
    heard = listening(party)
    party.move(KIOSK, "begin")
    assert heard() == "[start] The fuse is lit! On to wire 1. Anna, any hint?"
    party.move(ANNA, "hint", suit="H", wire=1, lay="crosswise")
    assert heard() == "[hint] king of hearts, crosswise: wire 1 is red. Cut wire 1, or wait."
    party.move(KIOSK, "cut", wire=1, tool="D", card="9D")
    assert heard() == "[cut] 9 of diamonds cuts wire 1. On to wire 2. Anna, any hint?"
    party.cut("H")
    assert heard() == "[spark] hearts sparks at wire 2! On to wire 2. Anna, any hint?"
    party.cut("C")
    assert "One more spark, and it blows!" in heard()
    party.cut("C")
    assert heard() == "[exploded] Boom! One spark too many. clubs sparks at wire 2!"


def test_a_screen_has_the_last_few_moves_and_no_more():
    party = Party().build("DSHCDSHC", number=4)
    heard = listening(party, "de")
    party.cut("D", "S")
    assert heard() == "[cut] Karo trennt Draht 1. [cut] Pik trennt Draht 2. Weiter mit Draht 3. Anna, ein Hinweis?"
    party.cut(*"HCDSH")
    assert len(party.view()["sound"]["news"]) == KEPT
    party.after(60)
    party.move(KIOSK, "wait")
    assert len(party.view()["sound"]["news"]) == 1


def test_an_undo_a_correction_and_a_restart_announce_nothing(tmp_path):
    party = Party(tmp_path / "journal.sqlite").build("DSHC")
    party.cut("D", "S", "H")
    unsaid = party.view()["sound"]["prompt"]["number"]
    party.undo()
    assert (Listener(party)(), party.view()["sound"]["hushed"] > unsaid) == ("", True)
    party.do(KIOSK, "revise", step=party.last_step(), move={"type": "cut", "wire": 2, "tool": "C"})
    assert (Listener(party)(), party.bomb.sparks) == ("", 1)
    party.cut("S")
    assert Listener(Party(tmp_path / "journal.sqlite"))() == ""


def test_the_music_tightens_with_the_danger_and_ends_with_the_game():
    party = Party()
    dangers = [party.view()["sound"]["danger"]]
    party.build("DSHC", begin=False)
    for move in "begin", *["wait"] * 8:
        dangers.append(party.view()["sound"]["danger"])
        party.move(KIOSK, move)
    assert [*dangers, party.view()["sound"]["danger"]] == [None, 0, 1, 1, 1, 2, 2, 2, 3, 4, None]


def test_the_time_is_called_once_each_and_not_while_paused():
    party = dealt("fuse", {"way": "clock"})
    heard = listening(party)
    party.move(KIOSK, "begin")
    calls, dangers = [heard()], []
    party.do(KIOSK, "pause")
    party.after(500)
    assert (heard(), party.view()["sound"]["danger"]) == ("Paused.", None)
    party.do(KIOSK, "resume")
    for _ in range(300):
        party.after(2)
        calls.append(heard())
        dangers.append(party.view()["sound"]["danger"])
    assert list(filter(None, calls)) == [
        *("[start] Ten minutes. Go!", "Play on!"),
        *(f"{minutes} minutes left." for minutes in range(9, 1, -1)),
        *("One minute left. Hurry!", "30 seconds!", "[tick] 10 seconds!", *["[tick]"] * 4),
        "[exploded] Boom! Time is up.",
    ]
    assert list(dict.fromkeys(dangers)) == [1, 2, 3, 4, None]


def test_a_timed_mission_is_announced_by_the_clock_that_the_table_believes():
    party = dealt("bomb-busters", {"number": 19})
    while party.table.referee.match.state.opening:
        play_at_random(party, Random(0))
    heard, calls = listening(party), []
    while not party.table.referee.match.status.is_over:
        party.after(2)
        calls.append(heard())
        if party.table.referee.match.state.board.asks:
            party.table.referee.play(GO_ON, "test")
    assert [call for call in calls if call not in ("", "[tick]") and "your turn" not in call] == [
        "[alarm] 12 minutes left.",
        "[alarm] The clock has lied to you! 5 minutes left. The clock stands until you go on.",
        *("[alarm] 2 minutes left.", "One minute left. Hurry!", "[alarm] 30 seconds!", "[tick] 10 seconds!"),
        "[exploded] Boom! Time is up.",
    ]


def test_a_finding_is_said_once_though_a_hand_hides_it_or_a_move_is_undone():
    party = Party().build("DSHC")
    heard, referee = listening(party), party.table.referee
    notice, question = Notice("cut_in_order", "7H", 1), Question("was_it_a_wait", (), 0)
    said = []
    for seconds, is_found in (0, True), (1, True), (1, False), (2, True), (REPEAT_S + 1, True):
        party.after(seconds)
        if seconds == 2:
            party.cut("D")
            party.undo()
        referee.announcements.findings(referee.match, question if is_found else None, [notice] * is_found)
        said.append(heard())
    first = "Wires are cut in order. Move 7 of hearts to wire 1. [question] A card was drawn. Did you wait?"
    assert said == [first, "", "", "", first]


@pytest.mark.parametrize("name", registry.GAMES)
def test_whatever_the_camera_finds_has_words(name):
    party = dealt(name, {})
    match, sound = party.table.referee.match, party.view()["sound"]
    module = __import__(type(match.game.announcer).__module__, fromlist=["NOTICES"])
    card, place = ("red 3", next(iter(match.state.loads))) if name == "fuse" else ("7H", 2)
    rules = getattr(module, "NOTICES", ("fallen", "unreadable", "too_many_dice", "doubtful_die"))
    phrases = [match.game.announcer.notice(match.state, Notice(rule, card, place)) for rule in rules]
    for about in getattr(module, "QUESTIONS", ()):
        phrases += match.game.announcer.question(match.state, Question(about, (Play(card="7H", line=1),), 0))
    assert len({worded(phrase, sound) for phrase in phrases}) == len(phrases) > 3
    assert "Look at the screen" in worded(match.game.announcer.notice(match.state, Notice("unheard_of")), sound)


@pytest.mark.parametrize(
    ("deck", "card"), {"ordinary": "ace of hearts", "printed": "1 of hearts", "box": "red 1"}.items()
)
def test_a_card_is_named_as_it_looks_in_that_deck(deck, card):
    party = dealt("explosiv", {"deck": deck})
    if deck != "ordinary":
        party.move(KIOSK, "deal", explosives=[1, 2, 3, 4], stands=True)
    heard = listening(party)
    party.move(KIOSK, "play", card="AH", line=2)
    assert heard() == f"[card] {card} in line 2. Ben, your turn."


def test_a_match_ends_on_the_prop_as_on_the_screens_with_a_win():
    party, rng = dealt("explosiv", {}, names=("Anna", "Ben")), Random(0)
    heard, said = listening(party), []
    while not party.table.referee.match.status.is_over:
        play_at_random(party, rng)
        said.append(heard())
    panel, (winner,) = party.table.referee.panel(), party.table.referee.match.status.winners
    assert any(words.startswith("[blast] Boom!") for words in said)
    assert said[-1].startswith(f"[defused] {party.table.evening.names[winner]} wins!")
    assert (panel.mood, panel.cue.sound) == ("defused", "defused")


def hear_a_random_game(name, options, seed):
    party, rng = dealt(name, options, seed), Random(seed)
    listener = Listener(party, rng.choice(["en", "de"]))
    said = [listener()]
    while not party.table.referee.match.status.is_over:
        play_at_random(party, rng)
        said.append(listener())
        party.table.referee.tick()
        party.now += rng.choice([0, 15])
        said.append(listener())
    return [words for words in said if words]


@pytest.mark.parametrize("name", registry.GAMES)
def test_all_that_is_said_in_random_play_has_words(name):
    games = [hear_a_random_game(name, options, seed) for seed, options in enumerate(WAYS[name])]
    assert all(said[-1].startswith(("[defused]", "[exploded]")) for said in games)


@pytest.mark.accept
@pytest.mark.parametrize("way", ["phones", "box"])
def test_all_that_is_said_in_any_mission_has_words(way):
    for number in range(-1, 67):
        for seed in range(2):
            assert hear_a_random_game("bomb-busters", {"number": number, "way": way}, seed)
