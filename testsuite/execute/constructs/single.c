/* single, copyprivate, masked, sections and scope. */
#include "check.h"

static void singles(int threads) {
  int ran = 0;
#pragma omp target parallel num_threads(threads) map(ran)
  for (int round = 0; round < 5; round++) {
    CHECK_ON_DEVICE();
    int scalar = -1;
    double array[20];
#pragma omp single nowait
#pragma omp atomic
    ran++;
#pragma omp masked filter(threads - 1)
#pragma omp atomic
    ran += 100;
#pragma omp single copyprivate(scalar, array)
    {
      scalar = round;
      for (int i = 0; i < 20; i++)
        array[i] = round + i;
    }
    CHECK_EQ(scalar, round);
    CHECK_EQ(array[19], round + 19);
  }
  CHECK_EQ(ran, 505);
}

static void sections(int threads) {
  int ran[5] = {0}, last = 0, latest = 0, sum = 0;
#pragma omp target parallel num_threads(threads) map(last, latest, sum)
  {
#pragma omp sections nowait lastprivate(last) reduction(+ : sum)
    {
      ran[0]++, last = 1, sum += 1;
#pragma omp section
      ran[1]++, last = 2, sum += 2;
#pragma omp section
      ran[2]++, last = 3, sum += 4;
    }
#pragma omp sections lastprivate(conditional : latest)
    {
      ran[3]++, latest = 8;
#pragma omp section
      if (ran[4]++)
        latest = 9;
    }
#pragma omp scope reduction(+ : sum)
    sum += 10;
  }
  for (int i = 0; i < 5; i++)
    CHECK_EQ(ran[i], 1);
  CHECK_EQ(last, 3);
  CHECK_EQ(latest, 8);
  CHECK_EQ(sum, 7 + 10 * threads);
}

static void combined_sections(void) {
  int first = 0, second = 0;
#pragma omp target map(first, second)
#pragma omp parallel sections
  {
    first++;
#pragma omp section
    second++;
  }
  CHECK(first == 1 && second == 1);
}

int main(void) {
  static const int counts[] = {1, 2, 32, 45};
  for (int i = 0; i < 4; i++) {
    singles(counts[i]);
    sections(counts[i]);
  }
  combined_sections();
}
