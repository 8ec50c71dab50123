// A region written like CUDA has no loop over teams, and its barriers are the
// hardware's alone, though its sizes come with the launch.
// FLAGS: -shared -fPIC
// PTX-NOT: {{\.func|barrier\.red}}
// PTX: .entry
// PTX-NOT: {{bra|call|barrier\.red|nctaid}}
// PTX: barrier.sync
// PTX-NOT: {{bra|call|barrier\.red}}
// PTX: ret;
#include <omp.h>

void reverse(int teams, int threads, float *data) {
#pragma omp target teams num_teams(teams) thread_limit(threads)
  {
    float tile[1024];
#pragma omp parallel
    {
      int me = omp_get_thread_num(), count = omp_get_num_threads();
      float *own = data + omp_get_team_num() * 1024L;
      tile[me] = own[me];
#pragma omp barrier
      own[me] = tile[count - 1 - me];
    }
  }
}
