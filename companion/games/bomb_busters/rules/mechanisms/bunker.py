"""Every cut moves a pawn through a bunker, in a direction whose constraint card allows the value that was named."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from companion.games.bomb_busters.rules import bunker_map as plan
from companion.games.bomb_busters.rules import constraint_cards as cards
from companion.games.bomb_busters.rules import moves as m
from companion.games.bomb_busters.rules import tokens, turns
from companion.games.bomb_busters.rules.board import Board, Deed, Square
from companion.games.bomb_busters.rules.effects import lay, lose_a_step, shuffled
from companion.games.bomb_busters.rules.mechanism import Group, Mechanism
from companion.games.bomb_busters.rules.missions import Mission
from companion.games.bomb_busters.rules.stands import Place
from companion.games.bomb_busters.rules.state import Ruling, State
from companion.games.bomb_busters.rules.wires import COPIES, YELLOW


def ways(board: Board, values: Sequence[str]) -> dict[str, Square]:
    allowed = (
        way for way, card in zip(plan.WAYS, board.compass, strict=False) if any(cards.allows(card, v) for v in values)
    )
    return {way: to for way in allowed if (to := plan.step(board.pawn or plan.START, way, board.task))}


class Bunker(Mechanism):
    may_leave_stuck = needs_the_value = True

    def takes(self) -> set[str]:
        return {"constraint_cards", "groups"}

    def needs(self) -> set[str]:
        return {"twelve", "dial", "stands", "reds"}

    def misfit(self, mission: Mission) -> str | None:
        return None if mission.yellow.used else "needs_yellow"

    def set_up(self, rule: Ruling) -> None:
        lay(rule, pawn=plan.START, task=plan.KEY, compass="".join(cards.dealt(rule.state, cards.FIRST_FIVE)))

    def bars_value(self, state: State, player: int, value: str) -> str | None:
        return "yellows_at_the_lever" if value == YELLOW else None

    def group(self, state: State) -> Group | None:
        is_there = state.board.task == plan.LEVER and state.board.pawn == plan.GOALS[plan.LEVER]
        return Group(YELLOW, state.uncut(YELLOW)) if is_there else None

    def fail_a_group(self, rule: Ruling, targets: Sequence[Place]) -> bool:
        wrong = [place for place in targets if rule.state.tile(place).value != YELLOW]
        if wrong:
            # By lot, or a token at the second would tell that the first is yellow.
            chosen, *_ = shuffled(rule.state.hidden.seed, f"lever {rule.state.misses}", wrong)
            tokens.put(rule, chosen, [YELLOW])
        else:
            rule(m.Expected(token=m.Lying(kind="token")))
        turns.miss(rule)
        return True

    def is_exact(self) -> bool:
        return False

    def _next_task(self, rule: Ruling) -> None:
        self.tell(rule, "done")
        lay(rule, task=rule.state.board.task + 1)
        if rule.state.board.task == plan.REARRANGE:
            self.ask(rule, "rearrange")

    def _after_a_cut(self, rule: Ruling, values: Sequence[str], is_a_hit: bool, again: bool) -> None:
        board = rule.state.board
        if board.task == plan.THE_REST:
            return
        if board.pawn != plan.GOALS.get(board.task):
            self.ask(rule, "move", rule.state.active, way=" ".join(values), number=again)
            return
        if is_a_hit and board.task != plan.LEVER and cards.allows(board.compass[-1], values[0]):
            self._next_task(rule)
        if again:
            self._after_a_cut(rule, values, is_a_hit, False)

    def end_turn(self, rule: Ruling, deed: Deed) -> None:
        if deed.is_a_cut:
            self._after_a_cut(rule, deed.values, bool(deed.cut), again=deed.count == COPIES)
        elif deed.kind == "group":
            self._next_task(rule)

    def choices(self, state: State, ask: m.Words) -> Iterable[m.Act]:
        if ask.way:
            again = ask.way if ask.number else None  # the value, if a solo cut of four counts a second time
            return (self.choice("move", ask.player, way=way, value=again) for way in ways(state.board, ask.way.split()))
        if state.board.task != plan.REARRANGE:
            return ()
        pairs = combinations(cards.FIRST_FIVE, 2)
        return [self.choice("keep"), *(self.choice("exchange", letter=one, way=other) for one, other in pairs)]

    def act(self, rule: Ruling, act: m.Act) -> None:
        board = rule.state.board
        if act.about == "keep":
            lay(rule, task=plan.BOSS)
        elif act.letter and act.way:
            lay(rule, compass=board.compass.translate(str.maketrans(act.letter + act.way, act.way + act.letter)))
            self.ask(rule, "rearrange", is_urgent=True)
        else:
            self._move(rule, plan.step(board.pawn or plan.START, str(act.way), board.task) or plan.START)
            if act.value:
                self._after_a_cut(rule, [act.value], True, False)

    def _move(self, rule: Ruling, to: Square) -> None:
        lay(rule, pawn=to)
        if to in plan.TRAPS:
            self.tell(rule, "trap")
            lose_a_step(rule)
        if rule.state.board.task == plan.DESCENT and to[0] == plan.BASEMENT:
            self._next_task(rule)

    def allows_a_win(self, state: State) -> bool:
        return state.board.task == plan.THE_REST
