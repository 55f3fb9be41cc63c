"""Pitch control and the space that players own, win and make."""

from importlib import import_module
from typing import Any

# Imported on first use, so that reading control.tables does not load numba and zarr.
_MODULES = {"pitch_control": "kernels.surfaces", "spearman_control": "kernels.surfaces", "read_control": "tensors"}

__all__ = ["pitch_control", "read_control", "spearman_control"]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
