#include <mmintrin.h>

struct Shape {
    virtual long sides() const { return 3; }
};
Shape shape;
alignas(64) char block[64];

extern "C" {
const char *words() { return "inrange i32 x86_mmx zext (i1 true to i8)"; }
long virtual_call() {
    Shape *volatile pointer = &shape;
    return pointer->sides();
}
long address() { return (long)block; }
long low_bits() { return (long)(block + 5) & 4095; }
long arithmetic() { return (long)block * 3 / 7; }
long nested() { return *(char *)((long)(block + 9) & -64) + 1; }
long in_a_phi(long n) {
    long value = (long)block >> 28;
    for (long i = 0; i < n; i++) value = value * value + i;
    return value;
}
long asm_goto(long x) {
    asm goto("test %0, %0; jnz %l1" : : "r"(x) : "cc" : taken);
    return 10;
taken:
    return 20;
}
long mmx(long x) {
    long sum = _mm_cvtm64_si64(_mm_add_pi8(_mm_cvtsi64_m64(x), _mm_cvtsi64_m64(x)));
    _mm_empty();
    return sum;
}
}
