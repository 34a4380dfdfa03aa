"""The goals of `companion bench`, as multiples of decoding a frame."""

import json
import subprocess

import pytest

from tests.accept.given import COMPANION

pytestmark = pytest.mark.accept

GOALS = {"idle_ms": 0.2, "move_ms": 1.5, "busy_ms": 2, "table_ms": 6, "rough_ms": 1, "rough_p99_ms": 6}
GOALS["first_ms"] = 50  # no goal, but the documented figure


@pytest.fixture(scope="module")
def times():
    return json.loads(subprocess.check_output([*COMPANION, "bench", "--json"]))


@pytest.mark.parametrize("work", GOALS)
def test_the_bench_meets_its_goal(times, work):
    decodes = times[work] / times["decode_ms"]
    print(f"{times[work]} ms, {decodes:.2f} x decode")
    assert decodes <= GOALS[work]
