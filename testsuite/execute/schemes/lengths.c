// Inner loops of every length, alike and skewed.
#include "nests.h"

NEST(uniform) {
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++) {
    long scale = in[i] + 3;
#pragma omp parallel for
    for (int j = 0; j < length; j++)
      out[i * length + j] += scale * in[j];
  }
  return 0;
}

NEST(skewed) {
#pragma omp target teams distribute
  for (int i = rows - 1; i >= 0; i--) {
#pragma omp parallel for
    for (int j = start[i + 1]; j > start[i]; j--)
      out[j - 1] += in[j] + i;
    if (start[i + 1] > start[i])
      ROW(i) = out[start[i]] + out[start[i + 1] - 1];
  }
  return 0;
}

NEST(collapsed) {
#pragma omp target teams distribute collapse(2)
  for (int i = 0; i < rows; i++)
    for (int half = 0; half < 2; half++)
#pragma omp parallel for collapse(2)
      for (int j = 0; j < length / 6; j++)
        for (int k = 0; k < 3; k++)
          out[i * length + j * 6 + half * 3 + k] += in[j] * (k + 1) + i;
  return 0;
}

int main(void) {
  COMPARE(uniform);
  COMPARE(skewed);
  COMPARE(collapsed);
}
