"""A player who knows no zombie's name, and does what each order's exact words say on a table of their own."""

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
        self.figures = {f.name: f for f in figures}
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
        """The place of the miniature meant. It fails if the words could mean another."""
        if words in self.named:
            return self.named[words]
        nouns = "|".join(re.escape(noun) for noun, _ in self.nameless)
        if found := re.fullmatch(rf"[Tt]he nearest ({nouns}) (\w+) of (.*)", words):
            return self._nearest_that_way(*found.groups())
        pattern = rf"[Tt]he (?:(\w+)ernmost )?({nouns})(?: (next to|by|nearest) (.*))?"
        side, noun, relation, landmark = re.fullmatch(pattern, words).groups()
        like = [at_mm for other, at_mm in self.nameless if other == noun]
        if relation:
            away = {at_mm: self._from(landmark, at_mm) for at_mm in like}
            limit = {"nearest": min(away.values()) + 0.9, "next to": 1.7, "by": 3.5}[relation]
            like = [at_mm for at_mm in like if away[at_mm] <= limit]
        if side:
            along = {at_mm: sum(a * b for a, b in zip(at_mm, WAYS[side], strict=True)) for at_mm in like}
            like = [at for at in like if along[at] > max(along.values()) - 0.8 * self.unit_mm]
        assert len(like) == 1, words
        return like[0]

    def _nearest_that_way(self, noun, side, landmark):
        def along(at_mm):
            return sum((a - b) * way for a, b, way in zip(at_mm, self.named[landmark], WAYS[side], strict=True))

        away = {at_mm: self._from(landmark, at_mm) for other, at_mm in self.nameless if other == noun}
        away = {at_mm: far for at_mm, far in away.items() if along(at_mm) / self.unit_mm > far / 2}
        [nearest_mm] = [at_mm for at_mm, far in away.items() if far < min(away.values()) + 0.9]
        return nearest_mm

    def place(self, words, mover):
        if not self.snaps:
            return self._place_by_eye(words, mover)
        way, anchor = re.fullmatch(rf"(?:({WAY}) of|at) (.*)", words).groups()
        if anchor in self.named:
            return self.shifted(self.named[anchor], way)
        row, column, name = re.fullmatch(r"(?:the (\w+)-(\w+) corner of )?(.*)", anchor).groups()
        inset_mm = self.unit_mm / 2 if self.snaps else 0
        west, south, east, north = self.shapes[name.removeprefix("the ")].bounds
        x_mm = east - inset_mm if column == "east" else west + inset_mm
        return self.shifted((x_mm, north - inset_mm if row == "north" else south + inset_mm), way)

    def _place_by_eye(self, words, mover):
        words = re.sub(r"^(inside|on top of) [^,]*, ", "", words)
        words = re.sub(r"^touching (.*), on the (.*) side$", r"just \2 of \1", words)
        if found := re.fullmatch(rf"({GAP}) ([\w-]+) of (.*)", words):
            (centre_mm, edge_mm), heading = self._anchor(found[3]), WAYS[found[2]]
            gap_mm = 0 if found[1] == "just" else 25.4 * float(found[1].split()[0])
            return along(centre_mm, heading, edge_mm(heading) + gap_mm + base_edge_mm(mover, heading))
        way, anchor = re.fullmatch(rf"(?:({WAY}) of|at) (.*)", words).groups()
        return self.shifted(self._anchor(anchor)[0], way)

    def _anchor(self, name):
        """Its middle, and how far its edge is along a heading."""
        if name in self.named:
            at_mm, figure = self.named[name], self.figures[name]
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

    def _steered(self, at_mm, words, mover):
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

    def understand(self, exact, task):
        """Where the words send a miniature that the map has pointed out."""
        words = re.match(r"[^:]*: (.*?)(?:\. [A-Z].*)?$", exact.replace("half an inch", "0.5 inches"))[1]
        if words == "off the table":
            return None
        if task.kind == "spawn":
            return self.place(words, task.miniature)
        if not self.snaps:
            return self._steered(task.from_mm, words, task.miniature)
        return self.shifted(task.from_mm, re.match(rf"{WAY}|a nudge", words)[0])

    def follow(self, game, direction):
        """Check that the words mean the tasks. Then run them."""
        if found := re.match(r"(The [^:]*):|Take (the .*) off the table", direction.text):
            assert [self.who(found[1] or found[2])] == [task.from_mm for task in direction.tasks], direction.text
        for task, exact in zip(direction.tasks, direction.exact, strict=True):
            if task.kind == "attack":
                continue
            assert self._agree(self.understand(exact, task), task.to_mm), exact
            noun, name = game.presenter.noun(task.miniature), task.miniature.name
            if noun and task.from_mm:
                self.nameless.remove([noun, task.from_mm])
            self.named.pop(name, None)
            if task.to_mm and noun:
                self.nameless.append([noun, task.to_mm])
            elif task.to_mm:
                self.named[name] = task.to_mm
            self.figures[name] = task.miniature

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
