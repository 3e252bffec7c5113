"""Maps the loops of a lowered kernel onto lanes, threads and launches. `pipeline.py` lists the passes."""
