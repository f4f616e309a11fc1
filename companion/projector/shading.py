"""Keep light off miniatures and tags, where they really stand."""

import math
from collections.abc import Iterable, Iterator, Sequence

from bus.messages import Point
from calibration.table import TableFile, TagGroup
from companion.projector.pick import Pick, is_carried_out
from companion.projector.sketch import Sketch, base_area, footprint
from engine.core.view import FigureView, OrderView, PieceView, TerrainView, View

TAG_DISC = 1.75  # times a tag's side: its corners, and some of its white border
BODY = ((0.0, 1.0), (0.45, 0.7), (0.9, 0.6))  # slices of a miniature, as shares of its height and of its base


def shade(sketch: Sketch, view: View, pick: Pick, in_hand: list[OrderView], table: TableFile) -> None:
    for figure, at_mm in _standing(view, pick):
        floor_mm, is_flat = sketch.levels.height_mm(at_mm), figure.square or view.table.stacks
        for up, wide in BODY[: 1 if is_flat else None]:
            sketch.keep_dark(base_area(figure, at_mm, wide), floor_mm + up * table.untagged.height_mm)
    tags = {figure.name: figure.tag for figure in view.figures}
    arriving = [(tags.get(order.figure), order.to_mm) for order in in_hand if order.kind in ("move", "spawn")]
    if view.stage == "setup":
        arriving += [(figure.tag, figure.at_mm) for figure in view.figures if figure.camera == "unseen"]
    shade_tags(sketch, table, view.terrain, view.pieces, arriving)


def shade_tags(
    sketch: Sketch,
    table: TableFile,
    terrain: Sequence[TerrainView],
    seen: Sequence[PieceView],
    arriving: Iterable[tuple[int | None, Point]],
) -> None:
    """Shade the anchors, each tag that is seen, and the place of each that is to come, so that it is read at once."""
    groups = {number: group for group in table.tags for number in group.numbers}
    headings_deg = {piece.id: piece.heading_deg for piece in seen}
    roofs_mm = {piece.tag: piece.height_mm for piece in terrain}
    for tag, at_mm in [*((piece.id, piece.at_mm) for piece in seen), *arriving]:
        if tag is not None and (group := groups.get(tag)):
            floor_mm = roofs_mm.get(tag, sketch.levels.height_mm(at_mm))
            _shade_tag(sketch, group, at_mm, headings_deg.get(tag, 90.0), floor_mm)
    for anchor in table.anchors:
        sketch.keep_dark(footprint(anchor.at_mm, TAG_DISC * anchor.size_mm), 0.0)


def _shade_tag(sketch: Sketch, group: TagGroup, at_mm: Point, heading_deg: float, floor_mm: float) -> None:
    turn = math.radians(heading_deg)
    tag_mm = (at_mm[0] + group.ahead_mm * math.cos(turn), at_mm[1] + group.ahead_mm * math.sin(turn))
    height_mm = max(floor_mm, group.height_mm) if group.mount == "terrain" else floor_mm + group.height_mm
    sketch.keep_dark(footprint(tag_mm, TAG_DISC * group.size_mm), height_mm)


def _standing(view: View, pick: Pick) -> Iterator[tuple[FigureView, Point]]:
    """Yield each miniature's place: where the camera sees it or, failing that, where its next order starts."""
    seen_mm = {one.owner: one.at_mm for one in view.untagged} | {piece.owner: piece.at_mm for piece in view.pieces}
    due = (o for o in (*view.put_back, *view.orders) if o.kind in ("move", "spawn") and not is_carried_out(o, pick))
    starts_mm: dict[str, Point | None] = {}
    for order in due:
        start_mm = order.reused_mm if order.kind == "spawn" else next(iter(order.path_mm), None)
        starts_mm.setdefault(order.figure, order.seen_mm or start_mm)
    for figure in view.figures:
        if at_mm := seen_mm.get(figure.name) or starts_mm.get(figure.name, figure.at_mm):
            yield figure, at_mm
