// Sets the host's floating-point mode for one launch, and then puts the caller's back.
#pragma once

#include <fenv.h>

namespace emulation {

// Subnormal operands and results of float arithmetic become zero. A half's subnormals are normal floats, and stay.
inline void flush_subnormals() {
#if defined(__x86_64__)
    constexpr unsigned flush_to_zero = 1 << 15, denormals_are_zero = 1 << 6;
    __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | flush_to_zero | denormals_are_zero);
#elif defined(__aarch64__)
    constexpr unsigned long flush_to_zero = 1 << 24;
    unsigned long control;
    asm volatile("mrs %0, fpcr" : "=r"(control));
    asm volatile("msr fpcr, %0" : : "r"(control | flush_to_zero) : "memory");
#else
#error "the Metal emulator needs an x86-64 or AArch64 host"
#endif
}

class FloatMode {
    fenv_t callers;

public:
    explicit FloatMode(bool flushes) {
        fegetenv(&callers);
        fesetenv(FE_DFL_ENV);
        if (flushes) flush_subnormals();
    }
    ~FloatMode() { fesetenv(&callers); }
};

}
