// TRACE-NOT: scheme=[^f]
#include "nests.h"

NEST(scalars) {
  long sum = 5;
  unsigned product = 3;
  short least = 900;
  float most = -2000;
  unsigned char any_bits = 0, odd_bits = 1;
  long all_bits = -1;
  _Bool all = 1, any = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)            \
    reduction(* : product) reduction(min : least) reduction(max : most)        \
    reduction(| : any_bits) reduction(^ : odd_bits) reduction(& : all_bits)    \
    reduction(&& : all) reduction(|| : any)
  for (int i = 0; i < rows * length; i++) {
    sum += in[i];
    product *= in[i] | 1;
    least = in[i] < least ? in[i] : least;
    most = in[i] > most ? in[i] : most;
    any_bits |= in[i] & 0x51;
    odd_bits ^= in[i];
    all_bits &= in[i] | 0x33;
    all = all && in[i] != 77;
    any = any || in[i] == 78;
  }
  return sum + product + 3 * least + 5 * (long)most + 7 * any_bits +
         11 * odd_bits + 13 * all_bits + 17 * all + 19 * any;
}

NEST(arrays) {
  long few[3] = {1, 2, 3};
  int many[100] = {4};
#pragma omp target teams distribute parallel for reduction(+ : few, many)
  for (int i = 0; i < rows * length; i++) {
    few[i % 3] += in[i];
    many[(in[i] + 1000) % 100]++;
  }
  long result = few[0] + 3 * few[1] + 5 * few[2];
  for (int k = 0; k < 100; k++)
    result += many[k] * (k + 1L);
  return result;
}

NEST(section) {
  int bins = 1 + length % 50;
#pragma omp target teams distribute parallel for reduction(max : out[2 : bins])
  for (int i = 0; i < rows * length; i++)
    if (in[i] > out[2 + i % bins])
      out[2 + i % bins] = in[i];
  return 0;
}

struct best {
  long value;
  int place;
};

struct moments {
  long of[20];
};

static struct best better(struct best a, struct best b) {
  return a.value > b.value || (a.value == b.value && a.place < b.place) ? a : b;
}

static void add_moments(struct moments *to, const struct moments *from) {
  for (int k = 0; k < 20; k++)
    to->of[k] += from->of[k];
}

#pragma omp declare reduction(better : struct best : omp_out =                 \
                                  better(omp_out, omp_in))                     \
    initializer(omp_priv = omp_orig)
#pragma omp declare reduction(                                                 \
        add : struct moments : add_moments(&omp_out, &omp_in))

NEST(user_defined) {
  struct best best = {-5000, -1};
  struct moments moments = {{1}};
#pragma omp target teams distribute parallel for reduction(better : best)      \
    reduction(add : moments)
  for (int i = 0; i < rows * length; i++) {
    best = better(best, (struct best){in[i], i});
    moments.of[i % 20] += in[i];
  }
  return best.value * 100000 + best.place + moments.of[0] + 3 * moments.of[19];
}

NEST(rounding) {
  float sum = 0;
  double bins[40] = {0};
  double _Complex turn = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum, bins, turn)
  for (int i = 0; i < rows * length; i++) {
    sum += in[i] / 3.0F;
    bins[i % 40] += in[i] / 7.0;
    turn += __builtin_complex(in[i] / 9.0, i / 11.0);
  }
  double exact = 0;
  for (int i = 0; i < rows * length; i++)
    exact += in[i];
  CHECK_NEAR(__real__ turn, exact / 9, 1e-9);
  return bits_of(sum) ^ bits_of(bins[0]) ^ bits_of(bins[39]) >> 1 ^
         bits_of(__imag__ turn) >> 2;
}

int main(void) {
  COMPARE(scalars);
  COMPARE(arrays);
  COMPARE(section);
  COMPARE(user_defined);
  REPEAT(rounding);
}
