/* simd loops, whose iterations go to the lanes of a warp. */
#include "nests.h"

NEST(clauses_in_teams) {
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++) {
    long sum = i, last = 0;
    int at = start[i], j;
#pragma omp simd reduction(+ : sum) linear(at : 1) lastprivate(last)
    for (j = 0; j < start[i + 1] - start[i]; j++) {
      last = out[at] += in[at] + j;
      sum += last;
      at++;
    }
    ROW(i) += start[i + 1] > start[i] ? sum + 3 * last + 5 * at + 7 * j : sum;
  }
  return 0;
}

NEST(clauses_in_threads) {
  long total = 0;
#pragma omp target teams distribute parallel for reduction(+ : total)
  for (int i = 0; i < rows; i++) {
    long least = 5000, last = 0;
    ROW(i)++;
#pragma omp simd reduction(min : least) lastprivate(last)
    for (int j = 0; j < length; j++) {
      last = in[i * length + j];
      least = last < least ? last : least;
    }
    total += ROW(i) += length ? least + 3 * last : 0;
  }
  return total;
}

NEST(dependences) {
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++) {
    long *row = out + i * length;
    int half = length / 2;
#pragma omp simd safelen(5)
    for (int j = 5; j < length; j++)
      row[j] = row[j - 5] / 2 + in[j];
#pragma omp simd
    for (int j = 1; j < half; j++) {
      row[j] = in[j] + row[j + 1];
      row[half + j] += row[j - 1];
    }
  }
  return 0;
}

NEST(three_levels) {
#pragma omp target teams distribute
  for (int i = 0; i < rows; i++) {
    long total = 0;
#pragma omp parallel for reduction(+ : total)
    for (int j = 0; j < length % 40; j++) {
      long sum = 0;
#pragma omp simd reduction(+ : sum)
      for (int k = 0; k < (i + j * 9) % 70; k++)
        sum += in[j + k];
      total += out[i * length + j] += sum;
    }
    ROW(i) = total;
  }
  return 0;
}

int main(void) {
  COMPARE(clauses_in_teams);
  COMPARE(clauses_in_threads);
  COMPARE(dependences);
  COMPARE_AT(three_levels, 9, 39);
  COMPARE_AT(three_levels, 70, 2);
}
