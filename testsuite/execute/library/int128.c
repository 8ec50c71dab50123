// Conversions between 128-bit integers and reals round as the host's do.
#include <string.h>

#include "check.h"

typedef unsigned __int128 wide;
enum { CASES = 127 * 4 };

struct results {
  wide integers[4];
  double reals[4];
};

#pragma omp declare target
/* One bit, with others that make a tie in float or double, or just break it. */
static struct results convert(int n) {
  wide top = (wide)1 << n / 4;
  wide value = top | top >> (n % 2 ? 24 : 53) | (n & 2) >> 1;
  __int128 negative = -(__int128)value;
  return (struct results){
      {(wide)(1.5 * top), (wide)(1.25f * top), (__int128)(-1.75 * top),
       (__int128)(-1.5f * top)},
      {(double)value, (float)value, (double)negative, (float)negative}};
}
#pragma omp end declare target

int main(void) {
  static struct results device[CASES];
#pragma omp target teams distribute parallel for map(from : device)
  for (int n = 0; n < CASES; n++) {
    CHECK_ON_DEVICE();
    device[n] = convert(n);
  }
  for (int n = 0; n < CASES; n++) {
    struct results host = convert(n);
    CHECK(memcmp(&device[n], &host, sizeof host) == 0);
  }
}
