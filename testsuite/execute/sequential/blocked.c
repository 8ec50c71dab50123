/* Loops whose iterations depend on each other stay on one thread, even if lanes
   are asked for. */
// FLAGS: -fheddle-width=8
// TRACE-NOT: width=8
#include "nests.h"

#define EACH_ROW                                                               \
  _Pragma("omp target teams distribute parallel for") for (int i = 0;          \
                                                           i < rows; i++)

NEST(running_sum) {
  EACH_ROW {
    long sum = 0;
    for (int j = 0; j < length; j++)
      out[i * length + j] = sum += in[j];
  }
  return 0;
}

NEST(from_the_left) {
  EACH_ROW
  for (int j = 2; j < length; j++)
    out[i * length + j] += out[i * length + j - 2] % 5;
  return 0;
}

NEST(from_the_right) {
  EACH_ROW {
    long *row = &out[(long)i * length];
    for (long j = 0; j < length - 1; j++)
      row[j] = row[j + 1] + 1;
  }
  return 0;
}

NEST(scattered) {
  EACH_ROW
  for (int j = 0; j < length; j++)
    out[i * 4 + (in[j] & 3)] += j;
  return 0;
}

NEST(halved) {
  EACH_ROW
  for (int j = 0; j < length; j++)
    out[i * length + j / 2] += in[j];
  return 0;
}

/* The stride is 0. */
NEST(unknown_stride) {
  int stride = start[0];
  EACH_ROW
  for (int j = 0; j < length; j++)
    out[i + j * stride] += in[j];
  return 0;
}

NEST(wrapping_index) {
  EACH_ROW
  for (int j = 0; j < length; j++)
    out[i * 256 + (unsigned char)(j * 64)] += in[j];
  return 0;
}

NEST(early_exit) {
  EACH_ROW {
    long sum = 0;
    for (int j = 0; j < length; j++) {
      if (in[i + j] > 900)
        break;
      sum += in[j];
    }
    ROW(i) = sum;
  }
  return 0;
}

NEST(chase) {
  EACH_ROW {
    long at = i;
    for (int j = 0; j < length; j++)
      at = in[at + j] + 1000;
    ROW(i) = at;
  }
  return 0;
}

NEST(local_bins) {
  EACH_ROW {
    long bins[8] = {0};
    for (int j = 0; j < length; j++)
      bins[in[j] & 7] += j;
    ROW(i) = bins[i % 8];
  }
  return 0;
}

NEST(last_value) {
  EACH_ROW {
    long last = -1;
    for (int j = 0; j < length; j++)
      out[i * length + j] = last = in[i + j];
    ROW(i) = last;
  }
  return 0;
}

int main(void) {
  COMPARE_AT(running_sum, 9, 70);
  COMPARE_AT(from_the_left, 9, 70);
  COMPARE_AT(from_the_right, 9, 70);
  COMPARE_AT(scattered, 9, 70);
  COMPARE_AT(halved, 9, 70);
  COMPARE_AT(unknown_stride, 9, 70);
  COMPARE_AT(wrapping_index, 9, 70);
  COMPARE_AT(early_exit, 9, 70);
  COMPARE_AT(chase, 9, 70);
  COMPARE_AT(local_bins, 9, 70);
  COMPARE_AT(last_value, 9, 70);
}
