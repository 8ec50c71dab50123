/* Structures, unions, bit-fields, packed data and arrays of variable size. */
#include "parts/same.h"

#include <alloca.h>
#include <string.h>

struct flags {
  unsigned a : 3;
  int b : 7;
  _Bool c : 1;
  long d : 45;
  unsigned : 0;
  int e : 1;
  char after;
};

struct __attribute__((packed)) tight {
  char tag;
  double real;
  short small;
  unsigned long bits : 61;
  int rest : 20;
  long list[2];
};

static void fields(struct records *out, int one) {
  struct flags f = {5, -33, 1, -12345678901L, -1, 'x'};
  for (int i = 0; i < 20; i++) {
    f.a += one;
    f.b = -f.b + i;
    f.c = !f.c;
    f.d += f.b;
    RECORD(f.a);
    RECORD(f.b);
    RECORD(f.c);
    RECORD(f.d);
    RECORD(f.e);
    RECORD(f.after);
    RECORD(f.a == 2 && f.c);
  }
  struct tight row[3] = {0};
  for (int i = 0; i < 3 * one; i++) {
    struct tight *item = &row[i];
    item->real = i + 0.5;
    item->small = (short)-i;
    item->bits = ~0UL >> (3 + i);
    item->rest = -77 * i;
    item->list[one] = -i;
  }
  for (unsigned i = 0; i < sizeof row; i++)
    RECORD(((unsigned char *)row)[i]);
}

union pun {
  float real;
  unsigned bits;
  unsigned char bytes[4];
};
typedef unsigned __attribute__((may_alias)) any_word;

__attribute__((noinline)) static float overwritten(float *real,
                                                   any_word *word) {
  *real = 1;
  *word = 0x40000000;
  return *real;
}

static void punning(struct records *out, int one) {
  union pun u = {.real = 1.5F * (float)one};
  RECORD(u.bits);
  RECORD(u.bytes[3]);
  float real;
  RECORD_REAL(overwritten(&real, (any_word *)&real));
  char text[24] = "misaligned reads";
  long word;
  memcpy(&word, text + one, sizeof word);
  RECORD(word);
  RECORD(text[23]);
  memmove(text + one, text, 9);
  memset(text + 3, '-', 2 * (size_t)one);
  memcpy(&word, text, sizeof word);
  RECORD(word);
}

struct triple {
  long x, y, z;
};

__attribute__((noinline)) static struct triple
rotated(struct triple by_value, const struct triple *same) {
  struct triple result;
  by_value.x++;
  result.x = same->y;
  result.y = same->z;
  result.z = same->x + by_value.x;
  return result;
}

static void by_value(struct records *out, int one) {
  struct triple t = {one, 20, 300};
  for (int i = 0; i < 4; i++) {
    t = rotated(t, &t);
    RECORD(t.x);
    RECORD(t.y);
    RECORD(t.z);
  }
  RECORD(rotated((struct triple){0}, &(struct triple){7, 8, one}).y);
}

static long trace(int n, long matrix[n][n]) {
  long sum = 0;
  for (int i = 0; i < n; i++)
    sum += matrix[i][i];
  return sum;
}

static void variable_sizes(struct records *out, int one) {
  /* The stack would overflow if the arrays were not freed. */
  for (int round = 0; round < 2000; round++) {
    int n = one + round % 6;
    long matrix[n][n];
    for (int i = 0; i < n * n; i++)
      matrix[i / n][i % n] = i + round;
    if (round % 100 == 0)
      RECORD(trace(n, matrix) + sizeof matrix);
  }
#ifndef __clang__ /* the linter lacks this extension */
  struct {
    char name[3 * one];
    double weight;
  } first, second;
  first.name[2] = 'q';
  first.weight = 2.5;
  second = first;
  RECORD(second.name[2]);
  RECORD_REAL(second.weight);
#endif
  char *block = alloca(5 * (size_t)one);
  RECORD((unsigned long)block % 16);
  _Alignas(64) volatile char aligned = 0;
  RECORD((unsigned long)&aligned % 64);
}

int main(void) {
  CHECK_SAME(fields);
  CHECK_SAME(punning);
  CHECK_SAME(by_value);
  CHECK_SAME(variable_sizes);
}
