// Regions with fewer threads than their team has.
#include "check.h"

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define ROTATE(wanted)                                                         \
  PRAGMA(omp parallel num_threads(wanted) reduction(+ : total)) {              \
    int me = omp_get_thread_num(), count = omp_get_num_threads();              \
    CHECK_EQ(count, wanted);                                                   \
    ring[me] = me + team;                                                      \
    PRAGMA(omp barrier)                                                        \
    total += ring[(me + 1) % count] - team + 1;                                \
  }

static int triangle(int n) { return n * (n + 1) / 2; }

int main(void) {
  int wide[7], narrow[70];
#pragma omp target teams distribute thread_limit(128) map(from : wide)
  for (int team = 0; team < 7; team++) {
    int ring[128], total = 0;
    ROTATE(128)
    ROTATE(1 + team * 19)
    ROTATE(64)
    wide[team] = total;
  }
  for (int team = 0; team < 7; team++)
    CHECK_EQ(wide[team],
             triangle(128) + triangle(1 + team * 19) + triangle(64));
#pragma omp target teams distribute thread_limit(8) map(from : narrow)
  for (int team = 0; team < 70; team++) {
    int ring[8], total = 0;
    ROTATE(1 + team % 8)
    ROTATE(3)
    narrow[team] = total;
  }
  for (int team = 0; team < 70; team++)
    CHECK_EQ(narrow[team], triangle(1 + team % 8) + triangle(3));
}
