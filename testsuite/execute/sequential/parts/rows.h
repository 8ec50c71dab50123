/* Plain loops that lanes can share. Sums of reals must have the host's bits. */
#include "nests.h"

#include <math.h>

/* Sums of these depend on their order. */
#define REAL(x) ((float)(x) * (float)((x) % 7 == 0 ? 1013.37 : 0.0137))

NEST(ordered_sums) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < rows; i++) {
    float sum = REAL(in[i]);
    double squares = 0;
    for (int j = 0; j < length; j++) {
      sum += REAL(in[i * length + j]);
      squares -= sqrt((double)(in[j] * in[j] + i));
    }
    ROW(i) = bits_of(sum) ^ bits_of(squares);
  }
  return 0;
}

NEST(ragged_in_place) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < rows; i++)
    for (int at = start[i]; at < start[i + 1]; at++)
      ROW(i) += in[at] * in[in[at] + 1000];
  return 0;
}

/* Neither can be regrouped: the first of equal minima counts. */
NEST(position_and_hash) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < rows; i++) {
    long least = 9999;
    int position = -1;
    unsigned char hash = 7;
    for (int j = length - 1; j >= 0; j -= 2) {
      long value = in[i * length + j] / 100;
      if (value < least) {
        least = value;
        position = j;
      }
      hash = (unsigned char)(hash * 31 + value);
    }
    ROW(i) = (least * 100000 + position) * 256 + hash;
  }
  return 0;
}

NEST(regrouped) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < rows; i++) {
    long most = -5000, difference = i, mask = -1;
    short odd = 3;
    unsigned product = 5;
    const long *row = &in[(long)i * length];
    for (const long *p = row; p != row + length; p++) {
      most = *p > most ? *p : most;
      difference -= *p;
      mask &= *p | 0x7ef;
      odd = (short)(odd + (*p & 1));
      product *= (unsigned)*p | 1;
    }
    long alternating = i; /* looks like a difference, but has an order */
    for (int j = 0; j < length; j++)
      alternating = row[j] - alternating;
    ROW(i) = most + 3 * difference + 5 * mask + 7L * odd + product +
             11 * alternating;
  }
  return 0;
}

/* The loads under the conditions may be out of bounds. */
NEST(conditions) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < rows; i++) {
    float sum = 0;
    for (int j = 0; j < length; j++) {
      long value = in[j];
      if (j == i || value < 0)
        continue;
      if (value % 3 == 0)
        sum += REAL(in[value]);
      else
        sum *= 1 + (float)in[value + i] / 4096;
    }
    long count = 0;
    for (int j = 0; j < length; j++)
      if (in[j] > 0)
        count += in[in[j]];
    ROW(i) = bits_of(sum) + count;
  }
  return 0;
}

/* Each loop needs the last one's result, or what other lanes stored in it. */
NEST(passes) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < rows; i++) {
    long *row = &out[(long)i * length];
    float most = -INFINITY, sum = 0;
    for (int j = 0; j < length; j++)
      most = fmaxf(most, REAL(in[i * length + j]));
    for (int j = 0; j < length; j++)
      row[j] += (long)(REAL(in[i * length + j]) - most);
    for (int j = length; j-- > 0;)
      sum += REAL(row[j]);
    for (int j = 0; j < length / 2; j++) {
      long *pair = &row[2L * j];
      long first = pair[0];
      pair[0] = pair[1] + (long)sum;
      pair[1] = first;
    }
    ROW(i) += length ? row[length - 1] : 0;
  }
  return 0;
}

/* Lanes share the middle loop of one nest, and the inner loop of the other. */
NEST(deep) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < rows; i++) {
    for (int j = 0; j < length; j++) {
      float sum = 0;
      for (int k = 0; k < rows % 5; k++)
        sum += REAL(in[i + k] * in[k * length + j]);
      out[i * length + j] = bits_of(sum) >> 20;
    }
    for (int k = 0; k < rows % 4; k++)
      for (int j = 0; j < length; j++)
        out[i * length + j] += in[k * length + j];
  }
  return 0;
}

/* What lies outside the loop must happen once. */
NEST(effects_around) {
  long total = 0;
#pragma omp target teams distribute parallel for collapse(2) num_teams(3)      \
    reduction(+ : total)
  for (int i = 0; i < rows; i++)
    for (int half = 0; half < 2; half++) {
      long weights[4] = {1, i, half, 5}, sum = 0;
      for (int j = half; j < length; j += 2)
        sum += in[i * length + j] * weights[j % 4];
#pragma omp atomic
      ROW(i) += sum;
      total += sum + 1;
    }
  return total;
}

static nest_function *const nests[] = {
    ordered_sums, ragged_in_place, position_and_hash,
    regrouped,    conditions,      passes,
    deep,         effects_around};

static inline void compare_all(int rows, int length) {
  for (size_t i = 0; i < sizeof nests / sizeof *nests; i++) {
    char name[32];
    snprintf(name, sizeof name, "nest %zu", i);
    compare_runs(name, nests[i], omp_get_initial_device(), nests[i],
                 (struct shape){rows, length});
  }
}

/* Around the lanes, and around a whole step of theirs. */
static inline void compare_around(int lanes, int step) {
  const int lengths[] = {0,        1,    lanes - 1, lanes,       lanes + 1,
                         step - 1, step, step + 1,  3 * step + 2};
  for (int i = 0; i < (int)(sizeof lengths / sizeof *lengths); i++)
    compare_all(3 + 4 * i + i % 3, lengths[i]);
  compare_all(0, step);
  compare_all(1, step);
}
