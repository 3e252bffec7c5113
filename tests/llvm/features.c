#include <immintrin.h>
#include <math.h>

__attribute__((target("avx512f"))) void reciprocals(__m512 *x) { *x = _mm512_rcp14_ps(*x); }

__attribute__((target("avx512f"))) void doubled(float *x, long n) {
    for (long i = 0; i < n; i++) x[i] *= 2;
}

__attribute__((target("xop"))) void only_on_bulldozer(float *x) { *x *= 2; }

__attribute__((target("no-sse3"))) void restricted(const float *x, float *y, long n) {
    for (long i = 0; i < n; i++) y[i] = expf(x[i]);
}

void plain(const float *x, float *y, long n) {
    for (long i = 0; i < n; i++) y[i] = expf(x[i]);
}
