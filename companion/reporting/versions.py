"""What tablesight is running on. Nothing here names the computer or its user."""

import os
import platform
from contextlib import suppress
from importlib import metadata

import cv2
from packaging.requirements import Requirement


def versions() -> dict[str, str]:
    found = {
        "tablesight": "not installed",
        "python": platform.python_version(),
        "system": f"{platform.system()} {platform.release()}, {platform.machine()}, {os.cpu_count()} cores",
        "opencv": cv2.__version__,
    }
    names = ["pillow-heif"]
    with suppress(metadata.PackageNotFoundError):
        listed = map(Requirement, metadata.requires("tablesight") or ())
        needed = [each.name for each in listed if each.marker is None or each.marker.evaluate({"extra": ""})]
        names = ["tablesight", *needed, *names]
    for name in names:
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found
