// snprintf gives glibc's text and count for each conversion, flag and
// precision.
// FLAGS: -Wno-format
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include "check.h"

enum { ROOM = 1 << 17, CASES = 64 };

struct log {
  int used;
  char text[ROOM];
};

#pragma omp declare target
static void add(struct log *log, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  log->used +=
      vsnprintf(log->text + log->used, ROOM - log->used, format, arguments);
  va_end(arguments);
  CHECK(log->used < ROOM);
}

/* The bits of CHOICE pick the flags. */
static void make_format(char *format, int choice, const char *conversion) {
  *format++ = '%';
  for (int i = 0; i < 5; i++)
    if (choice >> i & 1)
      *format++ = "-+ #0"[i];
  sprintf(format, "*.*%s|", conversion);
}

static void add_numbers(struct log *log, int choice) {
  const double reals[] = {
      0,          -0.0, 0.5,      1.5,     2.5,     -0.1,   0.99999995, 1e-5,
      123456.789, 1e23, 0x1.ffp0, DBL_MAX, DBL_MIN, 5e-324, INFINITY,   -NAN};
  const long integers[] = {0, 1, -1, 200, 40000, INT_MIN, LONG_MAX, LONG_MIN};
  const char *const real_forms[] = {"f", "e", "g", "a", "E", "G", "lf"};
  const char *const int_forms[] = {"d", "u", "x", "o", "hhd", "hu", "X"};
  const char *const long_forms[] = {"ld", "zu", "llx", "jo", "ti", "lu", "lX"};
  const int precisions[] = {-1, 0, 1, 3, 17, 40};
  int width = choice < CASES / 2 ? 0 : 14;
  char format[16];
  for (int form = 0; form < 7; form++)
    for (int p = 0; p < 6; p++) {
      make_format(format, choice, real_forms[form]);
      for (int i = 0; i < 16; i++)
        add(log, format, width, precisions[p], reals[i]);
      for (int i = 0; i < 8; i++) {
        make_format(format, choice, int_forms[form]);
        add(log, format, width, precisions[p], (int)integers[i]);
        make_format(format, choice, long_forms[form]);
        add(log, format, -width, precisions[p], integers[i]);
      }
    }
}

static void add_others(struct log *log) {
  char small[4];
  int count;
  add(log, "%c%5c%-3c|%s|%8s|%-8.2s|%.*s|%%|%ls|%lc", 'a', 'b', 'c', "word",
      "word", "word", 3, "word", L"wide", L'w');
  add(log, "%p|%12p|%s|%.1100f|%n", NULL, (void *)0xbeef, (char *)NULL, 5e-324,
      &count);
  add(log, "%d|%d|", count, snprintf(small, sizeof small, "%d", 123456));
  add(log, "%s|%d", small, snprintf(NULL, 0, "%9.3f", 1.0));
}

static void fill(struct log *log, int choice) {
  log->used = 0;
  add_numbers(log, choice);
  add_others(log);
}
#pragma omp end declare target

int main(void) {
  static struct log device[CASES], host;
#pragma omp target teams distribute parallel for map(from : device)
  for (int i = 0; i < CASES; i++) {
    CHECK_ON_DEVICE();
    fill(&device[i], i);
  }
  for (int i = 0; i < CASES; i++) {
    fill(&host, i);
    for (int k = 0; k <= host.used; k++)
      if (device[i].text[k] != host.text[k])
        CHECK_FAIL("case %d has '%.60s', not '%.60s'", i,
                   device[i].text + k - k % 30, host.text + k - k % 30);
    CHECK_EQ(device[i].used, host.used);
  }
}
