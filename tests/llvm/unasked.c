#define _GNU_SOURCE
#include <math.h>

void powers(const float *x, float *y, long n) {
    for (long i = 0; i < n; i++) y[i] = powf(x[i], (int)i % 7);
}

void cosines(const float *x, float *y, long n) {
    float sine;
    for (long i = 0; i < n; i++) sincosf(x[i], &sine, &y[i]);
}

void fractions(const float *x, float *y, long n) {
    float whole;
    for (long i = 0; i < n; i++) y[i] = modff(x[i], &whole);
}

void exponents(const float *x, float *y, long n) {
    for (long i = 0; i < n; i++) {
        int exponent;
        frexpf(x[i], &exponent);
        y[i] = exponent;
    }
}
