/* Runs a function on the host, as GCC compiled it, and on the device, as Heddle
   did, and compares the numbers that it records. */
#ifndef HEDDLE_TEST_SAME_H
#define HEDDLE_TEST_SAME_H

#include "check.h"

enum { MOST_RECORDS = 4096 };

struct records {
  int count;
  int lines[MOST_RECORDS];
  unsigned long long bits[MOST_RECORDS];
};

#pragma omp declare target
static inline void record_bits(struct records *out, int line,
                               unsigned long long bits) {
  CHECK(out->count < MOST_RECORDS);
  out->lines[out->count] = line;
  out->bits[out->count++] = bits;
}

static inline void record_real(struct records *out, int line, double number) {
  unsigned long long bits = ~0ULL;
  if (!__builtin_isnan(number))
    __builtin_memcpy(&bits, &number, sizeof bits);
  record_bits(out, line, bits);
}
#pragma omp end declare target

#define RECORD(x) record_bits(out, __LINE__, (unsigned long long)(x))
#define RECORD_REAL(x) record_real(out, __LINE__, (double)(x))

static inline void compare_records(const struct records *host,
                                   const struct records *device) {
  CHECK(host->count > 0);
  for (int i = 0; i < host->count && i < device->count; i++)
    if (host->bits[i] != device->bits[i])
      CHECK_FAIL("record %d, from line %d, is %#llx, not %#llx", i,
                 host->lines[i], device->bits[i], host->bits[i]);
  CHECK_EQ(device->count, host->count);
}

/* FUNCTION takes the records and a 1 that neither compiler can see. */
#define CHECK_SAME(function)                                                   \
  do {                                                                         \
    static struct records host, device;                                        \
    static volatile int hidden_one = 1;                                        \
    int one = hidden_one;                                                      \
    function(&host, one);                                                      \
    _Pragma("omp target map(tofrom : device)") {                               \
      CHECK_ON_DEVICE();                                                       \
      function(&device, one);                                                  \
    }                                                                          \
    compare_records(&host, &device);                                           \
  } while (0)

#endif
