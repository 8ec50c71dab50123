/* Loops in which a thread reads a table often enough for it to be staged. */
#include "check.h"

#define SUM(count, term)                                                       \
  for (int i = 0; i < (count); i++) {                                          \
    long sum = 0;                                                              \
    for (int j = i; j < i + 9; j++)                                            \
      sum += (term);                                                           \
    out[i] = sum;                                                              \
  }

#define CHECK_SUM(count, term)                                                 \
  for (int i = 0; i < (count); i++) {                                          \
    long sum = 0;                                                              \
    for (int j = i; j < i + 9; j++)                                            \
      sum += (term);                                                           \
    CHECK_EQ(out[i], sum);                                                     \
  }
