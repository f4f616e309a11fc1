"""What tablesight is running on. Nothing here names the computer or its user."""

import os
import platform
import re
from contextlib import suppress
from importlib import metadata

import cv2


def versions() -> dict[str, str]:
    found = {
        "tablesight": "not installed",
        "python": platform.python_version(),
        "system": f"{platform.system()} {platform.release()}, {platform.machine()}, {os.cpu_count()} cores",
        "opencv": cv2.__version__,
    }
    names = ["pillow-heif"]
    with suppress(metadata.PackageNotFoundError):
        needed = [line for line in metadata.requires("tablesight") or () if "extra ==" not in line]
        names = ["tablesight", *(re.split(r"[^\w.-]", line)[0] for line in needed), *names]
    for name in names:
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found
