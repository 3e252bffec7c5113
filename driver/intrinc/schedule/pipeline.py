"""Every pass, in order. Each takes IR to IR; `intrinc lower --dump-after NAME` prints what it gives."""

from __future__ import annotations

from intrinc.ir.properties import Property
from intrinc.passes.bounds import check_bounds
from intrinc.passes.contraction import contract
from intrinc.passes.if_conversion import ConvertIfs
from intrinc.passes.lower import legalise, lower
from intrinc.passes.manager import Pass
from intrinc.passes.races import ResolveRaces
from intrinc.passes.relax import Relax
from intrinc.passes.simplify import Simplify
from intrinc.passes.versioning import VersionNarrowIndices
from intrinc.schedule.arrays import MoveArraysToScratch, ReplaceByScalars
from intrinc.schedule.assignment import AssignLanes
from intrinc.schedule.atomics import OrderAtomics
from intrinc.schedule.branches import OpenBranches
from intrinc.schedule.collapse import Collapse
from intrinc.schedule.cores import ShareAmongCores
from intrinc.schedule.edges import SplitEdges
from intrinc.schedule.interchange import Interchange
from intrinc.schedule.narrow import NarrowVariables
from intrinc.schedule.nests import perfect_nests
from intrinc.schedule.normalise import Normalise
from intrinc.schedule.privatise import Privatise
from intrinc.schedule.reduction import Serialise
from intrinc.schedule.rows import InterleaveRows
from intrinc.schedule.scans import SerialiseScans, TileScans
from intrinc.schedule.sink_stores import SinkStores
from intrinc.schedule.split_columns import SplitColumns
from intrinc.schedule.split_reductions import SplitReductions
from intrinc.schedule.stages import CutIntoStages
from intrinc.schedule.strip_mining import StripMine
from intrinc.schedule.threads import MapToThreads
from intrinc.schedule.time_steps import RepeatSteps
from intrinc.schedule.unroll import Unroll
from intrinc.schedule.vectorise import Vectorise
from intrinc.schedule.widen import widen_program

# What these give can be printed as a source file, and compiled again.
SOURCE_TO_SOURCE = (
    Pass("if-convert", "Makes a select of a branch that only chooses integers", ConvertIfs.run),
    Pass("version", "Copies the kernel for sizes at which 32-bit indices cannot wrap", VersionNarrowIndices.run),
    Pass("simplify", "Widens indices that do not wrap, and folds what loops and branches decide", Simplify.run),
    Pass(
        "races",
        "Makes colliding updates atomic, or their loop serial",
        ResolveRaces.run,
        leaves=(Property.INDEPENDENT,),
    ),
    Pass("contract", "Marks where `a*b + c` may fuse", contract, needs=(Property.INDEPENDENT,)),
    Pass("relax", "Raises the budget of an f32 call that reaches only a 16-bit store", Relax.run),
)
SAFETY_AND_LOWERING = (
    Pass("bounds", "Proves each index in range, or checks it", check_bounds, leaves=(Property.SAFE,)),
    Pass(
        "lower", "Applies the plugins' rules, and logs them", lower, needs=(Property.SAFE,), leaves=(Property.LOWERED,)
    ),
)
COMMON = (*SOURCE_TO_SOURCE, *SAFETY_AND_LOWERING)

