"""Where the project and the real test data are."""

from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT.parent / "shared" / "data"
BALAKOT = DATA / "landslide" / "balakot"

needs_real_data = pytest.mark.skipif(not DATA.is_dir(), reason="../shared/data is absent")
