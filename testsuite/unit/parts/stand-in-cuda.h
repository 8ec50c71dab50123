/* A stand-in for libcuda.so.1, with two sm_90 devices of 64 MiB. A kernel is
   the program's own function of that name, called once, or else does nothing.
   STAND_IN_CUDA_FAIL=CALL:ERROR makes a call fail; with the name "kernel", each
   wait for one; with "any", every call. After that, :N makes only the Nth such
   call fail. STAND_IN_CUDA_SHARED gives the KiB of shared memory that a block
   may have, STAND_IN_CUDA_MEMORY a device's MiB,
   STAND_IN_CUDA_HEAVY gives kernels many registers, STAND_IN_CUDA_UNCOOPERATIVE
   takes away cooperative launches, and STAND_IN_CUDA_OLD makes them sm_70. */
#ifndef HEDDLE_TEST_STAND_IN_CUDA_H
#define HEDDLE_TEST_STAND_IN_CUDA_H

#include <stddef.h>

enum { STAND_IN_PARAMETERS = 13, STAND_IN_MEMORY_BYTES = 64 << 20 };

struct stand_in_log {
  _Atomic int uploads, downloads, waits, launches, cooperative_launches;
  _Atomic int graph_launches, graph_updates; /* launches count their nodes */
  _Atomic int allocations, occupancy_queries, events, failures;
  int unfinished;             /* kernels; plain, as what they write would be */
  const char *_Atomic loaded; /* the last module's bytes */
  _Atomic size_t limits[3];
};

struct stand_in_log *stand_in_log(void);
/* As cudaDeviceReset: pinned memory goes, and no kernel runs any more. */
void stand_in_reset(void);
/* The calling thread's, or null. */
void *stand_in_context(void);

#endif
