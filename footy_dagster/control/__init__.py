"""Pitch control and the space that players own, win and make."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from footy_dagster.control.built import read_control
    from footy_dagster.control.calls import pitch_control, spearman_control

__all__ = ["pitch_control", "read_control", "spearman_control"]


def __getattr__(name: str) -> Any:
    """Imports on first use, so that reading control.tables does not load numba."""
    if name == "read_control":
        from footy_dagster.control.built import read_control

        return read_control
    if name in __all__:
        from footy_dagster.control.calls import pitch_control, spearman_control

        return pitch_control if name == "pitch_control" else spearman_control
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
