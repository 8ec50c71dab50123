/* Branches, and every way to call a function. */
#include "parts/same.h"

#include <stdarg.h>

static int classify(long x) {
  int result = 0;
  switch (x) {
  case -5 ... - 2:
    return 1;
  case 0:
    result = 10;
    __attribute__((fallthrough));
  case 1:
    return result + 2;
  case 3 ... 5000000000:
    return 3;
  default:
    return 4;
  }
}

static int interpret(const char *program, int x) {
  static const void *const steps[] = {&&stop, &&add, &&twice};
  static const int distances[] = {0, (int)(&&twice - &&add)};
  goto *steps[*program++ - '0'];
add:
  x += 3;
  goto *steps[*program++ - '0'];
twice:
  x *= 2;
  if (x < 20)
    goto *(&&add + distances[x % 4 == 0]);
  goto *steps[*program++ - '0'];
stop:
  return x;
}

static void branches(struct records *out, int one) {
  for (long x = -7; x < 6; x++)
    RECORD(classify(x * one));
  RECORD(classify(5000000000 * one));
  RECORD(classify(5000000001 * one));
  RECORD(interpret("1212200000", one));
  int hidden = 41 * one;
  __asm__ volatile("" : "+r"(hidden) : : "memory");
  if (__builtin_expect(hidden != 41, 0))
    __builtin_trap();
  if (one < 0)
    __builtin_unreachable();
#pragma GCC unroll 4
  for (int i = 0; i < 7 * one; i++)
    RECORD(i);
}

static int fibonacci(int n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
static int negated(int n) { return -n; }
static int other_name(int n) __attribute__((alias("negated")));
__attribute__((weak)) int replaceable(int n) { return n + 100; }
__attribute__((noinline)) static signed char narrow(unsigned char a, short b,
                                                    _Bool c) {
  return (signed char)(a + b + c);
}

static double old_style(c, f)
char c;
float f;
{
  return c + (double)f;
}

static void calls(struct records *out, int one) {
  int (*const table[])(int) = {fibonacci, negated, other_name, replaceable};
  for (int i = 0; i < 4 * one; i++)
    RECORD(table[i](10));
  RECORD(table[one] == table[2]);
  RECORD(narrow(200 * one, -3, one));
  RECORD_REAL(old_style('a' * one, 0.5));
}

struct pair {
  char key;
  double weight;
};

static double total(const char *kinds, va_list list) {
  double sum = 0;
  for (; *kinds; kinds++) {
    sum *= 2;
    if (*kinds == 'i')
      sum += va_arg(list, int);
    else if (*kinds == 'd')
      sum += va_arg(list, double);
    else if (*kinds == 'w')
      sum += (long)(va_arg(list, __int128) >> 64);
    else if (*kinds == 's')
      sum += *va_arg(list, const char *);
    else
      sum += va_arg(list, struct pair).weight;
  }
  return sum;
}

static double twice_over(const char *kinds, ...) {
  va_list list, copy;
  va_start(list, kinds);
  va_copy(copy, list);
  double sum = total(kinds, list) + total(kinds, copy);
  va_end(copy);
  va_end(list);
  return sum;
}

static void variadic(struct records *out, int one) {
  struct pair pair = {'k', 0.25 * one};
  RECORD_REAL(twice_over(""));
  RECORD_REAL(twice_over("idiwspi", (char)one, 1.5F, -3, (__int128)5 << 64, "A",
                         pair, (short)9));
}

int main(void) {
  CHECK_SAME(branches);
  CHECK_SAME(calls);
  CHECK_SAME(variadic);
}
