// FLAGS[-O2]: -ffast-math
/* Updates of one address by all the lanes of a warp, and by some. */
#include "parts/compare.h"

enum { TRIPS = 5003 };
static long tickets[TRIPS];
static double places[TRIPS];

#pragma omp declare target
static int takes_part(int i) { return i < 1000 || mix(i) % 3 == 0; }
static long amount(int i) { return (1L << 33) + mix(i) % 100; }
#pragma omp end declare target

static int by_ticket(const void *one, const void *other) {
  long a = tickets[*(const int *)one], b = tickets[*(const int *)other];
  return (a > b) - (a < b);
}

/* The old values must be those of some order of the updates. */
static void check_tickets(long sign, long total) {
  static int order[TRIPS];
  int count = 0;
  for (int i = 0; i < TRIPS; i++)
    if (takes_part(i)) {
      tickets[i] *= sign;
      order[count++] = i;
    }
  qsort(order, count, sizeof *order, by_ticket);
  long next = 0;
  for (int k = 0; k < count; k++) {
    CHECK_EQ(tickets[order[k]], next);
    next += amount(order[k]);
  }
  CHECK_EQ(total * sign, next);
}

static void take_tickets(void) {
  long up = 0, down = 0;
  double real = 0;
#pragma omp target teams distribute parallel for map(up, tickets)
  for (int i = 0; i < TRIPS; i++)
    if (takes_part(i))
#pragma omp atomic capture
    {
      tickets[i] = up;
      up += amount(i);
    }
  check_tickets(1, up);
#pragma omp target teams distribute parallel for map(down, tickets)
  for (int i = 0; i < TRIPS; i++)
    if (takes_part(i))
      tickets[i] = __atomic_fetch_sub(&down, amount(i), __ATOMIC_RELAXED);
  check_tickets(-1, down);
#pragma omp target teams distribute parallel for map(real, places)
  for (int i = 0; i < TRIPS; i++)
    if (takes_part(i))
#pragma omp atomic capture
    {
      places[i] = real;
      real += (double)amount(i);
    }
  for (int i = 0; i < TRIPS; i++)
    tickets[i] = (long)places[i];
  check_tickets(1, (long)real);
}

struct totals {
  long sum, least, count;
  unsigned long most, flipped;
  double highest;
  float lowest, small_sum;
};

#pragma omp declare target
static void update(struct totals *totals, int i) {
  long wide = (long)mix(i) * (int)mix(~i);
  double real = (int)mix(i);
  float narrow = (float)(mix(i) % 1000) - 500;
#pragma omp atomic
  totals->sum += wide >> 16;
#pragma omp atomic
  totals->count++;
#pragma omp atomic
  totals->flipped ^= (unsigned long)wide;
#pragma omp atomic
  totals->small_sum += narrow;
#pragma omp atomic compare
  totals->least = wide < totals->least ? wide : totals->least;
  unsigned long bits = (unsigned long)wide;
#pragma omp atomic compare
  totals->most = totals->most < bits ? bits : totals->most;
#pragma omp atomic compare
  totals->highest = totals->highest < real ? real : totals->highest;
#pragma omp atomic compare
  if (narrow < totals->lowest) {
    totals->lowest = narrow;
  }
}
#pragma omp end declare target

static void add_up(void) {
  struct totals got = {0}, want = {0};
#pragma omp target teams distribute parallel for map(got)
  for (int i = 0; i < TRIPS; i++)
    if (takes_part(i))
      update(&got, i);
  for (int i = 0; i < TRIPS; i++)
    if (takes_part(i))
      update(&want, i);
  CHECK_EQ(got.sum, want.sum);
  CHECK_EQ(got.count, want.count);
  CHECK_EQ(got.flipped, want.flipped);
  CHECK_EQ(got.least, want.least);
  CHECK_EQ(got.most, want.most);
  CHECK(got.small_sum == want.small_sum);
  CHECK(got.highest == want.highest);
  CHECK(got.lowest == want.lowest);
}

/* Enough updates for a copy in shared memory. */
static void tally(void) {
  long got[1] = {0}, want = 0;
#pragma omp target teams distribute parallel for map(got)
  for (int i = 0; i < 8 * TRIPS; i++)
    if (takes_part(i))
#pragma omp atomic
      got[0] += amount(i);
  for (int i = 0; i < 8 * TRIPS; i++)
    want += takes_part(i) ? amount(i) : 0;
  CHECK_EQ(got[0], want);
}

int main(void) {
  take_tickets();
  add_up();
  tally();
}
