"""What a recorder hands over for a report."""

import time
from collections.abc import Iterator

from bus.messages import Footage, InPlay, Recalled
from calibration.lens_file import LensFile
from storage.writing import as_toml
from vision.report.recorder import FrameRecorder, PhotoRecorder


def footage(
    recall: str, recorder: FrameRecorder | PhotoRecorder, in_play: InPlay | None
) -> Iterator[Recalled | Footage]:
    """One message for each picture, since one for all would be copied whole several times over, and then the rest."""
    asked_at, age_s = time.monotonic(), None
    for shot in recorder.shots():
        age_s = max(asked_at - shot.t_s, 0.0)
        yield Recalled(recall, shot)
    lens = recorder.lens
    lens_toml = as_toml(LensFile(lens.size_px, lens.focal_px, lens.centre_px, lens.distortion)) if lens else ""
    yield Footage(recall, age_s, lens_toml, in_play)
