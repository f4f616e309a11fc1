"""Our own reader, for tags too small for OpenCV's detector. docs/reading.md tells how it works."""

from vision.reader.placing import Read
from vision.reader.reader import Reader
from vision.reader.refusals import Refusal

__all__ = ["Read", "Reader", "Refusal"]
