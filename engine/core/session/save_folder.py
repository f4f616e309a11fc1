"""The folder of saved games."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

TAIL_BYTES = (100_000, 10_000_000)  # the second is for a very long last line


@dataclass(frozen=True)
class SaveFolder:
    """Saves are named like 0007-twilight-world.jsonl. A number is never used twice."""

    folder: Path

    def new_path(self, game_id: str) -> Path:
        number = max((number for number, _, _ in self._saves()), default=0) + 1
        return self.folder / f"{number:04d}-{game_id}.jsonl"

    def latest(self) -> dict[str, tuple[int, Path]]:
        """Return each game's newest save, with the highest revision in it. Revisions rise across all the saves."""
        newest = {game_id: path for _, game_id, path in self._saves()}
        return {game_id: (_last_revision(path), path) for game_id, path in newest.items()}

    def _saves(self) -> list[tuple[int, str, Path]]:
        names = ((re.fullmatch(r"(\d+)-([a-z0-9-]+)", path.stem), path) for path in self.folder.glob("*.jsonl"))
        return sorted((int(name[1]), name[2], path) for name, path in names if name)


def _last_revision(path: Path) -> int:
    """Find a save's highest revision. Damaged lines count too, since a tablet may have been shown them."""
    with suppress(OSError), path.open("rb") as file:
        for tail_bytes in TAIL_BYTES:
            file.seek(max(0, path.stat().st_size - tail_bytes))
            if found := re.findall(rb'\{"revision": ?(\d{1,15})[,}]', file.read()):
                return max(map(int, found))
    return 0
