import pytest

from tests.providers.homes import Club


@pytest.fixture
def club(tmp_path):
    return Club(tmp_path)
