"""The writer for GPU languages that are like C. Only one target at a time needs it, so import it when it is time to."""

from intrinc.gpu.c_source import write_source
from intrinc.gpu.dialect import Dialect, Parameters

__all__ = ["Dialect", "Parameters", "write_source"]
