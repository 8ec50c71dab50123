/* Recursion of many shapes. */
#include "compare.h"

#include <stdarg.h>
#include <string.h>

#pragma omp declare target
static int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

static int tak(int x, int y, int z) {
  return y < x ? tak(tak(x - 1, y, z), tak(y - 1, z, x), tak(z - 1, x, y)) : z;
}

static int ackermann(int m, int n) {
  return !m ? n + 1 : ackermann(m - 1, n ? ackermann(m, n - 1) : 1);
}

static int tree(unsigned node, int depth) {
  int size = 1;
  for (unsigned child = 1; depth && child <= node >> 30; child++)
    size += tree(mix(node + child), depth - 1);
  return size;
}

/* Results that accumulate. */

static unsigned product(unsigned x, int n) {
  return n ? product(mix(x), n - 1) * (x | 1) * product(x + 1, n / 2) : 3;
}

static int lowest(unsigned x, int n) {
  int best = (int)(x >> 2);
  for (int k = 0; k < n; k++) {
    int other = lowest(mix(x + k), k);
    best = other < best ? other : best;
  }
  return best;
}

static unsigned char bits(unsigned x, int n) {
  return n ? bits(mix(x), n - 1) ^ bits(x * 3, n - 1) ^ n : (unsigned char)x;
}

/* Results that only seem to. */

static unsigned dropped(unsigned x, int n) {
  if (n <= 0)
    return x;
  unsigned first = dropped(mix(x), n - 1);
  return x & 64 ? dropped(x + 1, n - 2) : first + dropped(x + 2, n - 1);
}

static unsigned repeated(unsigned x, int n) {
  if (n <= 0)
    return x;
  unsigned once = repeated(mix(x), n - 1), sum = 0;
  for (unsigned k = 0; k < x % 3; k++)
    sum += once + repeated(x + k, n - 2);
  return sum;
}

static unsigned overwritten(unsigned x, int n) {
  unsigned last = x;
  for (int k = 0; k < n; k++)
    last = overwritten(mix(x + k), k) + k;
  return last;
}

static unsigned mixed(unsigned x, int n) {
  return n ? (mixed(mix(x), n - 1) + x) ^ mixed(x + 1, n - 1) : x;
}

static int height(unsigned x, int n) {
  if (!n || x % 5 == 0)
    return 0;
  int left = height(mix(x), n - 1), right = height(mix(~x), n - 1);
  return 1 + (left > right ? left : right);
}

/* The order of these sums shows in the result. */
static float rounded(unsigned x, int n) {
  return n ? rounded(mix(x), n - 1) + rounded(x + 7, n - 1)
           : (float)(x >> x % 32);
}

/* Effects, in their order. */

static void visit(unsigned x, int n, unsigned *trace) {
  *trace = mix(*trace + x);
  for (int k = 0; k < n; k++)
    if (mix(x + k) & 3)
      visit(mix(x ^ k), k, trace);
}

static void visit_between(unsigned x, int n, unsigned *trace) {
  if (!n)
    return;
  visit_between(mix(x), n - 1, trace);
  if (*trace & 6)
    visit_between(x + *trace, n - 1, trace);
}

static void visit_after(unsigned x, int n, unsigned *trace) {
  for (int k = 0; k < n; k++)
    visit_after(x + k, k, trace);
  *trace = mix(*trace + x);
  visit_between(x, n, trace);
}

static unsigned traced(void (*walk)(unsigned, int, unsigned *), unsigned x) {
  unsigned trace = 6;
  walk(x, (int)(x % 7), &trace);
  return trace;
}

/* Variables whose addresses deeper levels use. */

struct link {
  struct link *up;
  unsigned value;
};

static unsigned climb(struct link *up, unsigned x, int n) {
  struct link here = {up, x};
  if (!n)
    for (; up; up = up->up)
      here.value += up->value++;
  for (int k = 0; k < (n > 3 ? 1 : n); k++)
    here.value ^= climb(&here, mix(x + k), n - 1);
  return here.value;
}

