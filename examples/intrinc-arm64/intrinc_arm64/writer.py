"""What Arm adds to the LLVM writer: its float mode, so that a kernel's results do not depend on the caller's."""

from intrinc.api.llvm import Typed, Writer

# Rounding to nearest, with no flushing, no default NaN and no traps.
_DEFAULT_FPCR = Typed("i64", 1, "0")


class Arm64Writer(Writer):
    def enter_default_float_mode(self) -> Typed:
        """Gives the caller's control register and exception flags, as a pair."""
        control, flags = self._read("fpcr"), self._read("fpsr")
        self._change("fpcr", control, _DEFAULT_FPCR)
        return self.join([control, flags])

    def restore_float_mode(self, mode: Typed) -> None:
        self._change("fpcr", _DEFAULT_FPCR, self.pick(mode, [0]))
        self._change("fpsr", self._read("fpsr"), self.pick(mode, [1]))

    def _read(self, register: str) -> Typed:
        return self.call(f"llvm.aarch64.get.{register}", "i64", [])

    def _change(self, register: str, present: Typed, wanted: Typed) -> None:
        """A write can stall the pipeline, so it is made only where the two differ."""

        def write() -> None:
            self.call(f"llvm.aarch64.set.{register}", None, [wanted])

        self.branch(self.emit("i1", f"icmp ne {present}, {wanted.text}"), write, lambda: None)
