#include "policy/analyse/sharing.h"

#include "policy/analyse/marks.h"
#include "policy/analyse/uses.h"

/* CUDA reserves a stack for every thread that the GPU can hold. */
enum { LARGEST_ON_STACK = 48 * 1024 };

/* A reduction over the region's threads, whose result can be broadcast. */
static bool is_team_result(const struct use *use) {
  return use->kinds == REDUCED_INTO &&
         function_of(use->instruction) == callee_of(use->fork) &&
         constant_operand(use->instruction, REDUCE_LEVEL) == HEDDLE_THREADS &&
         is_small_reduction(use->instruction);
}

static bool reads_result(const struct list *uses, const struct use *result) {
  FOR_EACH (struct use *, use, *uses)
    if (use->fork == result->fork && use->kinds & READS)
      return true;
  return false;
}

/* Threads that all run the sequential code can each keep a copy, as long as
   they all see every write. */
static bool defeats_copies(LLVMValueRef local, const struct list *uses,
                           const struct use *use, bool is_cut) {
  if (!use->fork)
    return use->kinds & IN_CALLEE;
  if (!is_static_alloca(local) || alloca_bytes(local) > HEDDLE_LARGEST_ELEMENT)
    return true;
  if (is_team_result(use))
    return reads_result(uses, use);
  return is_cut || use->kinds & ~(unsigned)READS;
}

bool must_share(LLVMValueRef local, enum heddle_scheme scheme) {
  if (scheme == HEDDLE_SERIAL)
    return is_static_alloca(local) && alloca_bytes(local) > LARGEST_ON_STACK;
  struct list uses = uses_through(local);
  if (kinds_of(&uses) & ESCAPES)
    return true;
  bool is_cut = scheme == HEDDLE_SPLIT || scheme == HEDDLE_DYNAMIC;
  FOR_EACH (struct use *, use, uses)
    if (scheme == HEDDLE_BUSY_WAIT ? use->fork != NULL
                                   : defeats_copies(local, &uses, use, is_cut))
      return true;
  return false;
}
