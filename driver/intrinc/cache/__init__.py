"""Keeps machine code on disk, for later processes."""

import time

STARTED = time.time_ns()
"""When this process began to import intrinc, which imports this first."""
