/* The plugin turns OpenACC's constructs into OpenMP's. What OpenMP's clauses
   cannot say travels in place of the device's number, so objects store this. */
#ifndef HEDDLE_DIRECTIVES_H
#define HEDDLE_DIRECTIVES_H

enum {
  /* The value of 'async' less HEDDLE_SYNCHRONOUS. Values that differ only in
     higher bits share a queue. */
  HEDDLE_QUEUE_MASK = (1 << 24) - 1,
  HEDDLE_FINALIZE = 1 << 24,
  HEDDLE_IF_PRESENT = 1 << 25,
  HEDDLE_DEFAULT_PRESENT = 1 << 26,
  /* An 'enter data' that opens a data region, for GOMP_target_end_data. */
  HEDDLE_OPENS_REGION = 1 << 27,
  /* The allocation or deallocation of an array that a 'declare' names. */
  HEDDLE_DECLARED = 1 << 28,
  HEDDLE_OPENACC_MASK = -(1 << 29),
  HEDDLE_OPENACC = 1 << 30
};

enum { HEDDLE_SYNCHRONOUS = -2 }; /* acc_async_sync */

/* Among the flags of a region whose unit was compiled with it. */
#define HEDDLE_OPENACC_FLAG "-fopenacc"

#endif
