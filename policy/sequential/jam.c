/* Unroll and jam. In a search over centres, or a sum over all particles, every
   thread loads the same values in the inner loop:

     for (i = 0; i < n; i++)        // parallel
       for (k = 0; k < m; k++)
         sum += f(x[i], centre[k]);

   The cache delivers one word to a warp in each cycle, in which it could issue
   four instructions. So a thread runs the inner loop for several values of i in
   lockstep, and loads centre[k] once. Each sum keeps its order. apply/batch.c
   does that, and then finishes the iterations one by one. */
#include "policy/sequential/jam.h"

#include "policy/analyse/batches.h"
#include "policy/analyse/calls.h"
#include "policy/analyse/effects.h"
#include "policy/analyse/plain.h"

enum {
  MOST_COPIES = 4,
  MOST_HELD_WORDS = 64, /* by all the copies, from trip to trip */
  HEAVIEST = 2400,      /* likewise */
  LIGHTEST = 8,         /* of a trip, for one copy */
  ISSUES_PER_CYCLE = 4,
  SCATTERED_CYCLES = 8,
  LEAST_SAVING = 15 /* percent */
};

static bool can_run_early(const struct marked_loop *loop, LLVMValueRef each) {
  if (is_index(loop, each))
    return true;
  for (int i = 0; i < LLVMGetNumOperands(each); i++)
    if (LLVMIsAInstruction(LLVMGetOperand(each, i)) &&
        LLVMGetInstructionParent(LLVMGetOperand(each, i)) == loop->header)
      return false;
  if (LLVMIsALoadInst(each))
    return is_plain_access(each) && is_shared_memory(address_of(each));
  return LLVMIsAPHINode(each) || LLVMIsABranchInst(each) ||
         (!LLVMIsATerminatorInst(each) && !LLVMIsAAllocaInst(each) &&
          !may_read(each) && !may_write(each) && !facts_of(each));
}

/* The block in which the code after INNER starts, if it has one. */
static LLVMBasicBlockRef exit_of(const struct plain_loop *inner) {
  LLVMBasicBlockRef found = NULL;
  FOR_EACH (LLVMBasicBlockRef, block, inner->blocks) {
    struct list successors = successors_of(block);
    FOR_EACH (LLVMBasicBlockRef, next, successors) {
      if (map_get(&inner->in_loop, next))
        continue;
      if (found && found != next)
        return NULL;
      found = next;
    }
  }
  return found;
}

/* Gives JAM the code up to REST, if all iterations go through that alike. */
static bool try_up_to(struct jam *jam, const struct marked_loop *loop,
                      LLVMBasicBlockRef rest) {
  if (!rest || !map_get(&loop->in_body, rest))
    return false;
  struct list blocks = blocks_from(loop->body.items[0], rest);
  FOR_EACH (LLVMBasicBlockRef, block, blocks)
    if (!map_get(&loop->in_body, block))
      return false;
  struct list instructions = instructions_in(&blocks);
  FOR_EACH (LLVMValueRef, each, instructions)
    if (!can_run_early(loop, each))
      return false;
  struct list phis = phis_of(rest);
  FOR_EACH (LLVMValueRef, phi, phis)
    if (!can_run_early(loop, phi))
      return false;
  struct lockstep lockstep = {.rows = 1, .columns = 1};
  struct list users = users_of(loop->declare);
  FOR_EACH (LLVMValueRef, index, users)
    if (is_index(loop, index))
      seed(&lockstep, index, ALONG_ROW);
  if (!trace_variation(&lockstep, &blocks, NULL) ||
      on_cycle(rest, loop->header))
    return false;
  *jam = (struct jam){.rest = rest, .blocks = blocks, .lockstep = lockstep};
  return true;
}

/* Of one trip of a loop, for one iteration of the parallel one. */
struct trip {
  unsigned own_cycles, common_cycles; /* of the cache */
  unsigned own_weight, common_weight;
  unsigned held_words;
};

