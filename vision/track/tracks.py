"""Keeps each piece's identity: which track a reading is of, when it has come to rest, and when it has gone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from vision.scene import SURE
from vision.track import absence
from vision.track.reader import Kind, Reader, View
from vision.track.readings import Thing, doubted, name_of, named_as
from vision.track.schedule import Zone
from vision.track.track import State, Track

BURIED_S = 0.4  # for which a piece is sought that another one now lies on
UNREAD_S = 3  # for which a poor reading in a piece's place is taken for that piece
RENAMED = 0.5  # so much of a piece must have changed, for one that looks like it to be read again
IN_FOCUS = 1.15  # pixels of blur. So little is never blamed, however small the piece
FOCUSING = 0.72  # of the blur that is otherwise put up with
FOCUS_S = 2  # for which a new piece waits for a camera that is hunting for focus
REMEMBERED = 80  # tracks that have gone, in case they are seen again


class Tracks:
    """Fulfils `reader.Lying`."""

    def __init__(self, readers: Mapping[type, Reader[Any]], ids: Iterator[int]) -> None:
        self._readers = readers
        self._ids = ids
        self.all: list[Track] = []
        self._gone: list[Track] = []
        self._news: list[Thing] = []  # that have come to rest or been renamed in this frame

    def _reader(self, thing: Thing) -> Reader[Any]:
        return self._readers[type(thing)]

    def _in(self, *states: State) -> list[Track]:
        return [track for track in self.all if track.state in states]

    def showing(self, kind: type[Kind]) -> list[Kind]:
        return [track.piece for track in self._in("resting") if isinstance(track.piece, kind)]

    def hidden(self, kind: type[Kind]) -> list[Kind]:
        return [track.piece for track in self._in("covered") if isinstance(track.piece, kind)]

    def new(self, kind: type[Kind], t: float) -> list[Kind]:
        return [track.piece for track in self.all if track.first_seen == t and isinstance(track.piece, kind)]

    def present(self, kind: type[Kind]) -> list[Kind]:
        return [track.piece for track in self._in("resting", "arriving") if isinstance(track.piece, kind)]

    def unchanged(self, kind: type[Kind], t: float) -> list[Kind]:
        tracks = (track for track in self._in("resting", "arriving") if track.laid_at < t)
        return [track.piece for track in tracks if isinstance(track.piece, kind)]

    def is_idle(self, t: float, blur: float) -> bool:
        return not any(track.state != "resting" or track.wants_reading(t, blur) for track in self.all)

    def share_readable(self, view: View) -> float:
        """Of all pieces, those that show and could be read anew. 0 if none of them is named."""
        showing = [track for track in self._in("resting") if track.is_sure or not track.piece.readings]
        readable = [track for track in showing if not self._is_blurred(track.piece, view)]
        return len(readable) / len(self.all) if any(track.is_sure for track in readable) else 0

    # Seeing again what is known

    def compare(self, view: View) -> None:
        """By their looks, wherever something has stirred."""
        has_stirred = view.regions.stirring.any()
        for track in self._in("resting", "covered"):
            if self._reader(track.piece).inspects_all:
                continue
            if track.state == "covered" or (has_stirred and track.place.stirred_at == view.t):
                self._compare(track, view)
            else:
                track.last_seen = view.t

    def _compare(self, track: Track, view: View) -> None:
        reader = self._reader(track.piece)
        if not track.look.shows(view.picture):
            track.state = "covered"
            return
        track.may_be_swapped |= track.state == "covered" and not reader.is_told_by_look(track.piece)
        track.show(view.t)

    def reread(self, view: View) -> None:
        """The new and the doubtful."""
        for track in self._in("arriving"):
            if track.look.shows(view.picture):
                track.show(view.t)
            elif not self._find_again(track, view):  # it has moved on, or a hand is over it
                self.all.remove(track)
                view.regions.owe(track.place.squares)
                if not track.piece.arrived:  # it may have lain there all along
                    view.regions.forget(track.place.squares, track.absent_until)
        for track in self._in("arriving", "resting"):
            if track.wants_reading(view.t, view.blur) and not self._reader(track.piece).inspects_all:
                self._read(track, self._reread(track, view), view)
        self.all = [track for track in self.all if not track.is_unfounded]

    def _reread(self, track: Track, view: View) -> Thing | None:
        seen = self._reader(track.piece).reread(view, track.piece)
        return seen and self._weighed(seen, view)

    def _weighed(self, seen: Thing, view: View) -> Thing:
        return doubted(seen) if self._is_blurred(seen, view) else seen

    def _is_blurred(self, thing: Thing, view: View) -> bool:
        most_blur = self._reader(thing).most_blur(thing) * (FOCUSING if view.is_focusing else 1)
        return view.blur > max(most_blur, IN_FOCUS)

    def _read(self, track: Track, seen: Thing | None, view: View) -> None:
        was = track.is_sure, name_of(track.piece)
        track.read(seen, view)
        if track.state == "resting" and track.is_sure and was != (True, name_of(track.piece)):
            self._news.append(track.piece)
            if earlier := self._earlier(track, view):
                self._forget(earlier)

    def _find_again(self, track: Track, view: View) -> bool:
        seen = self._reread(track, view)
        if not (seen and self._continues(track, seen)):
            return False
        track.find(seen, view)
        return True

    def _continues(self, track: Track, seen: Thing) -> bool:
        """Whether a reading is of a piece that no longer looks the same."""
        is_named_alike = name_of(seen) == name_of(track.piece)
        is_renamed = not is_named_alike and not track.is_sure and bool(seen.readings) and track.state == "arriving"
        return (is_named_alike or is_renamed) and not self._reader(seen).has_moved(track.piece, seen)

    # Searching

    def search(self, view: View, zone: Zone) -> None:
        inside = [track for track in self._in("resting", "covered") if zone.squares[track.place.squares].any()]
        for track in inside:
            self._check(track, view, zone)
        for reader in self._readers.values():
            self.match(reader.search(view, zone), view)
        for track in inside:
            track.searched_at = view.t
            if track.state == "covered" and track.missed_at is None:
                track.missed_at = view.t

    def _check(self, track: Track, view: View, zone: Zone) -> None:
        reader = self._reader(track.piece)
        if reader.inspects_all or track.searched_at == view.t:
            return
        if track.state == "resting" and track.place.stirred_at < view.t:
            self._compare(track, view)
        if track.state == "covered":
            self._find_again(track, view)
            return
        is_due = zone.is_swept or track.place.share_of(view.regions.unread) > RENAMED
        if is_due and not reader.is_told_by_look(track.piece):
            self._read(track, self._reread(track, view), view)

    def match(self, found: Sequence[Thing], view: View, are_proven: bool = False) -> None:
        """Each reading goes to the nearest track that it may be of, or starts one."""
        found = [self._weighed(seen, view) for seen in found]
        pairs = [(track, seen) for seen in found for track in self._near(seen) if self._is_same(track.piece, seen)]
        taken: set[int] = set()
        for track, seen in sorted(pairs, key=lambda pair: self._misfit(*pair)):
            if not taken & {id(track), id(seen)} and self._takes(track, seen, view, are_proven):
                taken |= {id(track), id(seen)}
                if are_proven and track.state == "arriving":
                    self._rest(track, view)
        for seen in (seen for seen in found if id(seen) not in taken):
            self.all.append(Track(seen, view))
            if are_proven:
                self._rest(self.all[-1], view)

    def _near(self, seen: Thing) -> list[Track]:
        reach = 2 * abs(seen.sides[0])  # no piece that may be the same is twice as long
        return [track for track in self.all if abs(track.piece.at - seen.at) < reach]

    def _is_same(self, piece: Thing, seen: Thing) -> bool:
        is_near = abs(piece.at - seen.at) < abs(piece.sides[0]) and type(piece) is type(seen)
        return is_near and self._reader(piece).is_same(piece, seen)

    @staticmethod
    def _misfit(track: Track, seen: Thing) -> tuple[bool, bool, float]:
        return name_of(track.piece) != name_of(seen), track.state == "covered", abs(track.piece.at - seen.at)

    def _takes(self, track: Track, seen: Thing, view: View, is_proven: bool) -> bool:
        if self._reader(seen).inspects_all:
            track.take(seen)
            track.show(view.t)
        elif track.state != "covered":
            self._read(track, seen, view)
            if is_proven:
                track.take(named_as(seen, track.piece))
        elif self._continues(track, seen):
            track.find(seen, view)
        else:  # a poor reading keeps a sure track alive for a while, and does not stand in for it
            is_poor = track.is_sure and seen.confidence < SURE and name_of(seen) != name_of(track.piece)
            return is_poor and not is_proven and view.t - (track.missed_at or view.t) < UNREAD_S
        return True

    def inspect(self, view: View) -> None:
        for reader in self._readers.values():
            self.match(reader.inspect(view), view, are_proven=True)
        for track in self._in("resting"):
            if self._reader(track.piece).inspects_all and track.last_seen < view.t:
                track.state = "covered"

    # Coming and going

    def settle(self, view: View) -> None:
        for track in self._in("arriving"):
            may_be_held = view.t - track.first_seen < self._reader(track.piece).held_s
            if may_be_held and track.is_held(view):
                track.land(view)
            elif track.has_held_its_pose(view) and not self._awaits_the_focus(track, view):
                if may_be_held and track.is_at_the_end_of_an_arm(view):
                    track.land(view)
                else:
                    self._rest(track, view)
        self._drop_the_refuted(view)
        # One in turn, since the light changes and neighbours come and go.
        if resting := self._in("resting"):
            oldest = min(resting, key=lambda track: track.noted_at)
            oldest.noted_at = view.t
            oldest.place.note(view.t)
        for track in self._in("covered"):
            if track.state == "covered" and self._has_gone(track, view):
                self._leave(track)

    def _drop_the_refuted(self, view: View) -> None:
        news = self._news
        self._news = []
        for track in self._in("resting") if news else ():
            is_near = any(abs(new.at - track.piece.at) < abs(new.sides[0]) + abs(track.piece.sides[0]) for new in news)
            if (is_near or not track.is_sure) and self._reader(track.piece).refutes(view, track.piece):
                self.all.remove(track)

    def _awaits_the_focus(self, track: Track, view: View) -> bool:
        is_worth_it = view.is_focusing and view.t - track.first_seen < FOCUS_S
        return is_worth_it and not track.is_sure and self._is_blurred(track.piece, view)

    def _rest(self, track: Track, view: View) -> None:
        earlier = self._earlier(track, view)
        track.piece = replace(track.piece, id=earlier.piece.id if earlier else next(self._ids))
        if earlier:
            self._forget(earlier)
            if self._never_left(earlier, track.piece):
                track.piece = replace(track.piece, landed=earlier.piece.landed, arrived=earlier.piece.arrived)
        for other in self._in("covered"):
            if self._is_same(other.piece, track.piece):
                self._leave(other)
        track.state = "resting"
        self._news.append(track.piece)

    def _never_left(self, earlier: Track, seen: Thing) -> bool:
        is_in_place = self._is_same(earlier.piece, seen) and not self._reader(seen).has_moved(earlier.piece, seen)
        return is_in_place and earlier.bare_at is None and name_of(earlier.piece) == name_of(seen)

    def _earlier(self, track: Track, view: View) -> Track | None:
        """The track that this piece was, before it was covered or moved."""
        seen = track.piece
        reader = self._reader(track.piece)
        unseen = (other for other in (*self._in("covered"), *self._gone) if type(other.piece) is type(seen))
        fitting = (
            other
            for other in unseen
            if self._never_left(other, seen)
            or reader.may_have_become(other.piece, seen, track.first_seen - other.last_seen)
        )
        return min(fitting, key=lambda other: (other.state == "gone", abs(other.piece.at - seen.at)), default=None)

    def _forget(self, track: Track) -> None:
        (self._gone if track.state == "gone" else self.all).remove(track)

    def _leave(self, track: Track) -> None:
        self.all.remove(track)
        track.state = "gone"
        self._gone = [*self._gone, track][-REMEMBERED:]
        if track.bare_at is not None:  # and so is the place of whatever lay on it
            for other in self._in("covered"):
                if abs(other.piece.sides[0]) < abs(track.piece.sides[1]) / 2 and track.piece.holds(other.piece.at):
                    other.bare_at = track.bare_at
                    self._leave(other)

    def _has_gone(self, track: Track, view: View) -> bool:
        regions = view.regions
        place = track.place
        t = view.t
        has_changed = max(place.stirred_at, track.last_seen) >= track.searched_at
        if has_changed and not regions.unread[place.squares].any():
            regions.owe(place.squares)
        if track.missed_at is None:
            return False
        is_in_view = absence.is_in_plain_view(track, view)
        if is_in_view and absence.looks_bare(track, view):
            return absence.has_stayed_bare(track, view, self._reader(track.piece))
        track.bare_at = None
        if not is_in_view or absence.is_under_a_still_hand(track, view):
            track.missed_at = t
            return False
        if self._is_overlaid(track):
            return not self._find_again(track, view) and t - track.missed_at > BURIED_S
        return t - max(track.missed_at, place.stirred_at) > self._reader(track.piece).lapse_s

    def _is_overlaid(self, track: Track) -> bool:
        others = (other.piece for other in self._in("resting") if type(other.piece) is type(track.piece))
        return any(other.holds(track.piece.at) for other in others)
