"""Every screen of Defuse! fits."""

from typing import get_args

import pytest

from companion.games.defuse.rules import moves as m
from companion.games.defuse.rules import rulebook
from tests.support.stage import Stage, notice, question

pytestmark = [pytest.mark.accept, pytest.mark.parametrize("language", ["de", "en"])]
FOUND = {"wires": True, "crowded": False, "hands": 7, "fuse": True, "underway": False}
NOTICES = "row_lost", "take_back", "back_on_fuse", "cut_in_order", "king_was_upright", "hint_uncut_wire", "card_spent"
VARIANTS = ["sand_timer", "safety_pin", "silent_defusers", "hard_mode"]


def cut(stage, *tools):
    for tool in tools:
        stage.play(m.Cut(wire=stage.state.wire, tool=tool))


def spark(stage):
    cut(stage, next(suit for suit in rulebook.SUITS if suit != stage.state.code[stage.state.wire - 1]))


def cut_the_rest(stage):
    cut(stage, *stage.state.code[stage.state.wire - 1 :])


def show_the_hands(stage):
    while stage.state.unseen:
        stage.play(m.Show(tool=rulebook.SUITS[stage.state.unseen % 4], unseen=stage.state.unseen))


def test_level_4_at_a_full_table_with_every_variant(room, monkeypatch, language):
    stage = Stage(room, monkeypatch, language, people=5)
    everyone = stage.kiosk, *stage.phones
    stage.look_at_the_offer("offer", "defuse")
    stage.start("defuse", number=4, expert=3)
    stage.look("hand-over")
    stage.play(m.Abandon())
    stage.look("abandoned")
    stage.start("defuse", number=4, expert=1, dealer="expert", variants=VARIANTS)
    stage.look("enter-the-code", *everyone)
    stage.play(m.Code(suits=tuple("SSHHDDCC")))
    stage.look("missing-king", camera="ready", found=FOUND | {"crowded": True})
    stage.play(m.MissingKing(suit="C"), m.Begin())
    stage.look("begun", *everyone)
    stage.play(m.King(suit="S", wire=3, lay="upright"))
    stage.look("take-it-back", stage.phones[0])
    stage.play(m.Expose())
    stage.look("false-king")
    stage.play(m.PlayOn())
    for suit in "HD":
        spark(stage)
        stage.play(m.King(suit=suit, wire=3, lay="crosswise"))
    spark(stage)
    cut(stage, "JOKER", "S")
    played = stage.referee.match.steps[-1].id
    stage.tap("pause")
    stage.look("paused", *everyone, camera="out_of_step")
    stage.play(m.Reveal(wire=2, suit="C"))
    stage.look("dispute")
    stage.play(m.KeepCode())
    cut(stage, "H")
    stage.play(*(m.Mark(blemish=blemish) for blemish in get_args(m.Blemish)))
    stage.play(m.TimeUp())
    stage.look("marked-loss", *everyone)
    stage.play(m.Disclose())
    stage.look("disclosed")
    stage.look_back("debrief")
    stage.look_back("replay", step=played)
    stage.start("defuse", number=4, expert=2, variants=[], dealer="pi")
    stage.play(m.Begin())
    cut_the_rest(stage)
    stage.look("campaign-won")
    stage.walk.check()


def test_questions_and_notices_for_two_players_with_a_coach(room, monkeypatch, language):
    stage = Stage(room, monkeypatch, language, people=2)
    stage.start("defuse", coach=True)
    stage.look("set-up")
    stage.look("set-up-seen", camera="ready", found=FOUND)
    stage.play(m.Begin())
    stage.look("suits-asked", stage.kiosk, *stage.phones, stage.watcher())
    spark(stage)
    show_the_hands(stage)
    for rule in NOTICES:
        stage.look(f"notice-{rule}", **notice(rule, "KD", 3))
    cuts = [m.Cut(wire=1, tool=suit, card=f"10{suit}") for suit in rulebook.SUITS]
    kings = [m.King(suit="H", wire=wire, lay=lay) for wire in (1, 2) for lay in rulebook.LAYS]
    ignore = m.Dismiss(card="10H")
    for about, answers in {
        "which_cut": (*cuts, ignore),
        "which_hint": (*kings, ignore),
        "which_card": (m.Draw(card="10H"), m.Draw(card="10D"), ignore),
        "was_it_a_wait": (m.Wait(drawn="10H"), m.Deal(cards=("10H",))),
        "last_wait": (m.Wait(drawn="10H"), ignore),
    }.items():
        stage.look(about, camera="unsure", question=question(about, *answers))
    while not stage.state.ending:
        stage.play(m.Wait())
    stage.look("fuse-burnt")
    stage.walk.check()


def test_an_own_level_at_its_limits_with_the_pi_as_expert(room, monkeypatch, language):
    stage = Stage(room, monkeypatch, language, people=5)
    own = {"wires": 8, "copies": 2, "explodes_on": 9, "fuse": 31, "seconds": 600}
    stage.start("defuse", number=-1, expert=-1, own=own, coach=False, variants=["safety_pin"])
    stage.look("own-set-up")
    stage.play(m.Begin())
    for _ in range(8):
        spark(stage)
    stage.look("own-sparks")
    show_the_hands(stage)
    stage.play(m.Signal(king=None))
    stage.look("own-no-hint")
    spark(stage)
    stage.look("own-loss")
    stage.walk.check()


def test_the_first_bomb_alone(room, monkeypatch, language):
    stage = Stage(room, monkeypatch, language, people=1)
    stage.look_at_the_offer("first-offer", "defuse", ".offer:visible [data-first]")
    stage.start("defuse", number=0)
    stage.look("first-set-up", simulated=True)
    stage.look("first-set-up-seen", camera="ready", found=FOUND)
    stage.look("first-set-up-simulated", camera="ready", found=FOUND, simulated=True)
    stage.play(m.Begin())
    stage.look("first-begun")
    for turn, move in enumerate([spark, lambda _: stage.play(m.Wait()), *[None] * 4]):
        if turn == 1:
            stage.look("first-draw")
        show_the_hands(stage)
        (puzzle,) = stage.referee.match.game.bots.puzzles(stage.state, ())
        stage.play(puzzle.solved())
        stage.look(f"first-{turn}", **(notice("row_lost") if turn == 4 else {}))
        move(stage) if move else cut(stage, stage.state.code[stage.state.wire - 1])
    stage.look("first-won")
    stage.walk.check()
