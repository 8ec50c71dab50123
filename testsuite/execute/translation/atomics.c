/* The __atomic and __sync builtins: their results, and that no update is lost.
 */
#include "parts/same.h"

#define EACH_BUILTIN(type)                                                     \
  do {                                                                         \
    static type cell;                                                          \
    type expected = 3;                                                         \
    cell = (type)(100 * one);                                                  \
    RECORD(__atomic_fetch_add(&cell, 5, __ATOMIC_RELAXED));                    \
    RECORD(__atomic_sub_fetch(&cell, 9, __ATOMIC_SEQ_CST));                    \
    RECORD(__atomic_or_fetch(&cell, 3, __ATOMIC_ACQUIRE));                     \
    RECORD(__atomic_fetch_and(&cell, 0x7e, __ATOMIC_RELEASE));                 \
    RECORD(__atomic_nand_fetch(&cell, 0x33, __ATOMIC_ACQ_REL));                \
    RECORD(__atomic_xor_fetch(&cell, 1, order));                               \
    RECORD(__atomic_exchange_n(&cell, 4, order));                              \
    RECORD(__atomic_compare_exchange_n(&cell, &expected, 8, 0, order,          \
                                       __ATOMIC_RELAXED));                     \
    RECORD(expected);                                                          \
    RECORD(__atomic_compare_exchange_n(&cell, &expected, 8, 0,                 \
                                       __ATOMIC_SEQ_CST, __ATOMIC_ACQUIRE));   \
    RECORD(__sync_val_compare_and_swap(&cell, 8, 9));                          \
    RECORD(__sync_bool_compare_and_swap(&cell, 8, 10));                        \
    RECORD(__sync_add_and_fetch(&cell, 2));                                    \
    RECORD(__sync_lock_test_and_set(&cell, 1));                                \
    __sync_lock_release(&cell);                                                \
    RECORD(__atomic_load_n(&cell, order));                                     \
    __atomic_store_n(&cell, -1, __ATOMIC_RELEASE);                             \
    RECORD(cell);                                                              \
  } while (0)

static void results(struct records *out, int one) {
  int order = one ? __ATOMIC_SEQ_CST : __ATOMIC_RELAXED;
  EACH_BUILTIN(signed char);
  EACH_BUILTIN(unsigned short);
  EACH_BUILTIN(int);
  EACH_BUILTIN(long);
  _Bool flag = 0;
  RECORD(__atomic_test_and_set(&flag, order));
  RECORD(__atomic_test_and_set(&flag, order));
  __atomic_clear(&flag, order);
  __atomic_thread_fence(order);
  __atomic_signal_fence(order);
  __sync_synchronize();
  RECORD(flag);
}

int main(void) {
  CHECK_SAME(results);

  enum { N = 1000 };
  long count = 0;
  short small = 0;
  double sum = 0;
  float product = 1;
#pragma omp target teams distribute parallel for map(tofrom : count, small,    \
                                                         sum, product)
  for (int i = 0; i < N; i++) {
    __atomic_fetch_add(&count, i, __ATOMIC_RELAXED);
#pragma omp atomic seq_cst
    small += 2;
#pragma omp atomic
    sum += 0.5;
#pragma omp atomic
    product *= i % 100 ? 1 : 2;
  }
  CHECK_EQ(count, N * (N - 1) / 2);
  CHECK_EQ(small, 2 * N);
  CHECK(sum == 0.5 * N);
  CHECK(product == 1024);
}
