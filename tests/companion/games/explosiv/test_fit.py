"""Every screen of Explosiv fits."""

import pytest

from companion.core.records import BOTS
from companion.games.explosiv.bots.coach import LESSONS
from companion.games.explosiv.rules import moves as m
from companion.games.explosiv.rules import rulebook
from tests.support.stage import Stage, notice, question

pytestmark = [pytest.mark.accept, pytest.mark.parametrize("language", ["de", "en"])]
FOUND = {"heads": True, "crowded": False, "cleared": True}
NOTICES = (
    *("heads_lost", "not_as_named", "crowded", "head_unread", "swapped", "unreadable"),
    *("out_of_turn", "must_play", "not_in_play", "card_is_out", "belongs_in", "take_back"),
)


def turn(stage):
    """Into the longest line, so that it fills the screen."""
    board = stage.state
    plays = rulebook.legal_plays(board)
    stage.rng.shuffle(plays)
    discard = m.Discard(card=board.hand(board.suit)[0])
    move = max(plays, key=lambda play: len(board.lines[play.line - 1].cards), default=discard)
    if board.player in BOTS and not board.named:
        stage.play(m.Name(card=move.card, line=getattr(move, "line", m.DISCARDS)))
    else:
        stage.play(board.named.laid if board.named else move)


def play_until(stage, is_reached):
    while not is_reached(stage.state):
        if stage.state.in_round:
            turn(stage)
        else:
            stage.play(stage.referee.match.game.bots.random_move(stage.state, stage.rng))


def foul(stage):
    board = stage.state
    plays = (m.Play(card=card, line=n) for card in board.hand(board.suit) for n in range(1, len(board.lines) + 1))
    stage.play(next(play for play in plays if play not in rulebook.legal_plays(board)))


@pytest.mark.parametrize("deck", ["ordinary", "box"])
def test_a_full_table(room, monkeypatch, language, deck):
    stage = Stage(room, monkeypatch, language, people=4)
    watcher = stage.watcher()  # the fifth sits out
    stage.look_at_the_offer(f"offer-{deck}", "explosiv", f"[name=deck][value={deck}]")
    stage.start("explosiv", deck=deck, games=5 if deck == "ordinary" else 1)
    stage.look(f"{deck}-set-up", stage.kiosk, stage.phones[0], watcher)
    stage.look(f"{deck}-set-up-seen", camera="ready", found=FOUND | {"cleared": False})
    play_until(stage, lambda board: len(board.turns) == 6)
    foul(stage)
    stage.look(f"{deck}-foul", **notice("swapped", "8D", 5))
    play_until(stage, lambda board: any(line.exploded for line in board.lines))
    stage.look(f"{deck}-explosion")
    for _ in range(5):
        foul(stage)
    play_until(stage, lambda board: len(board.turns) == 31)
    stage.look(f"{deck}-last-turn", camera="lost")
    plays = [m.Play(card=rank + "C", line=1) for rank in "A2345678"]
    ignore = m.Dismiss(card="AC", line=1)
    for about, answers in {
        "which_card": (*plays, ignore),
        "does_it_stand": (plays[0], m.Discard(card="AC")),
        "was_it_set_aside": (m.Discard(card="AC"), ignore),
    }.items():
        stage.look(f"{deck}-{about}", camera="unsure", question=question(about, *answers))
    turn(stage)
    stage.look(f"{deck}-scoring")
    play_until(stage, lambda board: board.round == 2)
    if deck == "ordinary":
        stage.tap("revise", step=stage.service.view(None)["game"]["log"][-1]["step"])
        assert stage.state.marked
        stage.look("marked", camera="out_of_step")
    play_until(stage, lambda board: board.ending)
    stage.look(f"{deck}-ending")
    for step in 30, stage.referee.match.steps[-1].id:
        stage.look_back(f"{deck}-replay-{step}", step)
    stage.walk.check()


def test_two_players_with_the_printed_set(room, monkeypatch, language):
    stage = Stage(room, monkeypatch, language, people=2)
    stage.look_at_the_offer("offer-printed", "explosiv", "[value=printed]", camera="ready")
    stage.look_at_the_offer("offer-simulated", "explosiv", "[value=printed]", camera="ready", simulated=True)
    stage.start("explosiv", deck="printed")
    stage.play(m.Deal(explosives=(8, 1, 5)))
    for line in 1, 2, 3:  # spades foul each time, so hearts lie last in every line
        stage.play(*(m.Play(card=f"{line + 1}{suit}", line=line) for suit in "HS"))
    assert not rulebook.legal_plays(stage.state)
    stage.look("discard")
    play_until(stage, lambda board: len(board.turns) == 9)
    for rule in NOTICES:
        stage.look(f"notice-{rule}", **notice(rule, "8H", 3))
    stage.play(m.Hide(hidden=True))
    stage.look("hidden")
    stage.play(m.Abandon())
    stage.look("abandoned")
    stage.walk.check()


def test_the_longest_line_against_three_bots(room, monkeypatch, language):
    stage = Stage(room, monkeypatch, language, people=1)
    stage.start("explosiv", bots=3, variants=["longest_line"])
    stage.look("bots-set-up", camera="ready", found=FOUND)
    turn(stage)
    stage.look("thinking")
    play_until(stage, lambda board: board.named and len(board.turns) > 28)
    stage.look("named", **notice("not_as_named"))
    play_until(stage, lambda board: board.ending)
    stage.look("bots-ending")
    stage.walk.check()


@pytest.mark.parametrize("people", [1, 4])
def test_the_first_game(room, monkeypatch, language, people):
    stage = Stage(room, monkeypatch, language, people)
    stage.look_at_the_offer(f"first-{people}-offer", "explosiv", ".explosiv [data-first]")
    stage.start("explosiv", first=True)
    stage.look(f"first-{people}-seen", camera="ready", found=FOUND)
    lessons = []
    while stage.state.in_round:
        if (lesson := stage.service.view(None)["game"]["lesson"]["name"]) not in lessons:
            lessons.append(lesson)
            stage.look(f"first-{people}-{lesson}")
            if lesson == "rivals":
                stage.look(f"first-{people}-notice", **notice("swapped", "8H", 3))
        turn(stage)
    assert lessons == list(LESSONS)
    stage.look(f"first-{people}-ending")
    stage.walk.check()
