"""What a host has chosen on the camera's page, in `camera.toml` in the data folder."""

import json
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field

from companion.core.records import Record
from companion.storage import folder, toml_file
from vision.camera.framing import WHOLE, Box, Framing
from vision.tilt import USUAL_FOCAL, Tilt

AIM_FILE = "camera.toml"
Share = Annotated[float, Field(ge=0, le=1)]
Slope = Annotated[float, Field(ge=-1.5, le=1.5)]


def _in_order(crop: Box) -> Box:
    left, top, right, bottom = crop
    if left >= right or top >= bottom:
        raise ValueError("write left, top, right and bottom, from 0 to 1")
    return crop


class Aim(Record):
    version: toml_file.Version = 1
    source: str = "auto"
    framed: str = ""  # the camera that the rest is for
    turns: int = Field(default=0, ge=0, le=3)
    mirrored: bool = False
    crop: Annotated[tuple[Share, Share, Share, Share], AfterValidator(_in_order)] = WHOLE
    slope: tuple[Slope, Slope] = (0, 0)
    focal: float = Field(default=USUAL_FOCAL, ge=0.4, le=1.5)

    def framing_for(self, camera: str) -> Framing:
        if camera != self.framed:
            return Framing()
        return Framing(Tilt(complex(*self.slope), self.focal), self.crop, self.mirrored, self.turns)

    @classmethod
    def of(cls, source: str, camera: str, framing: Framing) -> Self:
        return cls(
            source=source,
            framed=camera,
            turns=framing.turns,
            mirrored=framing.mirrored,
            crop=framing.crop,
            slope=(framing.tilt.slope.real, framing.tilt.slope.imag),
            focal=framing.tilt.focal,
        )


def load_aim(data: Path) -> Aim:
    path = toml_file.own(data, AIM_FILE)
    return toml_file.load(path, Aim) if path else Aim()


def save_aim(data: Path, aim: Aim) -> None:
    lines = (f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in aim.model_dump().items())
    with folder.new_file(toml_file.own(data, AIM_FILE) or data / AIM_FILE, replacing=True) as file:
        file.write("".join(lines).encode())
