/* On a GPU, an array in a loop keeps its memory from trip to trip. Were each
   trip to take more, these loops would overflow the stack. */
#include "parts/compare.h"

#pragma omp declare target
static __attribute__((noinline)) unsigned stir(unsigned *cells, int count,
                                               unsigned x) {
  for (int k = 0; k < count; k++)
    cells[k] = x = mix(x + k);
  return x;
}

static unsigned sum(const unsigned *cells, int count) {
  unsigned total = 0;
  for (int k = 0; k < count; k++)
    total = total * 3 + cells[k];
  return total;
}

/* The sizes rise, fall and repeat, and the outer array outlives the inner. */
static unsigned nested(unsigned x, int trips) {
  unsigned fixed[5];
  stir(fixed, 5, x);
  for (int trip = 0; trip < trips; trip++) {
    int rows = 1 + (trip < 60 ? trip : (int)(x % 60));
    unsigned outer[rows];
    x = stir(outer, rows, x);
    for (int k = 0; k < 3; k++) {
      int columns = 1 + (int)(x % 40);
      _Alignas(16) unsigned inner[columns];
      x = stir(inner, columns, x) + (unsigned)((size_t)inner % 16);
      if (x % 7 == 0)
        break;
      x += sum(inner, columns);
    }
    x += sum(outer, rows);
  }
  return x + sum(fixed, 5);
}

/* What alloca gives lasts until the function returns. */
static unsigned kept(unsigned x, int trips) {
  unsigned *all[8];
  for (int trip = 0; trip < trips; trip++) {
    all[trip] = __builtin_alloca((trip + 1) * sizeof **all);
    x = stir(all[trip], trip + 1, x);
  }
  for (int trip = 0; trip < trips; trip++) {
    unsigned scoped[trip + 2];
    x = stir(scoped, trip + 2, x) + sum(all[trip], trip + 1);
  }
  return x;
}

static unsigned recursive(unsigned x, int n) {
  for (int k = 0; k < n; k++) {
    unsigned cells[n + k];
    stir(cells, n + k, x);
    x = recursive(x + k, k) + sum(cells, n + k);
  }
  return x;
}
#pragma omp end declare target

int main(void) {
  COMPARE(nested(i, 5 * i));
  COMPARE(kept(i, i % 9));
  COMPARE(recursive(i, i % 6));
}
