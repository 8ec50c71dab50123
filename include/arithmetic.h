/* Unsigned arithmetic for the device runtime and the code that runs before a
   launch, neither of which has a library. */
#ifndef HEDDLE_ARITHMETIC_H
#define HEDDLE_ARITHMETIC_H

#include <stdbool.h>
#include <stdint.h>

static inline uint64_t smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }

static inline uint64_t divide_up(uint64_t a, uint64_t b) {
  return a / b + (a % b > 0);
}

static inline bool is_power_of_two(uint64_t n) { return n && !(n & (n - 1)); }

#endif
