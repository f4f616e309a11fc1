"""Read one photo afresh, beside a photo of the empty table: its tags, and its other miniatures."""

from dataclasses import dataclass, replace

import cv2

from calibration.camera import Array, Lens
from calibration.table import TableFile
from storage.errors import InputError
from vision.anchors import Fix
from vision.photo import to_grey
from vision.scan import Scan, check_lens, platforms_of, read_through, scan, usable_fix
from vision.untagged.empty import EmptyView
from vision.untagged.finder import Finder
from vision.untagged.finds import Find

UNLIKE = (
    "It differs from the empty picture almost everywhere, so miniatures may be missed or imagined. "
    "Take the empty picture again, with the same mat, terrain and camera."
)


@dataclass(frozen=True)
class UntaggedScan:
    tags: Scan
    miniatures: list[Find]


class EmptyTable:
    """A photo of the table with its terrain and no figures."""

    def __init__(self, picture: Array, table: TableFile, source: str, table_source: str, lens: Lens | None) -> None:
        self.table, self._lens = table, lens
        check_lens(picture, lens, source)
        fix = usable_fix(to_grey(picture), table, table_source if table.by_corners else source, lens)
        self._camera, upright = fix.camera, cv2.flip(picture, 1) if fix.mirrored else picture
        self.finder = Finder(table, EmptyView.taken(table, upright, fix.camera))

    def scan(self, picture: Array, source: str) -> UntaggedScan:
        grey, platforms = to_grey(picture), platforms_of(self.table)
        if self.table.by_corners:
            tags = read_through(grey, self.table, self._fix_by_pattern(grey, source), platforms)
        else:
            tags = scan(grey, self.table, source, self._lens)
        view = self.finder.aligned(cv2.flip(picture, 1) if tags.fix.mirrored else picture, tags.fix.camera)
        miniatures, is_alike = self.finder.find_in(view, tags.fix.camera, tags.reads, platforms)
        return UntaggedScan(tags if is_alike else replace(tags, cautions=(*tags.cautions, UNLIKE)), miniatures)

    def _fix_by_pattern(self, grey: Array, source: str) -> Fix:
        """Find the mat where it was, or else wherever its pattern shows."""
        camera = self._camera if self._camera.size_px == grey.shape[::-1] else None
        if not (camera and self.finder.pattern.has_stayed(self.finder.plan.view(grey, camera))):
            camera = self.finder.pattern.locate(grey, camera, self._lens) or camera
        if camera is None:
            sizes = "{}x{} pixels, and the empty picture {}x{}".format(*grey.shape[::-1], *self._camera.size_px)
            raise InputError(f"{source}: it is {sizes}, and the mat cannot be found in it. Take both from one place.")
        return Fix.without_anchors(camera)
