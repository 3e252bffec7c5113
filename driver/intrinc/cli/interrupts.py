"""Lets Ctrl-C stop a kernel that is running."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def interrupt_ends_process() -> Iterator[None]:
    """Python's handler would wait for the kernel to return. Nothing is cleaned up, so write no file in here."""
    is_main_thread = threading.current_thread() is threading.main_thread()
    # A shell starts a background job with the signal ignored, and it must stay so.
    if not is_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    try:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
