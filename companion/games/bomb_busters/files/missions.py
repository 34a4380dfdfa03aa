"""The shipped missions, the owner's in `missions.toml`, and those that were mixed on the page."""

import json
from functools import cache
from pathlib import Path

from pydantic import Field, field_validator

from companion.core.records import Record
from companion.games.bomb_busters.rules.listed import HIGHEST_NUMBER, Listed
from companion.storage import folder, toml_file

MISSIONS_FILE, MIXES_FILE = "missions.toml", "mixes.toml"
SHIPPED = Path(__file__).parents[1] / MISSIONS_FILE
MIXED_FROM = 100  # added to their numbers, so that no other mission has those
MOST_MIXES = 24

Numbered = dict[int, Listed]


class Missions(Record):
    version: toml_file.Version = 1
    mission: tuple[Listed, ...] = Field(max_length=HIGHEST_NUMBER)

    def numbered(self) -> Numbered:
        missions: Numbered = {}
        number = 0
        for mission in self.mission:
            number = mission.number or number + 1
            if number in missions or number > HIGHEST_NUMBER:
                raise ValueError(f"mission {number} is there twice, or is past {HIGHEST_NUMBER}")
            missions[number] = mission.model_copy(update={"number": number})
        return missions

    @field_validator("mission")
    @classmethod
    def _have_numbers(cls, missions: tuple[Listed, ...]) -> tuple[Listed, ...]:
        cls.model_construct(mission=missions).numbered()
        return missions


class Mixes(Missions):
    mission: tuple[Listed, ...] = Field((), max_length=HIGHEST_NUMBER)  # the last one may have been deleted


@cache
def shipped() -> Numbered:
    return toml_file.own_or_shipped(None, SHIPPED, Missions).numbered()


def _loaded(data: Path | None, name: str, model: type[Missions]) -> Numbered:
    path = toml_file.own(data, name)
    return toml_file.load(path, model).numbered() if path else {}


def load_own(data: Path | None) -> Numbered:
    """People copy the shipped file, and what they leave as it was is not their own."""
    listed = _loaded(data, MISSIONS_FILE, Missions)
    return {number: own for number, own in listed.items() if own != shipped().get(number)}


def load_mixes(data: Path | None) -> Numbered:
    return {MIXED_FROM + number: mix for number, mix in _loaded(data, MIXES_FILE, Mixes).items()}


def save_mixes(data: Path, mixes: Numbered) -> None:
    lines = ["version = 1"]
    for mix in mixes.values():
        fields = mix.model_dump(exclude_defaults=True)
        colours = {colour: "{used} of {shown}".format(**dict(getattr(mix, colour))) for colour in ("red", "yellow")}
        lines += [
            "",
            "[[mission]]",
            *(f"{k} = {json.dumps(v, ensure_ascii=False)}" for k, v in (fields | colours).items()),
        ]
    with folder.new_file(toml_file.own(data, MIXES_FILE) or data / MIXES_FILE, replacing=True) as file:
        file.write("\n".join([*lines, ""]).encode())
