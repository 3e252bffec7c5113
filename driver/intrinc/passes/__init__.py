"""The passes that every target's kernels go through, and the bases of all passes. See `schedule/pipeline.py`."""
