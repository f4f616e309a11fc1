"""Read one photo afresh, beside a photo of the empty table: its tags, if it has anchors, and its other miniatures."""

from dataclasses import dataclass

import cv2

from calibration.camera import Array, Camera, Lens
from calibration.corners import camera_from_corners
from calibration.table import TableFile, check_rig
from storage.errors import InputError
from vision.photo import to_grey
from vision.scan import Scan, check_lens, platforms_of, scan, usable_fix
from vision.untagged.finder import Find, Finder

UNLIKE = (
    "It differs from the empty picture almost everywhere, so miniatures may be missed or imagined. "
    "Take the empty picture again, with the same mat, terrain and camera."
)


@dataclass(frozen=True)
class UntaggedScan:
    tags: Scan | None  # None on a table without anchors, where no tags are read
    camera: Camera
    miniatures: list[Find]
    warnings: tuple[str, ...]  # besides those about the tags


class EmptyTable:
    """A photo of the table with its terrain and no figures. Anchors are used if the table file has any."""

    def __init__(self, picture: Array, table: TableFile, source: str, table_source: str, lens: Lens | None) -> None:
        self.table, self._lens, self._size_px = table, lens, (picture.shape[1], picture.shape[0])
        self.by_corners = table.camera.corners_px is not None and not table.anchors
        check_lens(picture, lens, source)
        if self.by_corners:
            camera = camera_from_corners(table, self._size_px, table_source, lens)
        else:
            check_rig(table, table_source)
            fix = usable_fix(to_grey(picture), table, source, lens)
            picture, camera = cv2.flip(picture, 1) if fix.mirrored else picture, fix.camera
        self.finder = Finder(table, picture, camera)

    def scan(self, picture: Array, source: str) -> UntaggedScan:
        tags, camera = None, self.finder.camera
        if not self.by_corners:
            tags = scan(to_grey(picture), self.table, source, self._lens)
            picture, camera = cv2.flip(picture, 1) if tags.fix.mirrored else picture, tags.fix.camera
        else:
            self.check_size(picture, source)
        finds = self.finder.find(picture, camera, tags.reads if tags else (), platforms_of(self.table))
        return UntaggedScan(tags, camera, finds.miniatures, () if finds.is_alike else (UNLIKE,))

    def check_size(self, picture: Array, source: str) -> None:
        if picture.shape[1::-1] != self._size_px:
            sizes = "{}x{} pixels, and the empty picture {}x{}".format(*picture.shape[1::-1], *self._size_px)
            raise InputError(f"{source}: it is {sizes}. With corners_px, take both with one camera that stays put.")
