from pathlib import Path

import kloppy
import pytest


@pytest.fixture
def kloppy_sample(tmp_path):
    """Links files from kloppy's installed tests into a folder of their own."""

    def link(*names):
        for name in names:
            (tmp_path / name).symlink_to(Path(kloppy.__file__).parent / "tests" / "files" / name)
        return tmp_path

    return link
