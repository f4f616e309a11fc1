"""Our own reader, for tags too small for OpenCV's detector. docs/reading.md tells how it works."""

from vision.reader.reader import Read, Reader

__all__ = ["Read", "Reader"]
