"""A base for a GPU target.

Every command imports this, so the rest is apart: the writer of source in `intrinc.api.c_like`, and what the launcher
needs of a device in `intrinc.api.running`.
"""

from intrinc.gpu.target import GpuTarget
from intrinc.schedule.gpu import GpuKernel, Launch

__all__ = ["GpuKernel", "GpuTarget", "Launch"]