static void sort(int *values, int count) {
  int merged[24], half = count / 2;
  if (count < 2)
    return;
  sort(values, half);
  sort(values + half, count - half);
  for (int k = 0, a = 0, b = half; k < count; k++)
    merged[k] = b == count || (a < half && values[a] < values[b]) ? values[a++]
                                                                  : values[b++];
  memcpy(values, merged, count * sizeof *values);
}

static unsigned sorted(unsigned x) {
  int values[24], count = (int)(x % 25);
  for (int k = 0; k < count; k++)
    values[k] = (int)mix(x + k);
  sort(values, count);
  for (int k = 0; k < count; k++)
    x = mix(x + values[k]);
  return x;
}

static unsigned aligned(unsigned x, int n) {
  _Alignas(64) volatile char cell[3] = {(char)x, 1, 2};
  unsigned below = n ? aligned(mix(x), n - 1) * 3 + aligned(x + 1, n / 2) : 0;
  return below + cell[x % 3] + (unsigned)((size_t)cell % 64);
}

/* Types. */

struct range {
  double low;
  short high;
  _Bool is_odd;
};

static struct range widen(struct range range, char step, __int128 wide, int n) {
  if (!n)
    return (struct range){range.low + step, (short)(wide >> 70), !range.is_odd};
  range.low /= 2;
  struct range left = widen(range, (char)(step + 1), wide * 5, n - 1);
  struct range right = widen(left, step, wide + left.high, n / 2);
  return (struct range){left.low - right.low + range.low,
                        (short)(right.high ^ wide >> 64 ^ step),
                        left.is_odd != range.is_odd};
}

static long long widened(unsigned x) {
  struct range range = widen((struct range){x, 1, x & 1}, (char)(x % 9),
                             (__int128)x << 60, (int)(x % 6));
  return (long long)(range.low * 64) + range.high + range.is_odd;
}

static unsigned variadic(int n, ...) {
  va_list more;
  va_start(more, n);
  unsigned x = va_arg(more, unsigned);
  unsigned below =
      n ? variadic(n - 1, mix(x), 2.0) * variadic(n / 2, x, 3.0) : 1;
  below += (unsigned)va_arg(more, double);
  va_end(more);
  return below + x;
}

/* Mutual recursion, with different parameters and results. */

static double term(unsigned x, int n);
static void skip(int n, unsigned *x);

static __attribute__((noinline)) long expression(int n, unsigned x) {
  long sum = 0;
  for (unsigned k = 0; n > 0 && k < x % 3; k++)
    sum = sum * 3 + (long)term(mix(x + k), n - 1);
  return sum + x % 11;
}

static __attribute__((noinline)) double term(unsigned x, int n) {
  skip(n, &x);
  return x & 1 ? (double)(expression(n, x >> 1) % 1000) / 4 : x % 7;
}

static __attribute__((noinline)) void skip(int n, unsigned *x) {
  if (n > 0)
    *x += (unsigned)expression(n - 2, *x) + (unsigned)term(*x + 1, n - 2);
}

static int is_odd(unsigned n, int flips);

static __attribute__((noinline)) int is_even(unsigned n, int flips) {
  return !n ? flips : n % 5 ? is_odd(n - 1, flips) : is_odd(n - 1, flips + 2);
}

static __attribute__((noinline)) int is_odd(unsigned n, int flips) {
  return n ? is_even(n - 1, flips) : -flips;
}

/* One recursion inside another, and one that also goes through a pointer. */

static unsigned nested(unsigned x, int n) {
  return n ? nested(x + fib((int)(x % 8)), n - 1) - nested(mix(x), n - 1) : x;
}

typedef unsigned step(unsigned x, int n, const void *self);

static unsigned pointed(unsigned x, int n, const void *self) {
  if (n <= 0)
    return x;
  return pointed(mix(x), n - 1, self) * 5 +
         (*(step *const volatile *)self)(x + 1, n - 2, self) -
         pointed(x + 2, n - 2, self);
}

