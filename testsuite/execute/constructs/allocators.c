/* The allocator routines and the allocate clause. */
#include "check.h"

#include <stdint.h>

static void routines(void) {
#pragma omp target
  {
    CHECK_ON_DEVICE();
    omp_alloctrait_t traits[] = {{omp_atk_alignment, 128},
                                 {omp_atk_pool_size, 1000},
                                 {omp_atk_fallback, omp_atv_null_fb}};
    omp_allocator_handle_t pool =
        omp_init_allocator(omp_default_mem_space, 3, traits);
    char *volatile first = omp_calloc(6, 100, pool);
    CHECK(first && (uintptr_t)first % 128 == 0 && first[599] == 0);
    CHECK(!omp_alloc(600, pool));
    first[599] = 7;
    first = omp_realloc(first, 900, omp_null_allocator, omp_null_allocator);
    CHECK(first && (uintptr_t)first % 128 == 0 && first[599] == 7);
    omp_free(first, omp_null_allocator);

    CHECK(omp_get_default_allocator() == omp_default_mem_alloc);
    omp_set_default_allocator(pool);
    CHECK(!omp_alloc(1001, omp_null_allocator));
    first = omp_aligned_alloc(512, 1000, omp_null_allocator);
    CHECK(first && (uintptr_t)first % 512 == 0);
    omp_free(first, pool);
    omp_set_default_allocator(omp_default_mem_alloc);
    omp_destroy_allocator(pool);

    pool = omp_init_allocator(omp_default_mem_space, 2, traits);
    first = omp_alloc(5000, pool); /* falls back on the default */
    CHECK(first && (uintptr_t)first % 128 == 0);
    omp_free(first, pool);
    omp_destroy_allocator(pool);

    traits[0].value = 24;
    CHECK(omp_init_allocator(omp_default_mem_space, 1, traits) ==
          omp_null_allocator);
  }
}

static void clause(int n) {
  int sums[4] = {0}, tile[32], varying[n];
#pragma omp target teams num_teams(4) thread_limit(32) private(tile)           \
    allocate(omp_pteam_mem_alloc : tile)
#pragma omp parallel num_threads(32) private(varying)                          \
    allocate(omp_thread_mem_alloc : varying)
  {
    int thread = omp_get_thread_num();
    varying[n - 1] = thread + omp_get_team_num();
    tile[thread] = varying[n - 1];
#pragma omp barrier
#pragma omp atomic
    sums[omp_get_team_num()] += tile[31 - thread];
  }
  for (int team = 0; team < 4; team++)
    CHECK_EQ(sums[team], 496 + 32 * team);
}

int main(void) {
  routines();
  clause(5);
}
