/* A kernel while it is built: a copy of a region, under one plan. */
#ifndef HEDDLE_POLICY_VARIANT_H
#define HEDDLE_POLICY_VARIANT_H

#include "plan.h"
#include "policy/analyse/scope.h"

struct variant {
  const struct nest *nest;
  struct heddle_plan *plan; /* the steps fill in its sizes */
  uint32_t forced_coarsen;
  LLVMValueRef plan_global;
  LLVMValueRef model; /* the region, whose place new functions take */
  LLVMValueRef kernel;
  struct scope *root;
  struct map on_lanes; /* loops */
  struct list spreads; /* plain loops that lanes share */
  struct map gated;    /* scopes that several hardware threads run as one */
  struct map merged_at_end; /* reduction markers */
  struct list kept;         /* what the kernel's end needs to know of those */
  struct workers *workers;  /* under busy-wait */
  struct queue *queue;      /* under split and dynamic */
  struct bins *bins;
};

/* A kernel's parameters: struct heddle_parameters, and then the inputs. */
enum { KERNEL_SLOTS, KERNEL_SCRATCH, KERNEL_SETTINGS };

/* Marks a kernel. */
#define KERNEL_TAG "heddle-kernel"
/* And one whose blocks never wait for each other. */
#define INDEPENDENT_TAG "heddle-independent"
/* The bytes of shared memory that it may yet declare. */
#define SPARE_BYTES_TAG "heddle-spare-bytes"

enum { SHARED_MEMORY_BUDGET = 48 * 1024 + HEDDLE_TEAM_STATE_BYTES };

/* Builds the address of a new variable of the team's. */
LLVMValueRef build_team_variable(struct variant *variant, uint64_t size,
                                 uint64_t alignment);

#endif
