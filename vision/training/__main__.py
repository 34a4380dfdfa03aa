"""Trains one net on one core and writes it to `vision/weights`. The same command resumes a run that was cut."""

import shutil
from pathlib import Path

import click
import cv2
import numpy as np
import torch
from tqdm import trange

from vision.read.nets import WEIGHTS
from vision.training import dice_lessons, lessons, models, stack_lessons, tile_lessons
from vision.training.export import export
from vision.training.resume import blend, resume

CHECKPOINTS = Path("build/checkpoints")
COURSES: dict[str, tuple[type[models.Net], type[lessons.Lesson]]] = {
    "finder": (models.Finder, lessons.Finding),
    "reader": (models.Reader, lessons.Reading),
    "outliner": (models.Outliner, lessons.Outlining),
    "spotter": (models.Spotter, dice_lessons.Spotting),
    "die_reader": (models.DieReader, dice_lessons.DieReading),
    "stack_reader": (models.StackReader, stack_lessons.StackReading),
    "tile_finder": (models.TileFinder, tile_lessons.TileFinding),
    "tile_reader": (models.TileReader, tile_lessons.TileReading),
}


@click.command()
@click.argument("name", type=click.Choice(list(COURSES)))
@click.option("--scenes", type=int, required=True)
@click.option("--steps", type=int, required=True)
@click.option("--seed", type=int, required=True)
@click.option("--rate", default=4e-3, show_default=True)
@click.option("--grade", default=1, help="Above 1, go on from the shipped weights, with more that misleads.")
@click.option("--shares", default="", help="Ship the mean of the last grades, up to this one, such as 0.5,0.5.")
def train(name: str, scenes: int, steps: int, seed: int, rate: float, grade: int, shares: str) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    torch.manual_seed(seed)
    unfinished = CHECKPOINTS / f"{name}-{seed}.pt"
    CHECKPOINTS.mkdir(parents=True, exist_ok=True)
    net = COURSES[name][0]()
    lesson = COURSES[name][1](np.random.default_rng(seed), scenes, grade)
    pictures = np.concatenate([lesson.batch()[0] for _ in range(8)])
    if grade > 1:
        resume(net, WEIGHTS / f"{name}.onnx", pictures)
    net.to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(net.parameters(), rate, weight_decay=0.03)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, steps, pct_start=0.08)
    if unfinished.exists():
        for part, state in zip((net, optimiser, schedule), torch.load(unfinished), strict=True):
            part.load_state_dict(state)
    losses, halved = [], bool(torch.cpu.get_capabilities().get("avx512_bf16"))  # a third quicker where it is built in
    for step in (progress := trange(schedule.last_epoch + 1, steps + 1, desc=name, mininterval=30)):
        pictures, answers = lesson.batch()
        with torch.autocast("cpu", enabled=halved):
            said = net(net.fed(pictures))
        loss = lesson.loss(said.float(), torch.from_numpy(answers).float())
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % 500 == 0:
            progress.set_postfix(loss=np.mean(losses[-500:]), refresh=False)
            torch.save([part.state_dict() for part in (net, optimiser, schedule)], unfinished)
    export(net, name, (lesson.batch()[0] for _ in range(8)))
    shutil.copy(WEIGHTS / f"{name}.onnx", CHECKPOINTS / f"{name}-{grade}.onnx")
    if shares:
        latest = enumerate(reversed(shares.split(",")))
        blend(net, {CHECKPOINTS / f"{name}-{grade - back}.onnx": float(share) for back, share in latest}, pictures)
        export(net, name, (lesson.batch()[0] for _ in range(8)))
    unfinished.unlink(missing_ok=True)


if __name__ == "__main__":
    train()
