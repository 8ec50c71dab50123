/* Sums of reals have the same bits in every run, whatever order the threads
   take. Each run is a process with another seed for the emulator. */
// LEVELS: -O2
// SCHEMES: serial if-master busy-wait split dynamic
// FLAGS[busy-wait]: -DFLAT_TOO
#include "check.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RUNS = 3, ROWS = 37, LONG = 3001, FEW = 3, MANY = 40 };

struct results {
  double flat, in_one_team, across_teams, spread, user_defined;
  double few[FEW], many[MANY], rows[ROWS], simd_rows[ROWS];
};

struct pair {
  double sum, unused;
};

#pragma omp declare reduction(add : struct pair : omp_out.sum += omp_in.sum)

/* Of so many magnitudes that any other grouping rounds differently. */
static double terms[LONG];
static int lengths[ROWS];

#ifdef FLAT_TOO /* which no scheme changes */
static void reduce_flat(struct results *results) {
  double flat = 0, alone = 0, few[FEW] = {0}, many[MANY] = {0};
  struct pair pair = {0};
#pragma omp target teams distribute parallel for reduction(+ : flat, few)      \
    reduction(add : pair)
  for (int i = 0; i < LONG; i++) {
    flat += terms[i];
    few[i % FEW] += terms[i];
    pair.sum += terms[i];
  }
#pragma omp target teams distribute parallel for reduction(+ : many)
  for (int i = 0; i < LONG; i++)
    many[i % MANY] += terms[i];
#pragma omp target parallel for reduction(+ : alone) schedule(dynamic, 7)      \
    map(alone)
  for (int i = 0; i < LONG; i++)
    alone += terms[i];
  memcpy(results->few, few, sizeof few);
  memcpy(results->many, many, sizeof many);
  results->flat = flat;
  results->in_one_team = alone;
  results->user_defined = pair.sum;
}

static void reduce_on_lanes(struct results *results) {
  double spread = 0, *simd_rows = results->simd_rows;
#pragma omp target teams distribute parallel for map(simd_rows[ : ROWS])
  for (int row = 0; row < ROWS; row++) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < lengths[row]; i++)
      sum += terms[i];
    simd_rows[row] = sum;
  }
#pragma omp target teams distribute parallel for reduction(+ : spread)
  for (int row = 0; row < ROWS; row++)
    for (int i = 0; i < LONG / ROWS; i++)
      spread += terms[row * (LONG / ROWS) + i];
  results->spread = spread;
}
#endif

static void reduce_nest(struct results *results) {
  double total = 0;
  double *rows = results->rows;
#pragma omp target teams distribute reduction(+ : total) map(rows[ : ROWS])
  for (int row = 0; row < ROWS; row++) {
    double sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int i = 0; i < lengths[row]; i++)
      sum += terms[i];
    rows[row] = sum;
    total += sum;
  }
  results->across_teams = total;
}

static void run(int seed, struct results *shared) {
  char text[] = {(char)('0' + seed), 0};
  setenv("HEDDLE_EMULATOR_SEED", text, 1);
  struct results results = {0};
#ifdef FLAT_TOO
  reduce_flat(&results);
  reduce_on_lanes(&results);
#endif
  reduce_nest(&results);
  *shared = results;
  exit(0);
}

int main(void) {
  double sum = 0, backwards = 0;
  for (int i = 0; i < LONG; i++)
    sum += terms[i] = (i % 2 ? -1.0 : 1.0) / (1 + i % 97) * (1L << i * 7 % 23);
  for (int i = LONG; i--;)
    backwards += terms[i];
  CHECK(sum != backwards);
  for (int row = 0; row < ROWS; row++)
    lengths[row] = row % 12 ? 9 * row : LONG - row;

  struct results *all = mmap(NULL, RUNS * sizeof *all, PROT_READ | PROT_WRITE,
                             MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  for (int seed = 0; seed < RUNS; seed++)
    if (fork() == 0)
      run(seed, &all[seed]);
  for (int status = 0; wait(&status) > 0;)
    CHECK_EQ(status, 0);
  CHECK_NEAR(all->rows[0], sum, 1e-9);
  const uint64_t *words = (const uint64_t *)all;
  enum { WORDS = sizeof *all / sizeof *words };
  for (int i = WORDS; i < RUNS * WORDS; i++)
    CHECK_EQ(words[i], words[i % WORDS]);
}
