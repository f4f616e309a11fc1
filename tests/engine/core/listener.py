"""A player who knows no zombie's name, and does what each order's words say on a table of their own."""

import math
import re
from itertools import pairwise, permutations

import shapely

from engine.core.terrain import grid_of, shape_of

WAYS = {"north": (0, 1), "south": (0, -1), "east": (1, 0), "west": (-1, 0)}
WAYS |= {
    f"{row}-{column}": (WAYS[column][0] / 2**0.5, WAYS[row][1] / 2**0.5)
    for row in ("north", "south")
    for column in ("east", "west")
}
GAP = r"(?:just|[\d.]+ inch(?:es)?)"
WAY = r"(?:[\d.]+(?: inch(?:es)?)? (?:north|south|east|west)(?:, (?=\d))?)+"


def along(at_mm, heading, far_mm):
    return at_mm[0] + far_mm * heading[0], at_mm[1] + far_mm * heading[1]


def heading_to(from_mm, to_mm):
    return tuple((to - start) / math.dist(from_mm, to_mm) for start, to in zip(from_mm, to_mm, strict=True))


def length_mm(side_mm):
    return math.dist(*side_mm)


def base_edge_mm(figure, heading):
    return figure.base_mm / 2 / (max(map(abs, heading)) if figure.square else 1)


