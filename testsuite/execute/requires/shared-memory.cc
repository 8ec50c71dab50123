// Regions use the host's objects where they are, whatever the clauses say.
// GCC: 13
// MEMORY: pageable
// TRACE-NOT: ahead=
#include "check.h"

#include <list>
#include <memory>
#include <vector>

#pragma omp requires unified_shared_memory

#pragma omp declare target
static int constructions;
struct Counted {
  Counted() { constructions++; }
};
static Counted counted;
#pragma omp end declare target
static int linked[2];
#pragma omp declare target link(linked)

struct Law {
  virtual ~Law() = default;
  virtual int at(int x) const { return x; }
};
struct Steep : Law {
  int at(int x) const override { return 9 * x; }
};

// Nothing says that the two are apart, and here they are not.
static void spread(int *to, const int *from, int count) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < count; i++) {
    to[i] = 1;
    to[i] += from[i];
  }
}

int main() {
  std::list<int> numbers = {1, 2, 3};
  std::unique_ptr<Law> law = std::make_unique<Steep>();
  int sum = 0, copy = 5;
  const int *seen = nullptr;
#pragma omp target map(to : sum) map(seen) firstprivate(copy)
  {
    CHECK_ON_DEVICE();
    for (int number : numbers)
      sum += law->at(number);
    seen = &sum;
    linked[1] = constructions++ + copy++;
  }
  CHECK(sum == 54 && seen == &sum && copy == 5);
  CHECK(constructions == 2 && linked[1] == 6);
  CHECK(omp_target_is_accessible(&sum, sizeof sum, 0));

  std::vector<int> values(5000);
  spread(values.data(), values.data(), 5000);
  spread(values.data(), values.data(), 5000);
  int total = 0;
  for (int task = 0; task < 4; task++) {
#pragma omp target teams distribute parallel for reduction(+ : total) nowait   \
depend(inout : total)
    for (int value : values)
      total += value;
  }
#pragma omp taskwait
  CHECK_EQ(total, 40000);
}
