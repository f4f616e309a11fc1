from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def shared():
    """The folder of reference pictures and maps that lies beside a maintainer's checkout."""
    folder = ROOT.parent / "shared"
    if not (folder / "tables").is_dir():
        pytest.skip("../shared, the reference pictures and maps, is not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def fixtures():
    return ROOT / "fixtures"
