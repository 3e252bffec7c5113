#include <immintrin.h>

void last_round(__m128i *state, const __m128i *key) { *state = _mm_aesenclast_si128(*state, *key); }
