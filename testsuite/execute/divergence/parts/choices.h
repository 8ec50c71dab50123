/* Switches and branches that only pick values, and some that seem to. */
#include "compare.h"

#include <limits.h>

#pragma omp declare target
static double base(char letter) {
  switch (letter) {
  case 'A':
    return 1.5;
  case 'C':
    return -2.25;
  case 'G':
  case 'g':
    return 7;
  case 'T':
    return 9;
  case -3:
    return 100;
  default:
    return 0.5;
  }
}

static long several(unsigned key, int kept, int other) {
  int first = kept, second = 4;
  _Bool third = 0;
  switch (key) {
  case 3:
    first = 10, third = 1;
    break;
  case 20:
    first = other;
    /* fall through */
  case 21:
    second = 8;
    break;
  case 60:
    second = kept, third = 1;
    break;
  case 99:
    first = -1, second = other;
    break;
  }
  return first * 1000L + second * 2L + third;
}

static int far_apart(long long key, int otherwise) {
  switch (key) {
  case LLONG_MIN:
    return 1;
  case -1:
    return 22;
  case 0:
    return 333;
  case 1LL << 40:
    return 4;
  case LLONG_MAX:
    return 55;
  default:
    return otherwise;
  }
}

static int at_the_top(int key) {
  switch (key) {
  case INT_MAX:
    return 9;
  case INT_MAX - 20:
    return 81;
  case INT_MAX - 41:
    return 7;
  case INT_MAX - 63:
    return 64;
  default:
    return 5;
  }
}

static int named(int key, const int *own) {
  static const int one = 1, two = 2;
  const int *chosen;
  switch (key) {
  case 0:
    chosen = &one;
    break;
  case 10:
    chosen = own;
    break;
  case 20:
    chosen = &two;
    break;
  case 30:
    chosen = own + 1;
    break;
  case 40:
    chosen = NULL;
    break;
  default:
    __builtin_unreachable();
  }
  return chosen ? *chosen : -1;
}

static unsigned computed(unsigned key, unsigned x) {
  switch (key) {
  case 0:
    return mix(x);
  case 1:
    return x * x + 1;
  case 2:
    return x >> 3 ^ x;
  case 3:
    return x & 1 ? mix(x + 1) : x - 9;
  case 7:
    return 12;
  default:
    return ~x;
  }
}

/* No arm may run unless it is chosen. */
static int guarded(int key, int divisor, const int *maybe, int *count) {
  int result = divisor ? 1000 / divisor : -1;
  result += maybe ? *maybe : 3;
  if (key % 3 == 0)
    ++*count;
  switch (key % 6) {
  case 0:
    return result;
  case 1:
    return maybe ? result + maybe[1] : 0;
  case 2:
    return divisor ? result % divisor : 1;
  case 3:
    return result + ++*count;
  default:
    return key < 32 ? 1 << key % 31 : result;
  }
}

static int guard(int i) {
  int cells[] = {i, 2 * i}, count = 0;
  int result = guarded(i, i % 5, i % 4 ? cells : NULL, &count);
  return result + count + named(i % 5 * 10, cells);
}
#pragma omp end declare target

int main(void) {
  COMPARE(4 * (base((char)(i + 30)) + base((char)-i)));
  COMPARE(several(i, i + 1, -i) + several(-i, 2, 3));
  COMPARE(far_apart(i - 50, i) + far_apart((long long)(1ULL << i % 64), 6) +
          far_apart(LLONG_MAX - i, 7));
  COMPARE(at_the_top(INT_MAX - i) + 100 * at_the_top(INT_MIN + i));
  COMPARE(computed(i % 9, mix(i)));
  COMPARE(guard(i));
}
