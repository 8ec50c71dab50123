// Dynamic initialisers run on the device too, in order, and destructors at
// exit.
// SCHEMES: auto
// FLAGS: -std=c++17
// SOURCES: parts/static-objects-other.cc
// OUTPUT: ^main ends$
// OUTPUT: ^device destroys 4$
// OUTPUT: ^device destroys 3$
// OUTPUT: ^device destroys 2$
// OUTPUT: ^device destroys 1$
#include <cmath>
#include <cstdio>
#include <vector>

#include "check.h"
#include "parts/static-objects.h"

int host_calls;
static int host_only = ++host_calls;

#pragma omp declare target
int constructed;
Tracer pair[2];
std::vector<double> roots = [] {
  std::vector<double> made(5);
  for (int i = 0; i < 5; i++)
    made[i] = std::sqrt(i);
  return made;
}();
static double last_root = roots.back();
Tracer early __attribute__((init_priority(200)));
#pragma omp end declare target

int main() {
  CHECK_EQ(host_only, 1);
  CHECK_EQ(constructed, 4);
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 5; i++) {
    CHECK_ON_DEVICE();
    CHECK_EQ(constructed, 4);
    CHECK_EQ(early.number, 1);
    CHECK_EQ(everywhere.number, 2);
    CHECK_EQ(pair[1].number, 4);
    CHECK(pair[0].self == &pair[0]);
    CHECK_NEAR(roots[i] * roots[i], i, 1e-12);
    CHECK_EQ(last_root, 2);
  }
  std::puts("main ends");
}
