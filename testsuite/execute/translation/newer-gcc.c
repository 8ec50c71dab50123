/* What each GCC after 12 adds. An older one skips those parts. */
// LEVELS: -O2
#include "check.h"

/* GCC 15 holds a long run of literal bytes in a node of its own. */
static const unsigned char bytes[] = {
    1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16,
    17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32,
    33, 34, 35, 36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47, 48,
    49, 50, 51, 52, 53, 54, 55, 56, 57, 58, 59, 60, 61, 62, 63, 64,
    65, 66, 67, 68, 69, 70, 71, 72, 73, 74, 75, 76, 77, 78, 79, 80};

#if __GNUC__ >= 13
/* Only the device calls these, and the host's libgomp may be older. */
__asm__(".weak omp_in_explicit_task, GOMP_taskwait_depend_nowait");

static void since_13(int n) {
  __attribute__((assume(n > 0)));
#pragma omp assume holds(n > 1)
  CHECK(!__builtin_issignaling(1.0 * n));
  int chain[20] = {0};
#pragma omp parallel for ordered(1)
  for (int i = 1; i < 20; i++) {
#pragma omp ordered doacross(sink : omp_cur_iteration - 1)
    chain[i] = chain[i - 1] + n;
#pragma omp ordered doacross(source:)
  }
  CHECK_EQ(chain[19], 19 * n);
  CHECK(!omp_in_explicit_task());
#pragma omp task depend(inout : omp_all_memory)
  CHECK(omp_in_explicit_task());
#pragma omp taskwait depend(in : n) nowait
}
#endif

#if __GNUC__ >= 14
static void since_14(int n) {
  _BitInt(200) wide = n;
  CHECK((wide << 150) / 6 == (_BitInt(200))1 << 149);
  CHECK_EQ(__builtin_clzg((unsigned char)n, 8), 6);
  int allocated[4];
#pragma omp allocate(allocated) allocator(omp_default_mem_alloc)
  allocated[n] = n;
  CHECK_EQ(allocated[3], 3);
}
#endif

#if __GNUC__ >= 15
static void since_15(int n) {
  int sum = 0;
#pragma omp parallel for reduction(+ : sum)
#pragma omp tile sizes(4, 4)
  for (int i = 0; i < 10; i++)
    for (int j = 0; j < 10; j++)
      sum += i * j;
#pragma omp parallel for reduction(+ : sum)
#pragma omp unroll partial(3)
  for (int i = 0; i < 10; i++)
    sum += i;
#pragma omp metadirective when(                                                \
        user = {condition(n > 2)} : parallel for reduction(+ : sum))           \
        otherwise(simd reduction(+ : sum))
  for (int i = 0; i < 10; i++)
    sum += i;
  CHECK_EQ(sum, 45 * 47);
}
#endif

int main(void) {
  int n = 3;
#pragma omp target map(to : n)
  {
    CHECK_ON_DEVICE();
    for (int i = n; i < 80; i++)
      CHECK_EQ(bytes[i], i + 1);
#if __GNUC__ >= 13
    since_13(n);
#endif
#if __GNUC__ >= 14
    since_14(n);
#endif
#if __GNUC__ >= 15
    since_15(n);
#endif
  }
}
