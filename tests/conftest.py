from pathlib import Path

import pytest

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real open data beside the checkout."""
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the real data beside the checkout")
    return SHARED_DATA
