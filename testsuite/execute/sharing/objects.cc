// Private objects are built, copied out and destroyed; references and members
// can be private too.
#include "check.h"

#pragma omp declare target
static int alive;

static void count(int change) {
#pragma omp atomic
  alive += change;
}

struct tracked {
  int value = 0;
  tracked() { count(1); }
  tracked(const tracked &other) : value(other.value) { count(1); }
  tracked &operator=(const tracked &) = default;
  ~tracked() { count(-1); }
};
#pragma omp end declare target

static void objects() {
#pragma omp target
  {
    {
      tracked seed;
      tracked last;
      tracked scratch;
      seed.value = 5;
#pragma omp parallel for simd firstprivate(seed)                               \
    lastprivate(last) private(scratch)
      for (int i = 0; i < 100; i++) {
        scratch.value = i;
        last.value = seed.value + scratch.value;
      }
      CHECK_EQ(last.value, 104);
      CHECK_EQ(alive, 3);
    }
    CHECK_EQ(alive, 0);
  }
}

template <typename T> static void references(T &last, T &cursor) {
#pragma omp target parallel for lastprivate(last) linear(cursor : 2)           \
    map(tofrom : last, cursor)
  for (int i = 0; i < 50; i++) {
    last = cursor;
    cursor += 2;
  }
}

struct accumulator {
  int last = 0;
  long sum = 1;
  void run() {
#pragma omp parallel for lastprivate(last) reduction(+ : sum)
    for (int i = 0; i < 100; i++) {
      last = i;
      sum += i;
    }
  }
};

int main() {
  objects();

  long last = 0;
  long cursor = 10;
  references(last, cursor);
  CHECK(last == 108 && cursor == 110);

  accumulator members;
#pragma omp target map(tofrom : members)
  members.run();
  CHECK(members.last == 99 && members.sum == 4951);
}
