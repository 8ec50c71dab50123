/* random_number. All threads draw from one sequence, by hashing a counter as
   SplitMix64 does, so none needs a state or a lock. */
#include "runtime/fortran/array.h"

static uint64_t drawn;

static uint64_t reserve(uint64_t count) {
  return __atomic_fetch_add(&drawn, count, __ATOMIC_RELAXED);
}

/* In [0, 1), with DIGITS binary digits. */
static double fraction_at(uint64_t position, int digits) {
  uint64_t bits = (position + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  bits ^= bits >> 31;
  return (double)(bits >> (64 - digits)) / (double)((uint64_t)1 << digits);
}

#define DEFINE_RANDOM(T, suffix, digits)                                       \
  void _gfortran_random_##suffix(T *harvest) {                                 \
    *harvest = (T)fraction_at(reserve(1), digits);                             \
  }                                                                            \
  void _gfortran_arandom_##suffix(const struct array *harvest) {               \
    int64_t count = element_count(harvest);                                    \
    uint64_t first = reserve(count);                                           \
    for (int64_t i = 0; i < count; i++)                                        \
      *(T *)element(harvest, i) = (T)fraction_at(first + i, digits);           \
  }

DEFINE_RANDOM(float, r4, __FLT_MANT_DIG__)
DEFINE_RANDOM(double, r8, __DBL_MANT_DIG__)
