"""What the threads of a team do together: wait for each other, and combine their values.

A team is a subgroup or a whole group.
"""

from __future__ import annotations

from intrinc.ir.builder import Builder
from intrinc.ir.nodes import Barrier, Buffer, Reduction, Store
from intrinc.ir.types import Type, i64, u32, u64
from intrinc.ir.value import Value, const
from intrinc.machine import ThreadModel
from intrinc.schedule.reduction import Partial, butterfly


class Team:
    def __init__(self, builder: Builder, machine: ThreadModel, size: int) -> None:
        self._builder, self._machine, self.size = builder, machine, size
        self._mailboxes: dict[Type, Buffer] = {}

    def _thread(self) -> Value:
        return self._builder.value("thread", i64)

    def member(self) -> Value:
        """This thread's number within the team."""
        return self._thread() % self.size

    def barrier(self) -> None:
        nodes = self._builder.nodes
        if not (nodes and isinstance(nodes[-1], Barrier)):
            self._builder.add(Barrier(whole_group=self.size == self._machine.group_size))

    def all_reduce(self, kind: Reduction, own: Partial) -> Partial:
        """Every member gets what all the members' partial results come to."""
        subgroup_size = self._machine.subgroup_size or 1
        subgroups = self.size // subgroup_size
        if not 1 < subgroups <= subgroup_size:
            return butterfly(kind, own, self.size, self._exchange)
        # Two rounds of shuffles, with one result for each subgroup passed through shared memory between them.
        of_subgroup = butterfly(kind, own, subgroup_size, self._exchange)
        gathered = self._one_from_each_subgroup(of_subgroup, subgroup_size, subgroups)
        total = butterfly(kind, gathered, subgroups, self._exchange)
        self.barrier()
        return total

    def _one_from_each_subgroup(self, own: Partial, subgroup_size: int, subgroups: int) -> Partial:
        builder, thread = self._builder, self._thread()
        arrays: dict[Value, Buffer] = {}
        with builder.when(thread % subgroup_size == 0):
            for value in (each for each in own if each is not None):
                arrays[value] = _shared_array("partials", value.type, subgroups)
                builder.add(Store(arrays[value], (thread // subgroup_size,), value))
        self.barrier()
        return own.map(lambda value: builder.load(arrays[value], thread % subgroups))

    def _exchange(self, value: Value, distance: int) -> Value:
        """The value in the thread whose number differs by xor `distance`."""
        if distance < (self._machine.subgroup_size or 1):
            return self._shuffle(value, distance)
        if value.type not in self._mailboxes:
            self._mailboxes[value.type] = _shared_array("mailbox", value.type, self.size)
        mailbox, thread = self._mailboxes[value.type], self._thread()
        self._builder.add(Store(mailbox, (thread,), value))
        self.barrier()
        received = self._builder.load(mailbox, thread ^ distance)
        self.barrier()
        return received

    def _shuffle(self, value: Value, distance: int) -> Value:
        bits = value.view(value.type.unsigned)

        def shuffled(word: Value) -> Value:
            return self._builder.value("shuffle", u32, (word.to(u32),), distance).to(bits.type)

        if bits.type is not u64:
            return shuffled(bits).view(value.type)
        low, high = shuffled(bits), shuffled(bits >> 32)
        return (low | (high << 32)).view(value.type)


def _shared_array(name: str, type: Type, length: int) -> Buffer:
    return Buffer(name, type, (const(length, i64),), "shared")
