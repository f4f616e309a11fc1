"""Turn a recorder's pictures into bus messages for a problem report."""

import time
from collections.abc import Iterator

from bus.messages import Footage, FootagePicture, InPlay
from calibration.lens_file import LensFile
from storage.writing import as_toml
from vision.report.recorder import FrameRecorder, PhotoRecorder


def footage(
    request_id: str, recorder: FrameRecorder | PhotoRecorder, in_play: InPlay | None
) -> Iterator[FootagePicture | Footage]:
    """Yield one message for each picture, and then the rest. One message for all would be copied several times."""
    asked_at, age_s = time.monotonic(), None
    for snapshot in recorder.snapshots():
        age_s = max(asked_at - snapshot.t_s, 0.0)
        yield FootagePicture(request_id, snapshot)
    lens = recorder.lens
    lens_toml = as_toml(LensFile(lens.size_px, lens.focal_px, lens.centre_px, lens.distortion)) if lens else ""
    yield Footage(request_id, age_s, lens_toml, in_play)
