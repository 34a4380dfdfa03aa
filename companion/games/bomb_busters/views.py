"""What everyone may see, and what one seat may. Every field is listed here on purpose."""

from collections.abc import Sequence

from companion.game import Step, View
from companion.games.bomb_busters import dealt, news, rules
from companion.games.bomb_busters import moves as m
from companion.games.bomb_busters.equipment import DOUBLE_DETECTOR, UNLOCKED_BY
from companion.games.bomb_busters.state import Bomb
from companion.games.bomb_busters.wires import RED, YELLOW


def _tile(bomb: Bomb, place: tuple[int, int], is_open: bool) -> View:
    tile = bomb.tile(place)
    shows = tile.cut or is_open
    return {
        "place": place,
        "wire": tile.wire if shows else None,
        "value": tile.value if shows else None,
        "cut": tile.cut,
        "token": tile.value if tile.token else None,
        "equals_next": tile.equals_next,
    }


def _seat(bomb: Bomb, player: int, is_open: bool) -> View:
    stands = [stand for stand, owner in enumerate(bomb.setup.owners) if owner == player]
    cut = (str(piece.value) for piece in bomb.lying if piece.kind == "tile" and piece.player == player)
    return {
        "player": player,
        "left": bomb.left.get(player, 0),
        "has_detector": player not in bomb.flat,
        "stands": [[_tile(bomb, p, is_open) for p in bomb.places() if p[0] == n] for n in stands if bomb.stands],
        "cut": sorted(cut, key=lambda value: (len(value), value)),
    }


def _card(bomb: Bomb, card: int) -> View:
    unlocked = bomb.cut.count(str(card)) >= UNLOCKED_BY
    state = "in_use" if card in bomb.in_use else "spent" if card in bomb.spent else "ready" if unlocked else "locked"
    return {"card": card, "state": state}


def _own(bomb: Bomb, player: int) -> View:
    hand = {bomb.tile(place).value: place for place in bomb.hand(player)}
    solos = {value: dealt.solo_wires(bomb, player, value) for value in hand}
    return {
        "hand": bomb.hand(player),
        "blues": dealt.blues(bomb, player),
        "solos": [{"value": value, "count": len(all_), "own": all_[0]} for value, all_ in solos.items() if all_],
        "equal": dealt.labels(bomb, player, True),
        "unequal": dealt.labels(bomb, player, False),
        "choices": dealt.choices(bomb) if bomb.chooser == player else [],
    }


def _seating(bomb: Bomb, steps: Sequence[Step]) -> View | None:
    """Until the first cut or miss: whose the opening tokens were taken to be, and how to pass each on by a seat."""
    step = next((step for step in steps[:2] if isinstance(step.move, m.Open) and step.move.tokens), None)
    if not step or bomb.cut or bomb.misses:
        return None
    turned = (token.model_copy(update={"player": bomb.setup.after(token.player)[0]}) for token in step.move.tokens)
    return {
        "step": step.id,
        "tokens": sorted((token.player, token.value) for token in step.move.tokens),
        "turned": m.Open(tokens=tuple(turned)).model_dump(),
    }


def _first_letters(bomb: Bomb) -> list[int]:
    """Of each stand. A player's second goes on where their first ends, so that a letter names one wire."""
    stands = list(zip(bomb.setup.owners, bomb.counts or bomb.setup.counts, strict=True))
    return [sum(count for other, count in stands[:stand] if other == owner) for stand, (owner, _) in enumerate(stands)]


def result(bomb: Bomb) -> View | None:
    if not bomb.outcome:
        return None
    return {
        **bomb.setup.model_dump(include={"way", "number"}),
        "outcome": bomb.outcome,
        "misses": bomb.misses,
        "left": sum(bomb.left.values()),
        "assisted": bomb.assisted,
        "marked": bomb.marked,
    }


def view(bomb: Bomb, steps: Sequence[Step], viewer: int | None, laid_open: bool = False) -> View:
    """`steps` are those that could be undone. The rules forbid recalling any but the last."""
    setup = bomb.setup
    actions = news.actions(steps if bomb.assist or bomb.outcome else steps[-2:])
    return {
        **setup.model_dump(include={"way", "number"}),
        **setup.mission.model_dump(include={"blue", "red", "yellow"}),
        **bomb.kit.model_dump(include={"reds", "yellows"}),
        "owners": setup.owners,
        "counts": bomb.counts or setup.counts,
        "first_letters": _first_letters(bomb),
        "attempts": len(bomb.cut) + bomb.misses,
        "cards": setup.mission.cards,
        "confirmed": bool(bomb.counts),
        "opening": bomb.opening,
        "seating": _seating(bomb, steps),
        "echo": bomb.echo and bomb.echo.model_dump(),
        "counted": bomb.has_seen_a_miss,
        "active": bomb.active,
        "chooser": bomb.chooser,
        "asked": bomb.asked.type if bomb.asked else None,
        "dial": bomb.dial,
        "seats": [_seat(bomb, player, laid_open or bool(bomb.outcome) or player == viewer) for player in setup.players],
        "uncut": {
            value: bomb.uncut(value) for value in setup.wires if value not in (RED, YELLOW) or setup.wires[value]
        },
        "equipment": [_card(bomb, card) for card in bomb.kit.equipment],
        "detecting": DOUBLE_DETECTOR in bomb.in_use,
        "by_hand": rules.may_go_by_hand(bomb),
        "last": actions[-1] if actions else None,
        "fresh": sorted(news.places(actions[-1])) if actions else [],
        "assist": bomb.assist,
        "history": actions if bomb.assist or bomb.outcome else [],
        "ending": result(bomb),
        "own": _own(bomb, viewer) if setup.pi_deals and viewer is not None and viewer in setup.players else None,
    }
