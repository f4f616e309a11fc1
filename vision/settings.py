"""What the companion tells the vision process as it starts."""

from msgspec import Struct


class VisionSettings(Struct, frozen=True):
    data: str | None = None  # the data folder
