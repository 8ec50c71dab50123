// Atomics on 16 bytes and on odd sizes lose no update.
// FLAGS: -Wl,--no-as-needed -latomic
#include "check.h"

enum { THREADS = 500 };

struct triple {
  long parts[3];
};

int main(void) {
  __int128 step = ((__int128)1 << 64) + (1UL << 63), sum = 0, swapped = 0;
  struct triple triple = {{0, 0, 0}};
#pragma omp target teams distribute parallel for map(sum, swapped, triple)
  for (int i = 0; i < THREADS; i++) {
    CHECK_ON_DEVICE();
    __atomic_fetch_add(&sum, step, __ATOMIC_RELAXED);

    __int128 seen = __atomic_load_n(&swapped, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(&swapped, &seen, seen - step, 0,
                                        __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))
      continue;

    struct triple old, next;
    __atomic_load(&triple, &old, __ATOMIC_SEQ_CST);
    do
      next = (struct triple){
          {old.parts[0] + 1, old.parts[1] + 2, old.parts[2] + i}};
    while (!__atomic_compare_exchange(&triple, &old, &next, 0, __ATOMIC_SEQ_CST,
                                      __ATOMIC_SEQ_CST));
  }
  CHECK(sum == step * THREADS);
  CHECK(swapped == -sum);
  CHECK_EQ(triple.parts[0], THREADS);
  CHECK_EQ(triple.parts[1], 2 * THREADS);
  CHECK_EQ(triple.parts[2], THREADS * (THREADS - 1) / 2);
}
