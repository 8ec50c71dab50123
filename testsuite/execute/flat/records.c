/* Lanes write each other's records, through shared memory. Every field must
   arrive, whichever lanes take part and wherever the records lie. */
// ENV: HEDDLE_EMULATOR_SEED=3
#include "check.h"

#include <string.h>

enum { N = 1003, NODES = 97, LONG = 75 };

struct mixed {
  double x, y;
  int id;
  float weight;
  double z;
};

static struct mixed mixed[N];
static double rows[N][LONG], sums[NODES][5], seen[N];
static float counts[NODES][3];

static int is_chosen(int i, int percent) { return i * 37 % 100 < percent; }

static void scatter(int percent) {
  memset(mixed, 0, sizeof mixed);
#pragma omp target teams distribute parallel for map(mixed)
  for (int i = 0; i < N; i++)
    if (is_chosen(i, percent))
      mixed[i * 7 % N] = (struct mixed){i, -i, i + 1, (float)i / 2, i * 3};
  for (int i = 0; i < N; i++) {
    const struct mixed *got = &mixed[i * 7 % N];
    int k = is_chosen(i, percent) ? i : 0;
    CHECK(got->x == k && got->y == -k && got->weight == (float)k / 2 &&
          got->z == k * 3);
    CHECK_EQ(got->id, is_chosen(i, percent) ? i + 1 : 0);
  }
}

#define FIVE(k)                                                                \
  row[k] = i + (k), row[(k) + 1] = i + (k) + 1, row[(k) + 2] = i + (k) + 2,    \
  row[(k) + 3] = i + (k) + 3, row[(k) + 4] = i + (k) + 4
#define TWENTY_FIVE(k)                                                         \
  FIVE(k), FIVE((k) + 5), FIVE((k) + 10), FIVE((k) + 15), FIVE((k) + 20)

/* They take several rounds, and each thread then reads its own. */
static void long_records(int column) {
#pragma omp target teams distribute parallel for map(from : rows, seen)
  for (int i = 0; i < N; i++) {
    double *row = rows[i];
    TWENTY_FIVE(0), TWENTY_FIVE(25), TWENTY_FIVE(50);
    seen[i] = row[(i + column) % LONG];
  }
  for (int i = 0; i < N; i++) {
    CHECK(seen[i] == i + (i + column) % LONG);
    for (int k = 0; k < LONG; k++)
      CHECK(rows[i][k] == i + k);
  }
}

/* Both sides of the branch want the warp's buffer. */
static void two_ways(void) {
#pragma omp target teams distribute parallel for map(rows, mixed)
  for (int i = 0; i < N; i++) {
    double *row = rows[i];
    if (is_chosen(i, i / 10))
      FIVE(3), row[8] = -1;
    else
      mixed[i] = (struct mixed){1, 2, i, 4, 5};
  }
  for (int i = 0; i < N; i++)
    CHECK(is_chosen(i, i / 10) ? rows[i][8] == -1 && rows[i][7] == i + 7
                               : mixed[i].id == i && mixed[i].z == 5);
}

/* The second store may hit the first record, and must come later. */
static void overlapping(double *first, double *second) {
#pragma omp target teams distribute parallel for
  for (int i = 0; i < N; i++) {
    first[i * LONG] = 1;
    first[i * LONG + 1] = 2;
    second[i * LONG + 1] = 9;
    first[i * LONG + 2] = 3;
    first[i * LONG + 3] = 4;
  }
}

static void updates(void) {
#pragma omp target teams distribute parallel for map(sums, counts)
  for (int i = 0; i < N; i++) {
    int from = i % NODES, to = i * i % NODES;
    for (int k = 0; k < 5; k++) {
#pragma omp atomic
      sums[from][k] += i * k;
#pragma omp atomic
      sums[to][k] -= i + k;
    }
    for (int k = 0; k < 3; k++) {
#pragma omp atomic
      counts[to][k] += (float)k;
    }
  }
  for (int i = 0; i < N; i++)
    for (int k = 0; k < 5; k++) {
      sums[i % NODES][k] -= i * k;
      sums[i * i % NODES][k] += i + k;
      if (k < 3)
        counts[i * i % NODES][k] -= (float)k;
    }
  for (int i = 0; i < NODES * 5; i++)
    CHECK(sums[i / 5][i % 5] == 0 && counts[i / 5][i % 3] == 0);
}

int main(void) {
  for (int percent = 10; percent <= 100; percent += 30)
    scatter(percent);
  long_records(5);
  two_ways();
#pragma omp target data map(rows)
  overlapping(*rows, *rows);
  for (int i = 0; i < N; i++)
    CHECK(rows[i][0] == 1 && rows[i][1] == 9 && rows[i][3] == 4);
  updates();
}
