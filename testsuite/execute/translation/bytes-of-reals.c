/* A real that has just been computed keeps its bits when it is stored in
   pieces, or only in part. */
#include "check.h"

#include <stdint.h>
#include <string.h>

typedef float floats __attribute__((vector_size(16)));
typedef double doubles __attribute__((vector_size(16)));

struct __attribute__((packed)) stored {
  char skew;
  float single;
  double wide;
  floats singles;
  doubles wides;
  uint8_t low_byte;
  uint16_t low_half;
  uint32_t low_word;
};

#pragma omp declare target
static void store(struct stored *out, float x, double y) {
  out->single = x * 3;
  out->wide = y * 3;
  out->singles = (floats){x, -x, x, 1} + (floats){1, 2, 0.1F, x};
  out->wides = (doubles){y, -y} + (doubles){1, 0.1};
  float sum = x + 7;
  double total = y + 7;
  uint32_t bits;
  uint64_t wide_bits;
  memcpy(&bits, &sum, sizeof bits);
  memcpy(&wide_bits, &total, sizeof wide_bits);
  out->low_byte = (uint8_t)bits;
  out->low_half = (uint16_t)bits;
  out->low_word = (uint32_t)wide_bits;
}
#pragma omp end declare target

int main(int count, char **arguments) {
  (void)arguments;
  static struct stored on_host, on_device;
  float x = 12.3F * (float)count;
  double y = 45.6 * count;
  store(&on_host, x, y);
#pragma omp target map(on_device)
  store(&on_device, x, y);
  for (size_t i = 0; i < sizeof on_host; i++)
    CHECK_EQ(((const uint8_t *)&on_device)[i], ((const uint8_t *)&on_host)[i]);
}
