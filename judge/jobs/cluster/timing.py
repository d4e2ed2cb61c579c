"""The intervals on which graders and workers must agree."""

HEARTBEAT_SECONDS = 0.5
SILENCE_SECONDS = 5.0
"""A worker or grader that is silent for this long is taken for dead."""
MAX_CLOCK_ERROR_SECONDS = 1.5
"""Dramatiq compares the workers' clocks. Two such errors and a heartbeat stay well under the silence."""
