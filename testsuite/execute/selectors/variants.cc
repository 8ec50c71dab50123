// Variants whose results are objects, whose arguments have effects, and that a
// template or a function with simd clones calls.
#include "check.h"

struct Counted {
  int value;
  const Counted *self;
  explicit Counted(int start) : value(start), self(this) {}
  Counted(const Counted &other) : value(other.value), self(this) {}
};

// Before 15, g++ cannot find a variant that returns such an object.
constexpr int OFF_HOST = __GNUC__ >= 15 ? 100 : 0;
#if __GNUC__ >= 15
static Counted make_off_host(int n) { return Counted(n + OFF_HOST); }
#pragma omp declare variant(make_off_host) match(device = {kind("nohost")})
#endif
static Counted make(int n) { return Counted(n); }

static int twice_on_gpu(int n) { return 2 * n; }
static int thrice_on_nvptx(int n) { return 3 * n; }
#pragma omp declare variant(twice_on_gpu) match(device = {kind(gpu)})
#pragma omp declare variant(thrice_on_nvptx) match(device = {arch(nvptx)})
static int scale(int n) { return n; }

static void add_on_host(int &n) { n += 1000; }
#pragma omp declare variant(add_on_host) match(device = {kind(host)})
static void add(int &n) { n += 2000; }

#pragma omp declare simd
static int in_clones(int n) { return scale(n); }

template <int START> int chosen(bool offload) {
  int sum = 0;
#pragma omp target if (offload) map(tofrom : sum)
  {
    int calls = START;
    Counted made = make(++calls);
    CHECK(made.self == &made);
    sum = made.value + scale(scale(++calls)) + in_clones(10);
    CHECK_EQ(calls, START + 2);
    add(sum);
  }
  return sum;
}

int main() {
  CHECK_EQ(chosen<0>(true), OFF_HOST + 1 + 18 + 30 + 2000);
  CHECK_EQ(chosen<0>(false), 1 + 2 + 10 + 1000);
}
