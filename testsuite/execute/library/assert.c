// Many threads fail at once, and one whole message comes out.
// STATUS: 134
// OUTPUT: assert\.c:14: main: Assertion `i < 10' failed\.$
// OUTPUT-NOT: survived
#include <assert.h>

#include "check.h"

int main(void) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 5000; i++) {
    CHECK_ON_DEVICE();
    assert(i >= 0);
    assert(i < 10);
  }
  puts("survived");
}
