"""What is said of a mission. It reads the same news and the same board as the kiosk, and no hidden wire."""

from collections.abc import Iterator, Sequence
from string import ascii_uppercase

from companion.core.announcer import LOOK, TIME_CALLS, Announcer, Effect, Phrase, phrase
from companion.core.camera import Notice, Question
from companion.core.records import View
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules import news
from companion.games.bomb_busters.rules.contract import STOPWATCH_S, is_timed
from companion.games.bomb_busters.rules.state import State
from companion.games.bomb_busters.rules.wires import COPIES, RED, is_blue
from hardware.panel import Sound

OWN_TIME_CALLS = 60, 10  # a timed mission announces the others itself
QUESTIONS = "token", "red", "cut"
NOTICES = "spare_tokens", "cut_out_of_turn", "own_token", "tile_does_not_count", "lone_tile", "solo_takes_all"


def _letters(state: State, places: Sequence[Sequence[int]]) -> list[str]:
    """A player's second stand goes on where their first ends. After Z come AA and AB."""
    owners = state.setup.owners
    numbers = (
        at + sum(len(state.stands[earlier]) for earlier in range(stand) if owners[earlier] == owners[stand])
        for stand, at in places
    )
    return ["A" * (number // 26) + ascii_uppercase[number % 26] for number in numbers]


def _words(key: str, words: View, state: State) -> Phrase:
    """A mechanism's news or question. What is the team's is said to whoever is active."""
    number = words["number"]
    match key:
        case "clock left":
            return phrase("left", time=number)
        case "clock discarded":
            return phrase(key, equipment=number)
        case "clock task":
            return phrase(key, task=number, seconds=words["other"])
        case "clock card":
            return phrase(key, number=number, seconds=words["other"])
    slots = {slot: words[slot] for slot in ("mate", "number", "value") if words[slot] is not None}
    return phrase(key, name=words["player"] or state.active, **slots)


def _cut(line: View, state: State, was_called: bool) -> Iterator[Phrase]:
    value = line["value"]
    name, *mates = line["players"]
    if value == RED:
        yield from () if state.outcome == "red_wire" else [phrase("reds", name=name)]
    elif was_called:
        yield phrase("hit")
    elif len(mates) == 1:
        yield phrase("dual_cut", name=name, mate=mates[0], value=value)
    else:
        yield phrase("cut", value=value) if mates else phrase("solo_cut", name=name, value=value)
    if is_blue(value) and state.cut.count(value) == COPIES and "lamps" not in state.board.forgotten:
        yield phrase("finished")


def _echo(line: View, state: State) -> Phrase:
    holders = [owner for owner, has in zip(state.setup.owners, line["stands"], strict=True) if has]
    return phrase("echo" if holders else "no_echo", name=list(dict.fromkeys(holders)), value=line["number"])


def _line(line: View, state: State) -> Iterator[Phrase]:
    match line["type"]:
        case "called":
            targets = line["targets"]
            mate = state.owner(targets[0])
            letter = _letters(state, targets[:3])
            yield phrase("called", name=line["player"], value=line["values"], mate=mate, letter=letter)
        case "pointed":
            yield phrase("pointed", name=line["player"], value=line["value"])
        case "token" | "signed":
            place = line["place"]
            value = line.get("value") or line["sign"]
            yield phrase("token", name=state.owner(place), letter=_letters(state, [place]), value=value)
        case "missed" | "foul" | "swapped":
            yield phrase(line["type"])
        case "used":
            yield phrase("used", equipment=line["card"])
        case "recharged":
            yield phrase("recharged", name=line["players"])
        case "echo":
            yield _echo(line, state)
        case "label":
            letter = _letters(state, [line["own"]])
            yield phrase("equal" if line["equal"] else "unequal", name=line["player"], letter=letter)
        case "offer":
            yield phrase("offer", name=line["player"], mate=line["mate"])
        case "joined" if line["giver"]:
            yield phrase("joined", name=line["player"])
        case "told":
            yield _words(f"{line['by']} {line['about']}", line, state)


def _ending(outcome: m.Outcome) -> list[Phrase]:
    if outcome == "abandoned":
        return [phrase("abandoned")]
    return [phrase("defused"), phrase("accomplished")] if outcome == "defused" else [phrase("boom"), phrase(outcome)]


def _consequences(before: State, after: State) -> Iterator[Phrase]:
    if before.opening:
        yield from () if after.opening else [phrase("under_way")]
        return
    if after.dial < before.dial:
        yield phrase("last_step") if after.dial == 1 else phrase("steps", number=after.dial)
    if ready := [card for card in after.kit.equipment if after.is_ready(card) and not before.is_ready(card)]:
        yield phrase("ready", equipment=ready)


class BombBustersAnnouncer(Announcer[State, m.Move, m.Event]):
    def report(self, before: State, step: m.Step, after: State) -> Iterator[Phrase]:
        if after.outcome and not before.outcome:
            yield from _ending(after.outcome)
        was_called = isinstance(step.move, m.Aim | m.Choose)
        for line in news.lines(step):
            yield from _cut(line, after, was_called) if line["type"] == "cut" else _line(line, after)
        if isinstance(step.move, m.Miss) and step.move.token.value:
            yield phrase("laid_token", value=step.move.token.value)
        if not after.outcome:
            yield from _consequences(before, after)

    def prompt(self, state: State) -> Iterator[Phrase]:
        if state.board.briefing:
            yield phrase("briefing")
        elif state.chooser:
            yield phrase("chooses", name=state.chooser)
        elif state.board.asks:
            ask = state.board.asks[0]
            yield _words(f"{ask.by} asks {ask.about}", ask.model_dump(), state)
        elif not state.opening:
            yield phrase("turn", name=state.active)
        elif state.counts:
            yield phrase("opening" if state.setup.pi_deals else "openings", name=state.active)

    def effect(self, step: m.Step, sound: Sound | None) -> Effect | None:
        if sound == "spark":
            return "miss"
        return "alarm" if sound == "question" and isinstance(step.move, m.Chime) else sound

    def question(self, state: State, question: Question) -> list[Phrase]:
        return [phrase(f"was_it_{question.about}", name=state.active) if question.about in QUESTIONS else LOOK]

    def notice(self, state: State, notice: Notice) -> Phrase:
        return phrase(notice.rule, name=state.active) if notice.rule in NOTICES else LOOK

    def countdown(self, state: State, seconds_left: float) -> float | None:
        if not is_timed(state):
            return seconds_left
        ends_at = state.board.ends_at
        return None if ends_at is None else ends_at - STOPWATCH_S + seconds_left

    def time_calls(self, state: State) -> Sequence[int]:
        return OWN_TIME_CALLS if is_timed(state) else TIME_CALLS
