"""What the real buttons do at the table."""

from collections.abc import Callable

from companion.table.table import Table
from hardware.panel import Glow, Press

DOUBLE_PRESS_S = 1

Action = Callable[[], None]


class Buttons:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._referee = table.referee
        self._pressed_at: dict[Press, float] = {}

    def press(self, press: Press) -> None:
        referee = self._referee
        now = self._table.now()
        if now - self._pressed_at.get(press, -DOUBLE_PRESS_S) < DOUBLE_PRESS_S:
            return
        self._pressed_at[press] = now
        if press == "button":
            if action := self._action():
                action()
        elif press == "undo":
            match = referee.current()
            if turns := [step for step in match.steps if match.game.undo.can_take_back(step.move)]:
                referee.revise(turns[-1].id, None, "button")
        else:
            referee.pause(press == "shut_down" or not referee.paused)

    def glow(self) -> Glow:
        """The big button is lit while it does something, and blinks when that is to say yes."""
        return (
            "dark"
            if not self._action()
            else "blinking"
            if self._table.seating.claims.waiting or self._referee.question
            else "lit"
        )

    def _action(self) -> Action | None:
        """The big button says yes to whatever the kiosk asks; otherwise it makes the game's plainest move."""
        table = self._table
        referee = self._referee
        if waiting := table.seating.claims.waiting:
            # A press that was meant for the game must not hand over a seat, nor choose between rivals.
            claim, *rivals = waiting
            playing = referee.match and referee.match.status.is_ticking
            is_free = claim.player is not None and not table.evening.player(claim.player).phone
            return (lambda: table.seating.allow(claim)) if is_free and not (playing or rivals) else None
        if question := referee.question:
            return (lambda: referee.answer(question, question.answers[0], "button")) if question.yes_or_no else None
        if not (match := referee.match):
            return None
        if referee.paused:
            return lambda: referee.pause(False)
        move = match.game.controls.button(match.state)
        is_late = table.now() - referee.moved_on_at < match.game.controls.late_press_s(match.state)
        if not move or table.lacks_a_phone(move) or (match.game.undo.can_take_back(move) and is_late):
            return None
        return lambda: referee.play(move, "button")
