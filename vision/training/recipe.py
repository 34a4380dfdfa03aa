"""Makes all the weights, by the runs in `recipe.toml`."""

import subprocess
import sys
import tomllib
from pathlib import Path


def commands() -> list[list[str]]:
    runs = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["runs"]
    return [[run.pop("name"), *(f"--{flag}={value}" for flag, value in run.items())] for run in runs]


if __name__ == "__main__":
    for command in commands():  # each in a process of its own, which gives its memory back
        subprocess.run([sys.executable, "-m", "vision.training", *command], check=True)
