// Each operator, on each kind of scalar. The host's fallback shares the teams
// construct with the device, so it is checked too.
#include "check.h"

#include <complex.h>
#include <stdbool.h>
#include <stdint.h>

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define TEST(type, operation, start, update)                                   \
  do {                                                                         \
    type x = start;                                                            \
    for (int i = 0; i < 300; i++)                                              \
      update;                                                                  \
    type want = x;                                                             \
    x = start;                                                                 \
    PRAGMA(omp target teams distribute parallel for simd if (target : offload) \
           num_teams(3) reduction(operation : x))                              \
    for (int i = 0; i < 300; i++)                                              \
      update;                                                                  \
    CHECK(x == want);                                                          \
  } while (0)

static void test(bool offload) {
  TEST(int, +, 5, x += i);
  TEST(int, -, 5, x -= i);
  TEST(uint8_t, +, 5, x += i);
  TEST(uint64_t, *, 3, x *= 2 * i + 1);
  TEST(short, min, 0, x = 100 - i < x ? 100 - i : x);
  TEST(unsigned, max, 1, x = ~0U - i > x ? ~0U - i : x);
  TEST(int64_t, &, -1, x &= ~(1LL << i % 40));
  TEST(int, |, 1 << 30, x |= 1 << i % 20);
  TEST(int, ^, 9, x ^= i *i);
  TEST(int, &&, 7, x = x && i != 299);
  TEST(bool, ||, false, x = x || i == 150);
  if (offload) /* GCC 12 adds them modulo 2 on the host */
    TEST(bool, +, false, x += i < 200);
  TEST(float, +, 0.5F, x += i);
  TEST(float, &&, 2, x = x && i < 300);
  TEST(double, max, -1e300, x = -1.0 - i > x ? -1.0 - i : x);
  TEST(double complex, +, I, x += i - 2 * i * I);
  TEST(float complex, *, 2, x *= i < 7 ? I : 1);
  TEST(__int128, +, 1, x += (__int128)i << 70);
}

int main(void) {
  test(true);
  test(false);
}