_NORMALISE = Pass(
    "normalise",
    "Linearises indices, and steps loops by 1",
    Normalise.run,
    needs=(Property.SAFE,),
    leaves=(Property.NORMAL,),
)
_LEGALISE = Pass(
    "legalise",
    "Lowers index arithmetic, and what was added",
    legalise,
    needs=(Property.LOWERED,),
    leaves=(Property.NATIVE,),
)
_RESHAPE_NESTS = (
    _NORMALISE,
    Pass(
        "sink-stores",
        "Makes one store of those that end each arm of a branch",
        SinkStores.run,
        needs=(Property.NORMAL,),
    ),
    Pass("tile-scans", "Makes parallel loops over tiles of each `cumsum`", TileScans.run, needs=(Property.NORMAL,)),
    Pass("perfect-nests", "Moves integer arithmetic from between two loops", perfect_nests),
    Pass(
        "interchange",
        "Puts the loop that walks memory innermost",
        Interchange.run,
        needs=(Property.INDEPENDENT, Property.NORMAL),
    ),
    Pass(
        "collapse",
        "Makes one loop of a nest that walks memory in order",
        Collapse.run,
        needs=(Property.INDEPENDENT, Property.NORMAL),
    ),
)
_REPLACE_BY_SCALARS = Pass(
    "scalar-replace",
    "Makes variables of a local array whose indices are constants",
    ReplaceByScalars.run,
    needs=(Property.NORMAL,),
)
_ASSIGN = Pass(
    "assign",
    "Picks the loop of each nest for lanes or threads",
    AssignLanes.run,
    needs=(Property.INDEPENDENT, Property.NORMAL),
    leaves=(Property.ASSIGNED,),
)
_SPLITTING = (
    Pass(
        "repeat-steps",
        "Has the host repeat the body of a serial loop around parallel ones",
        RepeatSteps.run,
        needs=(Property.ASSIGNED,),
    ),
    Pass("open-branches", "Brings loops out of top-level branches", OpenBranches.run, needs=(Property.NORMAL,)),
    Pass("split-reductions", "Cuts top-level reductions into parts", SplitReductions.run, needs=(Property.ASSIGNED,)),
)
_STAGING = (
    Pass("share-arrays", "Moves a local array that several stages use to scratch space", MoveArraysToScratch.run),
    Pass(
        "stage",
        "Cuts the kernel wherever all threads must meet",
        CutIntoStages.run,
        needs=(Property.SAFE, Property.NORMAL),
        leaves=(Property.STAGED,),
    ),
)

SCALAR = (
    _NORMALISE,
    Pass("serialise-scans", "Gives each `cumsum` a variable", SerialiseScans.run),
    Pass(
        "serialise",
        "Turns parallel loops and reductions into plain loops",
        Serialise.run,
        needs=(Property.NORMAL,),
        leaves=(Property.SERIAL,),
    ),
    _LEGALISE,
)
SIMD = (
    *_RESHAPE_NESTS,
    Pass(
        "unroll", "Writes out loops that are too short for lanes", Unroll.run, needs=(Property.NORMAL, Property.LOWERED)
    ),
    _REPLACE_BY_SCALARS,
    _ASSIGN,
    Pass(
        "narrow", "Keeps the counter of a loop with an exit in 32 bits", NarrowVariables.run, needs=(Property.ASSIGNED,)
    ),
    Pass("strip-mine", "Loops over blocks where an index is divided", StripMine.run, needs=(Property.ASSIGNED,)),
    Pass("split-edges", "Runs a stencil's edges apart from its interior", SplitEdges.run, needs=(Property.ASSIGNED,)),
    *_SPLITTING,
    *_STAGING,
    Pass(
        "share", "Lets each core run a part of a stage", ShareAmongCores.run, needs=(Property.STAGED, Property.LOWERED)
    ),
    Pass("interleave-rows", "Takes short rows four at a time", InterleaveRows.run, needs=(Property.ASSIGNED,)),
    Pass("privatise", "Gives a loop with divergent exits its own variables", Privatise.run),
    Pass(
        "vectorise",
        "Steps each chosen loop by a vector of lanes",
        Vectorise.run,
        needs=(Property.ASSIGNED, Property.STAGED),
        leaves=(Property.SERIAL,),
    ),
    _LEGALISE,
    Pass(
        "widen",
        "Makes vectors of what varies, and masks of divergent branches",
        widen_program,
        needs=(Property.SERIAL, Property.NATIVE),
    ),
)
GPU = (
    Pass("order-atomics", "Makes a loop serial if the machine lacks its atomics", OrderAtomics.run),
    *_RESHAPE_NESTS,
    _REPLACE_BY_SCALARS,
    _ASSIGN,
    *_SPLITTING,
    Pass(
        "split-columns", "Cuts a few long columns' reductions into parts", SplitColumns.run, needs=(Property.ASSIGNED,)
    ),
    *_STAGING,
    Pass(
        "map-threads",
        "Gives each thread its iterations",
        MapToThreads.run,
        needs=(Property.ASSIGNED, Property.STAGED),
        leaves=(Property.SERIAL,),
    ),
    _LEGALISE,
)
