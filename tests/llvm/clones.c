#include <math.h>

__attribute__((noinline)) static float helper(float x) { return tanhf(x); }

__attribute__((target_clones("avx512f", "avx2", "default"))) void cloned(const float *x, float *y, long n) {
    for (long i = 0; i < n; i++) y[i] = sinf(x[i]);
    y[0] = helper(x[0]);
}

void through_the_resolver(const float *x, float *y, long n) { cloned(x, y, n); }

void plain(const float *x, float *y, long n) {
    for (long i = 0; i < n; i++) y[i] = sinf(x[i]);
}
