import pytest

from footy_dagster.models import REFERENCE
from footy_dagster.ratings.folds import load_folds


@pytest.fixture(scope="session")
def rater():
    return load_folds(REFERENCE / "ratings")[0]