class Listener:
    def __init__(self, game, state, figures):
        self.snaps, self.unit_mm = (
            game.rules.space.has_cells,
            grid_of(state.mat).square_mm if game.rules.space.has_cells else 25.4,
        )
        self.named = {f.name: f.at_mm for f in figures if not game.presenter.noun(f)}
        self.nameless = [[game.presenter.noun(f), f.at_mm] for f in figures if game.presenter.noun(f)]
        self.shapes = {f.name.removeprefix("the "): shape_of(state.mat, f) for f in state.terrain}
        self.bases = {f.at_mm: f for f in figures}
        if not game.rules.space.has_cells:
            self._learn_free_ground(state)
        self.shapes["table"] = shapely.box(0, 0, state.mat.width_mm, state.mat.depth_mm)

    def _learn_free_ground(self, state):
        for mark in (mark for mark in state.marks if mark.kind != "search"):
            self.shapes[f"{mark.name} marker"] = shapely.Point(mark.at_mm)
            self.shapes.setdefault(mark.name, shapely.Point(mark.at_mm))
        for building, opening in permutations(state.terrain, 2):
            if shape_of(state.mat, opening).distance(shape_of(state.mat, building)) < 2:
                self.shapes[f"{opening.kind} of the {building.name}"] = shape_of(state.mat, opening)

    def places(self):
        return [*self.named.values(), *(at_mm for _, at_mm in self.nameless)]

    def who(self, words):
        """The places of the miniatures meant. It fails if the words could mean others."""
        if words in self.named:
            return [self.named[words]]
        if found := re.fullmatch(r"(.*) and the (one|\d+) next to it", words):
            [centre_mm] = self.who(found[1])
            noun = next(noun for noun, at_mm in self.nameless if at_mm == centre_mm)
            group = [at for other, at in self.nameless if other == noun and self._apart(at, centre_mm) < 1.7]
            assert len(group) == 1 + int(found[2].replace("one", "1")), words
            return group
        nouns = "|".join(re.escape(noun) for noun, _ in self.nameless)
        if found := re.fullmatch(rf"[Tt]he nearest ({nouns}) (\w+) of (.*)", words):
            return self._nearest_that_way(*found.groups())
        if found := re.fullmatch(rf"[Tt]he (second|third|fourth) ({nouns}) from the (\w+)", words):
            (east, north), like = WAYS[found[3]], [at_mm for noun, at_mm in self.nameless if noun == found[2]]
            like.sort(key=lambda at_mm: -east * at_mm[0] - north * at_mm[1])
            return [like[("second", "third", "fourth").index(found[1]) + 1]]
        pattern = rf"[Tt]he (?:(\d+) )?(?:(\w+)ernmost )?({nouns})s?(?: (next to|by|nearest|standing) (.*))?"
        count, side, noun, relation, landmark = re.fullmatch(pattern, words).groups()
        count, like = int(count or 1), [at_mm for other, at_mm in self.nameless if other == noun]
        if relation == "standing":
            like = [at for at in like if self._apart(at, self.place(landmark, self.bases[at])) < 0.4]
        elif relation:
            like.sort(key=lambda at_mm: self._from(landmark, at_mm))
            away = [self._from(landmark, at_mm) for at_mm in like]
            limit = away[count - 1] + 0.9 if relation == "nearest" else 1.7 if relation == "next to" else 3.5
            like = [at_mm for at_mm, far in zip(like, away, strict=True) if far <= limit]
        if side:
            along = {at_mm: sum(a * b for a, b in zip(at_mm, WAYS[side], strict=True)) for at_mm in like}
            like = [at for at in like if along[at] > sorted(along.values())[-count] - 0.8 * self.unit_mm]
        assert len(like) == count, words
        return like

    def _nearest_that_way(self, noun, side, landmark):
        def along(at_mm):
            return sum((a - b) * way for a, b, way in zip(at_mm, self.named[landmark], WAYS[side], strict=True))

        away = {at_mm: self._from(landmark, at_mm) for other, at_mm in self.nameless if other == noun}
        away = {at_mm: far for at_mm, far in away.items() if along(at_mm) / self.unit_mm > far / 2}
        [nearest_mm] = [at_mm for at_mm, far in away.items() if far < min(away.values()) + 0.9]
        return [nearest_mm]

    def place(self, words, mover, that=None):
        """`that` is the place and the miniature of the one before."""
        if not self.snaps:
            return self._place_by_eye(words, mover, that)
        that_mm = that and that[0]
        way, anchor = re.fullmatch(rf"(?:({WAY}) of|at) (.*)", words).groups()
        if anchor == "that" or anchor in self.named:
            return self.shifted(self.named.get(anchor, that_mm), way)
        row, column, name = re.fullmatch(r"(?:the (\w+)-(\w+) corner of )?(.*)", anchor).groups()
        inset_mm = self.unit_mm / 2 if self.snaps else 0
        west, south, east, north = self.shapes[name.removeprefix("the ")].bounds
        x_mm = east - inset_mm if column == "east" else west + inset_mm
        return self.shifted((x_mm, north - inset_mm if row == "north" else south + inset_mm), way)

    def _place_by_eye(self, words, mover, that):
        words = re.sub(r"^(inside|on top of) [^,]*, ", "", words)
        words = re.sub(r"^touching (.*), on the (.*) side$", r"just \2 of \1", words)
        if found := re.fullmatch(rf"({GAP}) ([\w-]+) of (.*)", words):
            (centre_mm, edge_mm), heading = self._anchor(found[3], that), WAYS[found[2]]
            gap_mm = 0 if found[1] == "just" else 25.4 * float(found[1].split()[0])
            return along(centre_mm, heading, edge_mm(heading) + gap_mm + base_edge_mm(mover, heading))
        way, anchor = re.fullmatch(rf"(?:({WAY}) of|at) (.*)", words).groups()
        return self.shifted(self._anchor(anchor, that)[0], way)

    def _anchor(self, name, that=None):
        """Its middle, and how far its edge is along a heading."""
        if name == "that" or name in self.named:
            at_mm, figure = that if name == "that" else (self.named[name], self.bases[self.named[name]])
            return at_mm, lambda heading: base_edge_mm(figure, heading)
        side, part, name = re.fullmatch(r"(?:the ([\w-]+) (corner|end) of )?(?:the )?(.*)", name).groups()
        shape = self.shapes[name]
        middle_mm = shape.centroid.coords[0]
        if not part:
            hull = shape.convex_hull if "of the" not in name else shape.centroid
            return middle_mm, lambda way: (hull & shapely.LineString([middle_mm, along(middle_mm, way, 999)])).length
        corners_mm = shapely.oriented_envelope(shape.buffer(0.1, join_style="mitre")).exterior.coords
        ends_mm = [shapely.LineString(s).centroid.coords[0] for s in sorted(pairwise(corners_mm), key=length_mm)[:2]]
        spots_mm = corners_mm if part == "corner" else ends_mm
        return max(spots_mm, key=lambda at_mm: at_mm[0] * WAYS[side][0] + at_mm[1] * WAYS[side][1]), lambda _: 0

    def _steered(self, at_mm, words):
        mover = self.bases[at_mm]
        words = re.sub(r", (round|through) [^,]*|, stopping .* short", "", words)
        if found := re.fullmatch(r"into contact with ([^,]*)(, on the .* side)?", words):
            if found[2]:
                return self.place(f"touching {found[1]}{found[2]}", mover)
            other_mm, edge_mm = self._anchor(found[1])
            heading = heading_to(other_mm, at_mm)
            return along(other_mm, heading, edge_mm(heading) + base_edge_mm(mover, heading))
        if found := re.fullmatch(r"(?:to a spot|.* toward .*, ending) (.*)", words):
            return self.place(found[1], mover)
        if words.startswith("to "):
            return self.place(f"at {words[3:]}", mover)
        if found := re.fullmatch(r"([\d.]+) inch(?:es)? straight at (.*)", words):
            return along(at_mm, heading_to(at_mm, self._anchor(found[2])[0]), 25.4 * float(found[1]))
        return self.shifted(at_mm, words)

    def shifted(self, at_mm, way):
        for length, side in re.findall(r"([\d.]+)(?: inch(?:es)?)? ([\w-]+)", way or ""):
            at_mm = tuple(a + float(length) * self.unit_mm * b for a, b in zip(at_mm, WAYS[side], strict=True))
        return at_mm

    def understand(self, text, mover):
        """From where (none for the box or the hand) to where (none for off the table). `mover` gives the size."""
        text = text.replace("half an inch", "0.5 inches")
        if found := re.match(r"(?:Take (.*) off the table|Pick up (.*), to make room)", text):
            return [(at_mm, None) for at_mm in self.who(found[1] or found[2])]
        if found := re.match(r"(?:The box is empty, so t|T)ake (.*?)(?: too)?\. Put it (.*), as a new one", text):
            return [(*self.who(found[1]), self.place(found[2], mover))]
        if found := re.match(r"(?:Add|Put down) [^:]*: (.*?)(?:\. [A-Z].*)?$", text):
            places_mm = [None]
            for words in found[1].split("; then "):
                places_mm.append(self.place(words, mover, (places_mm[-1], mover)))
            return [(None, at_mm) for at_mm in places_mm[1:]]
        if not self.snaps:
            who, words = re.match(r"([^:]*): (?:move it |move them )?(.*?)(?:\. [A-Z].*)?$", text).groups()
            return [(at_mm, self._steered(at_mm, words)) for at_mm in self.who(who)]
        who, way = re.match(rf"([^:]*): (?:move it |move them )?({WAY}|a nudge)", text).groups()
        return [(at_mm, self.shifted(at_mm, way)) for at_mm in self.who(who)]

    def follow(self, game, direction):
        """Check that the words mean the tasks, and that each has room. Then run them."""
        tasks = [task for task in direction.tasks if task.kind != "attack"]
        understood = self.understand(direction.text, tasks[0].miniature) if tasks else []
        assert len(understood) == len(tasks), direction.text
        for task in tasks:
            wanted = (task.from_mm, task.to_mm)
            assert any(all(map(self._agree, one, wanted)) for one in understood), direction.text
            self.named = {name: at_mm for name, at_mm in self.named.items() if at_mm != task.from_mm}
            self.nameless = [one for one in self.nameless if one[1] != task.from_mm]
            if task.to_mm:
                assert all(self._apart(at_mm, task.to_mm) > 0.5 for at_mm in self.places()), direction.text
                self.bases[task.to_mm] = task.miniature
                if noun := game.presenter.noun(task.miniature):
                    self.nameless.append([noun, task.to_mm])
                else:
                    self.named[task.miniature.name] = task.to_mm

    def _agree(self, one_mm, other_mm):
        if one_mm is None or other_mm is None:
            return one_mm == other_mm
        return self._apart(one_mm, other_mm) < (0.01 if self.snaps else 0.75)

    def _apart(self, one_mm, other_mm):
        return math.dist(one_mm, other_mm) / self.unit_mm

    def _from(self, landmark, at_mm):
        if landmark in self.named:
            return self._apart(self.named[landmark], at_mm)
        return self.shapes[landmark.removeprefix("the ")].distance(shapely.Point(at_mm)) / self.unit_mm + 0.5
