// A region written like CUDA loads a weight once, if no store can change it.
// FLAGS: -fopt-info-omp
// PTX: .entry {{.*}}_0_1(
// PTX: ld.global.nc
// PTX-NOT: ld.global
#include <omp.h>

void scale(const float *weight, float *out) {
  // REMARK+1: width 64\), if its arrays do not overlap
#pragma omp target teams num_teams(9) thread_limit(64)
#pragma omp parallel
  {
    int me = omp_get_team_num() * 64 + omp_get_thread_num();
    for (int i = 0; i < 4; i++)
      out[4 * me + i] = *weight * (float)i;
  }
}

int main(void) { return 0; }
