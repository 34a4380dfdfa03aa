"""The goals of `companion bench`, as multiples of decoding a frame."""

import json
import subprocess

import pytest

from tests.accept.given import COMPANION
from vision.bench.kinds import KINDS

pytestmark = pytest.mark.accept

GOALS = {"idle_ms": 0.2, "move_ms": 1.5, "busy_ms": 2, "table_ms": 6, "rough_ms": 1, "rough_p99_ms": 6}
GOALS |= {"first_ms": 20, "fuse_mean_ms": 1.5}
GOALS |= {f"{kind}_move_ms": 3 for kind in KINDS} | {f"{kind}_slowest_ms": 20 for kind in KINDS}


@pytest.fixture(scope="module")
def times():
    return json.loads(subprocess.check_output([*COMPANION, "bench", "--json"]))


@pytest.mark.parametrize("work", GOALS)
def test_the_bench_meets_its_goal(times, work):
    decodes = times[work] / times["decode_ms"]
    print(f"{times[work]} ms, {decodes:.2f} x decode")
    assert decodes <= GOALS[work]