/* A load that does not coalesce takes the cache several times as long. */
static unsigned cycles_for(const struct marked_loop *parallel,
                           LLVMValueRef load) {
  struct scope body = {.function = function_of(load)};
  return coalesces(stride_of((struct located){&body, address_of(load)},
                             parallel, parallel->depth - 1))
             ? registers_of(load)
             : SCATTERED_CYCLES;
}

static struct trip weigh(const struct jam *jam,
                         const struct marked_loop *parallel,
                         const struct plain_loop *loop) {
  struct trip trip = {0};
  struct list own = {0}, common = {0};
  struct map held = {0}, moving = {0};
  struct list instructions = instructions_in(&loop->blocks);
  FOR_EACH (LLVMValueRef, each, instructions) {
    bool moves = LLVMIsAPHINode(each) || LLVMIsABranchInst(each);
    for (int i = 0; i < LLVMGetNumOperands(each); i++)
      moves |= map_get(&moving, LLVMGetOperand(each, i)) != NULL;
    /* LLVM hoists the others. */
    if (!moves)
      continue;
    map_add(&moving, each);
    bool varies = axes_of(&jam->lockstep, each);
    /* Addresses mostly fold into the loads. */
    if (LLVMIsALoadInst(each))
      *(varies ? &trip.own_cycles : &trip.common_cycles) +=
          cycles_for(parallel, each);
    else if (!LLVMIsAGetElementPtrInst(each) && !LLVMIsAPHINode(each))
      list_add(varies ? &own : &common, each);
    if (varies && LLVMIsAPHINode(each))
      trip.held_words += registers_of(each);
    for (int i = 0; !LLVMIsAPHINode(each) && i < LLVMGetNumOperands(each);
         i++) {
      LLVMValueRef operand = LLVMGetOperand(each, i);
      if (axes_of(&jam->lockstep, operand) && !map_get(&moving, operand) &&
          map_add(&held, operand))
        trip.held_words += registers_of(operand);
    }
  }
  trip.own_weight = weight_of_code(&own);
  trip.common_weight = weight_of_code(&common);
  return trip;
}

/* In issue slots, for COPIES iterations. */
static unsigned time_of(struct trip trip, unsigned copies) {
  unsigned cycles = copies * trip.own_cycles + trip.common_cycles;
  unsigned issues = copies * trip.own_weight + trip.common_weight + cycles;
  return issues > cycles * ISSUES_PER_CYCLE ? issues
                                            : cycles * ISSUES_PER_CYCLE;
}

struct jam find_jam(const struct marked_loop *loop) {
  struct jam jam = {0};
  const struct plain_loop *last = NULL;
  struct list cycles = cycles_of(function_of(loop->declare), false);
  FOR_EACH (struct plain_loop *, cycle, cycles)
    FOR_EACH (struct plain_loop *, inner, cycle->inner) {
      struct jam longer;
      if (cycle->header == loop->header && inner->latch &&
          try_up_to(&longer, loop, exit_of(inner)) &&
          longer.blocks.count > jam.blocks.count) {
        jam = longer;
        last = inner;
      }
    }
  if (!last || !can_batch(loop))
    return (struct jam){0};
  jam.line = line_of_loop(last);
  struct trip trip = weigh(&jam, loop, last);
  if (!last->inner.count && trip.own_weight <= LIGHTEST)
    jam.light_latch = last->latch;
  struct list instructions = instructions_in(&jam.blocks);
  unsigned weight = weight_of_code(&instructions);
  for (unsigned copies = MOST_COPIES; !jam.copies && copies > 1; copies /= 2)
    if (copies * trip.held_words <= MOST_HELD_WORDS &&
        copies * weight <= HEAVIEST &&
        time_of(trip, copies) * 100 <=
            copies * time_of(trip, 1) * (100 - LEAST_SAVING))
      jam.copies = copies;
  return jam;
}
