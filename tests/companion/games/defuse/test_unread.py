"""A tool that lies face up, and that the camera cannot read."""

import pytest

from companion.games.defuse.rules import moves as m
from tests.support.filmed import Filmed


def asked(table):
    table.players.cut("QD")
    table.on(2)
    return table.table.referee


@pytest.mark.parametrize(("answer", "log"), [(m.Cut(wire=1, tool="D"), ["cut"]), (m.Cut(wire=1, tool="S"), ["spark"])])
def test_its_suit_is_asked_for_once_and_it_is_never_shown(answer, log):
    table = Filmed(readings={"QD": ()})
    referee = asked(table)
    assert (answer in referee.question.answers, referee.question.crop) == (True, None)
    referee.answer(referee.question, answer, "test")
    table.on(6)
    assert (table.log, referee.question) == (log, None)


def test_one_that_was_read_in_the_hands_is_offered_by_name_and_may_be_ignored():
    table = Filmed()
    table.readings["QD"] = ()
    referee = asked(table)
    assert referee.question.answers[:-1] == (m.Cut(wire=1, tool="D", card="QD"),)
    referee.answer(referee.question, referee.question.answers[-1], "test")
    table.on(6)
    assert (table.bomb.verdicts, referee.question) == ((), None)