static unsigned through_pointer(unsigned x) {
  step *volatile self = pointed;
  return pointed(x, (int)(x % 7), (const void *)&self);
}

/* Deeper than one segment of the explicit stack, and up and down across. */
static unsigned deep(unsigned x, int n) {
  if (n <= 0)
    return x;
  unsigned side = x % 4 ? 0 : deep(x + 1, n % 3 - 1);
  return mix(deep(mix(x), n - 1) + side) + x;
}

static int deep_sum(unsigned x, int n) {
  return n > 0 ? deep_sum(mix(x), n - 1) + deep_sum(x, n % 2 - 1) + (int)(x % 9)
               : 1;
}

static int gcd(int a, int b) { return b ? gcd(b, a % b) : a; }

static int many(unsigned x, int n) {
  if (n <= 0)
    return (int)(x % 100);
  switch (x % 5) {
  case 0:
    return many(mix(x), n - 1) / 2;
  case 1:
    return 7 - many(x + 2, n - 1);
  case 2:
    return many(x + 1, many(mix(x), n - 1) & 1) % 31;
  case 3:
    return many(x * 7 + 1, n - 1) > 20 || many(x + 3, n - 2) > 20;
  default:
    return many(mix(x), n - 1);
  }
}
#pragma omp end declare target

static void compare_loops(void) {
  COMPARE_UNDER(parallel for num_teams(1) thread_limit(32), tree(mix(i), 6));
  COMPARE_UNDER(parallel for schedule(static, 3), i % 3 ? tree(mix(i), 5) : -1);
  COMPARE_UNDER(, tree(mix(i), 4));

  long sum = 0, want = 0;
  int last = 0;
#pragma omp target teams distribute parallel for collapse(2)                   \
    reduction(+ : sum) lastprivate(last) map(last)
  for (int i = 0; i < 150; i++)
    for (int j = 0; j < 301; j++) {
      last = tree(mix(i * 301 + j), 3);
      sum += last;
    }
  for (int i = 0; i < 150 * 301; i++)
    want += tree(mix(i), 3);
  CHECK_EQ(sum, want);
  CHECK_EQ(last, tree(mix(150 * 301 - 1), 3));

  /* Threads claim these iterations, and go deeper than a segment in some. */
  sum = want = 0;
#pragma omp target teams distribute parallel for reduction(+ : sum)            \
    lastprivate(last) map(last)
  for (int i = 0; i < 150001; i++) {
    last = deep_sum(i, i % 5000 ? i % 4 : 290);
    sum += last;
  }
  for (int i = 0; i < 150001; i++)
    want += deep_sum(i, i % 5000 ? i % 4 : 290);
  CHECK_EQ(sum, want);
  CHECK_EQ(last, deep_sum(150000, 290));
}

int main(void) {
  COMPARE(fib(i % 14));
  COMPARE(tak(i % 9, i % 5, i % 3));
  COMPARE(ackermann(i % 3, i % 7));
  COMPARE(product(i, i % 8) + lowest(mix(i), i % 7) + bits(i, i % 6));
  COMPARE(dropped(i, i % 7) + repeated(i, i % 7) + overwritten(i, i % 6));
  COMPARE(mixed(i, i % 6) + height(i, i % 8) + (long)rounded(i, i % 7));
  COMPARE(traced(visit, mix(i)) + traced(visit_after, mix(i)));
  COMPARE(climb(NULL, i, i) + sorted(mix(i)) + aligned(i, i % 7));
  COMPARE(widened(mix(i)) + variadic(i % 5, (unsigned)i, 1.0));
  COMPARE(expression(i % 7, mix(i)) + is_even(i, 1));
  COMPARE(nested(i, i % 5) + through_pointer(mix(i)));
  COMPARE(deep(i, 2 * i) + deep_sum(i, 2 * i));
  COMPARE(gcd(i * 91, 1001) + many(mix(i), i % 9));
  compare_loops();
}
