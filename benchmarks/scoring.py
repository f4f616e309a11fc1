"""Score what was read against the truth, for the benchmark and the tests."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

SAME_PIECE_MM = 12.0

Piece = Mapping[str, Any]  # id, at_mm and heading_deg; in the truth, also visible


@dataclass
class Tally:
    """The scores of one picture or several."""

    pictures: int = 0
    visible: int = 0
    found: int = 0  # of the fully visible pieces
    wrong_ids: int = 0  # read where another piece stands
    phantoms: int = 0  # read where none does
    worst_share: float = 1.0  # found in any one picture
    errors_mm: list[float] = field(default_factory=list)
    errors_deg: list[float] = field(default_factory=list)

    def add(self, pieces: Iterable[Piece], truth: Iterable[Piece]) -> "Tally":
        true = {piece["id"]: piece for piece in truth}
        visible = {number for number, piece in true.items() if piece.get("visible", 1) == 1}
        found = 0
        for piece in pieces:
            near = {n for n, other in true.items() if math.dist(piece["at_mm"], other["at_mm"]) < SAME_PIECE_MM}
            if piece["id"] in near:
                real = true[piece["id"]]
                found += piece["id"] in visible
                self.errors_mm.append(math.dist(piece["at_mm"], real["at_mm"]))
                self.errors_deg.append(abs((piece["heading_deg"] - real["heading_deg"] + 180) % 360 - 180))
            elif near:
                self.wrong_ids += 1
            else:
                self.phantoms += 1
        self.pictures, self.visible, self.found = self.pictures + 1, self.visible + len(visible), self.found + found
        self.worst_share = min(self.worst_share, found / len(visible) if visible else 1.0)
        return self

    @property
    def share(self) -> float:
        return self.found / self.visible

    @property
    def p95_mm(self) -> float:
        return float(np.percentile(self.errors_mm or [math.nan], 95))

    @property
    def p95_deg(self) -> float:
        return float(np.percentile(self.errors_deg or [math.nan], 95))

    def __str__(self) -> str:
        return (
            f"{self.found}/{self.visible} ({self.share:.1%}, worst picture {self.worst_share:.0%}), "
            f"{self.wrong_ids} wrong ids, {self.phantoms} phantoms, "
            f"95% within {self.p95_mm:.1f} mm and {self.p95_deg:.1f} degrees"
        )
