"""The two models of pitch control, compiled, from plain arrays to surfaces."""
