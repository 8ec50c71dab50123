// User-defined reductions, of types that can be moved bytewise and that cannot.
#include "check.h"

#include <complex>
#include <numeric>

struct best {
  double value;
  int index;
};

static void keep_better(best &out, const best &in) {
  if (in.value > out.value)
    out = in;
}

#pragma omp declare reduction(better:best : keep_better(omp_out, omp_in))      \
    initializer(omp_priv = omp_orig)
#pragma omp declare reduction(gcd:unsigned : omp_out =                         \
                                  std::gcd(omp_out, omp_in))
#pragma omp declare reduction(+ : std::complex<double> : omp_out += omp_in)

/* A bytewise copy would count into the original. */
struct tally {
  int count = 0;
  int *where = &count;
  tally() = default;
  tally(const tally &) = delete;
  ~tally() { CHECK(where == &count); }
};

#pragma omp declare reduction(+ : tally : *omp_out.where += *omp_in.where)

static void movable(best &winner) {
  unsigned divisor = 0;
  std::complex<double> sums[2];
#pragma omp target teams distribute parallel for simd reduction(               \
        better : winner) reduction(gcd : divisor) reduction(+ : sums)
  for (int i = 0; i < 200; i++) {
    keep_better(winner, {-1.0 * (i - 77) * (i - 77), i});
    divisor = std::gcd(divisor, 12U * i + 18);
    sums[i % 2] += std::complex<double>(1, i);
  }
  CHECK_EQ(divisor, 6);
  CHECK(sums[0] == std::complex<double>(100, 9900));
  CHECK(sums[1] == std::complex<double>(100, 10000));
}

static void immovable() {
  tally all;
  tally halves[2];
#pragma omp parallel for simd reduction(+ : all, halves)
  for (int i = 0; i < 90; i++) {
    ++*all.where;
    ++*halves[i % 2].where;
  }
  CHECK(all.count == 90 && halves[0].count == 45 && halves[1].count == 45);
}

static void by_reference(long &sum, int (&bins)[2]) {
#pragma omp target teams distribute parallel for simd reduction(+ : sum, bins)
  for (int i = 0; i < 100; i++) {
    sum += i;
    bins[i % 2]++;
  }
}

int main() {
  best winner = {-1e9, -1};
  movable(winner);
  CHECK(winner.index == 77 && winner.value == 0);
#pragma omp target
  immovable();
  long sum = 1;
  int bins[2] = {1, 2};
  by_reference(sum, bins);
  CHECK(sum == 4951 && bins[0] == 51 && bins[1] == 52);
}
