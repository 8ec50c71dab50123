// Lambdas, references and objects with constructors, around and in regions.
// SCHEMES: if-master busy-wait split
#include "nests.h"

struct Range {
  long low = 5000, high = -5000;
  void take(const Range &other) {
    low = other.low < low ? other.low : low;
    high = other.high > high ? other.high : high;
  }
};
#pragma omp declare reduction(widen:Range : omp_out.take(omp_in))

struct Tally {
  long &total;
  explicit Tally(long &total) : total(total) { total += 1; }
  ~Tally() { total *= 2; }
};

template <class Body> static void for_each(int begin, int end, Body body) {
#pragma omp parallel for
  for (int j = begin; j < end; j++)
    body(j);
}

NEST(objects) {
  Range all;
#pragma omp target teams distribute reduction(widen : all)
  for (int i = 0; i < rows; i++) {
    Tally tally(ROW(i));
    Range range;
#pragma omp parallel for reduction(widen : range)
    for (int j = start[i]; j < start[i + 1]; j++)
      range.take({in[j], in[j]});
    for_each(start[i], start[i + 1],
             [&](int j) { out[j] += range.high - in[j] + tally.total; });
    tally.total += range.low;
    all.take(range);
  }
  return all.low * 10000 + all.high;
}

int main() { COMPARE(objects); }
