// __builtin_constant_p sees through variables and inlining, as on the host.
// LEVELS: -O2
#include "check.h"

void exists_nowhere(void);

static inline int is_known(int number) { return __builtin_constant_p(number); }

static inline int halved(int even) {
  if (!__builtin_constant_p(even) || even % 2 != 0)
    exists_nowhere();
  return even / 2;
}

int main(int count, char **arguments) {
  (void)arguments;
#pragma omp target
  {
    double scale = 2.5;
    CHECK_ON_DEVICE();
    CHECK(__builtin_constant_p(scale * 2));
    CHECK(is_known(7));
    CHECK(!is_known(count));
    CHECK_EQ(halved(12), 6);
  }
}
