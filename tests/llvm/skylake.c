#include <immintrin.h>

void estimate(__m128 *x, float *y, long n) {
    *x = _mm_rcp_ps(*x);
    for (long i = 0; i < n; i++) y[i] *= 2;
}
