/* What a region's program can tell of how it is run. OpenMP promises little of
   which thread runs what, and Heddle's speed comes from using the rest of the
   freedom. But a program may rely on each promise without asking for a thread's
   number, as here, where only the clause keeps POOL from overflowing:

     #pragma omp parallel for num_threads(4) firstprivate(slot)
     for (int i = 0; i < n; i++) {
       if (slot < 0)
         slot = fetch_and_add(&next, 1);
       use(pool[slot], i);
     }

   This file looks for the means to tell, once for the whole region, so that its
   loops stay consistent. Transformations read the result, and test no more. */
#include "policy/analyse/analyse.h"
#include "policy/analyse/calls.h"
#include "policy/analyse/carried.h"
#include "policy/analyse/effects.h"
#include "policy/analyse/polls.h"

/* What one level of parallelism has at its disposal. */
struct means {
  bool state;
  unsigned contacts;
  bool allocates;
};

static const char *reason_for(struct means means) {
  return means.state ? "private variables pass from one iteration to the next"
         : means.contacts & POLLS ? "it uses an atomic's result"
         : means.contacts         ? "it has a lock or a flush"
         : means.allocates        ? "its threads allocate memory"
                                  : NULL;
}

/* Of FUNCTION's own loops, and of all the code that it runs. */
static struct means means_of(LLVMValueRef function) {
  struct means means = {.contacts = contacts_of_function(function),
                        .allocates = facts_of_function(function) &
                                     (USES_HEAP | GROWS_STACK)};
  struct list loops = loops_of(function);
  FOR_EACH (struct marked_loop *, loop, loops)
    means.state |= loop->levels != HEDDLE_LANES && carries_state(loop);
  return means;
}

/* The outermost parallel regions: ROOT's own, and those in its callees. */
static struct list regions_below(struct scope *root) {
  struct list regions = {0};
  struct set callers = {0};
  set_add(&callers, root->function);
  FOR_EACH (LLVMValueRef, caller, callers.list) {
    struct scope *scope = caller_index ? read_scopes(caller) : root;
    FOR_EACH (struct scope *, child, scope->children)
      list_add(&regions, child);
    struct list instructions = instructions_of(caller);
    FOR_EACH (LLVMValueRef, call, instructions) {
      struct list callees = callees_of(call);
      FOR_EACH (LLVMValueRef, callee, callees)
        if (!is_body(callee) && facts_of_function(callee) & FORKS)
          set_add(&callers, callee);
    }
  }
  return regions;
}

static bool has_worksharing(const struct scope *region) {
  FOR_EACH (struct marked_loop *, loop, region->loops)
    if (loop->levels & HEDDLE_THREADS)
      return true;
  return false;
}

/* Why what a thread does outside its iterations shows how many there are. */
static const char *counts_threads(const struct scope *region) {
  const struct marked_loop *only = only_worksharing_loop(region);
  const struct map *if_last = only ? blocks_if_last(only) : &(struct map){0};
  struct list instructions = instructions_of(region->function);
  FOR_EACH (LLVMValueRef, each, instructions) {
    if (in_worksharing_loop(region, each) ||
        map_get(if_last, LLVMGetInstructionParent(each)) ||
        is_call_to(each, "GOMP_barrier"))
      continue;
    if (is_call_to(each, "heddle_reduce") ? counts_members(region, each)
                                          : effect_of(each) == CHANGES)
      return "each thread has an effect outside its loops";
  }
  FOR_EACH (struct marked_loop *, loop, region->loops)
    if (constant_operand(loop->declare, LOOP_SCHEDULE) &&
        !is_zero(LLVMGetOperand(region->fork, 0)))
      return "its clauses say which thread runs each iteration";
  return NULL;
}

static bool may_be_one(struct amount amount) {
  return amount.origin != AT_LINK || amount.value == 1;
}

static bool is_one(struct amount amount) {
  return amount.origin == AT_LINK && amount.value == 1;
}

/* Whether a thread can go from the end of FIRST into another loop of REGION
   without meeting the others. */
static bool runs_on(const struct scope *region,
                    const struct marked_loop *first) {
  struct set starts = {0};
  set_add(&starts, first->end ? first->end : first->declare);
  FOR_EACH (LLVMValueRef, next, starts.list) {
    for (; !is_call_to(next, "GOMP_barrier") && !LLVMIsATerminatorInst(next);
         next = LLVMGetNextInstruction(next))
      FOR_EACH (struct marked_loop *, loop, region->loops)
        if (loop != first && loop->levels & HEDDLE_THREADS &&
            loop->begin == next)
          return true;
    for (unsigned i = 0;
         LLVMIsATerminatorInst(next) && i < LLVMGetNumSuccessors(next); i++)
      set_add(&starts, LLVMGetFirstInstruction(LLVMGetSuccessor(next, i)));
  }
  return false;
}

static bool writes(const struct marked_loop *loop) {
  struct list instructions = instructions_in(&loop->body);
  FOR_EACH (LLVMValueRef, instruction, instructions)
    if (effect_of(instruction) == CHANGES)
      return true;
  return false;
}

static bool matches_threads(const struct scope *region) {
  bool has_writes = false, has_no_barrier = false;
  FOR_EACH (struct marked_loop *, loop, region->loops)
    if (loop->levels & HEDDLE_THREADS) {
      has_writes |= writes(loop);
      has_no_barrier |= runs_on(region, loop);
    }
  return has_writes && has_no_barrier;
}

/* A loop over teams deals a run of iterations to each in turn. Two loops match
   if their runs are equally long: as long as a region has threads, times the
   iterations that each takes at once. */
static void match_teams(struct observed *observed, const struct nest *nest,
                        struct scope *root) {
  const struct marked_loop *first = NULL;
  LLVMValueRef first_threads = NULL;
  bool has_writes = false, differ = false, has_chunks = false;
  size_t count = 0;
  struct list scopes = all_scopes(root);
  FOR_EACH (struct scope *, scope, scopes)
    FOR_EACH (struct marked_loop *, loop, scope->loops) {
      if (!(loop->levels & HEDDLE_TEAMS))
        continue;
      LLVMValueRef threads =
          scope->fork ? LLVMGetOperand(scope->fork, 0) : NULL;
      if (!count++) {
        first = loop;
        first_threads = threads;
      }
      has_writes |= writes(loop);
      has_chunks |= keeps_chunks(loop);
      differ |= threads != first_threads ||
                (threads && nest->has_lanes_in_region) ||
                (observed->schedule &&
                 constant_operand(loop->declare, LOOP_SCHEDULE)) ||
                (observed->team_schedule &&
                 constant_operand(loop->declare, LOOP_TEAM_SCHEDULE));
    }
  /* A loop in a callee always has a static schedule. */
  bool has_hidden = first && nest->hides_team_state;
  observed->matching_teams = (count > 1 && has_writes) || has_hidden;
  observed->static_teams =
      observed->matching_teams && (differ || has_chunks || has_hidden);
  for (size_t i = 0; observed->matching_teams && i < nest->loop_count; i++) {
    const struct nest_loop *loop = &nest->loops[i];
    if (loop->levels & HEDDLE_TEAMS && !observed->team_batches &&
        (!loop->is_light || (loop->depth == 1) != (first->depth == 1)))
      observed->team_batches = "it must be dealt out like the region's other "
                               "loops, which may use its results";
  }
}

/* Whether the nest is one loop's iterations and nothing else. */
static bool is_bare_loop(const struct nest *nest, const struct scope *root) {
  if (!nest->has_teams || !nest->is_combined || nest->region_count != 1 ||
      nest->hides_state || nest->team_local_bytes || nest->sequential_effects)
    return false;
  struct list reductions = calls_to("heddle_reduce", root->function);
  FOR_EACH (LLVMValueRef, reduce, reductions)
    if (counts_members(root, reduce))
      return false;
  const struct scope *body = root->children.items[0];
  const struct marked_loop *loop = only_worksharing_loop(body);
  return !counts_threads(body) && !keeps_chunks(loop) &&
         !constant_operand(loop->declare, LOOP_TEAM_SCHEDULE);
}

static bool has_team_effects(const struct scope *root) {
  struct list instructions = instructions_of(root->function);
  FOR_EACH (LLVMValueRef, each, instructions) {
    bool is_shared_out = false;
    FOR_EACH (struct marked_loop *, loop, root->loops)
      is_shared_out |= loop->levels & HEDDLE_TEAMS && loop_contains(loop, each);
    FOR_EACH (struct scope *, child, root->children) {
      const struct marked_loop *loop = only_worksharing_loop(child);
      is_shared_out |= child->fork == each && loop &&
                       loop->levels & HEDDLE_TEAMS && !counts_threads(child);
    }
    if (is_call_to(each, "heddle_reduce")
            ? !is_shared_out && counts_members(root, each)
            : !is_shared_out && effect_of(each) == CHANGES)
      return true;
  }
  return false;
}

static void observe_threads(struct observed *observed, const struct nest *nest,
                            struct scope *root) {
  if (facts_of_function(root->function) & SEES_THREADS)
    observed->threads = "it asks for their numbers, or deals work by them";
  observed->one_thread = may_be_one(nest->thread_limit);
  struct list regions = regions_below(root);
  FOR_EACH (struct scope *, region, regions) {
    struct means means = means_of(region->function);
    LLVMValueRef wanted = LLVMGetOperand(region->fork, 0);
    if (region->parent == root)
      observed->one_thread |=
          may_be_one(amount_of((struct located){root, wanted}));
    if (!observed->threads && !has_worksharing(region))
      observed->threads = "a parallel region has no worksharing loop";
    /* Without a clause, any number of threads is right. */
    if (!observed->threads &&
        (!is_zero(wanted) || !is_absent(nest->thread_limit)))
      observed->threads =
          counts_threads(region) ? counts_threads(region) : reason_for(means);
    observed->state |= means.state;
    observed->matching_threads |= matches_threads(region);
    /* With those, a thread can keep shared memory for itself. */
    if (means.state || means.contacts)
      observed->batches = reason_for(means);
  }
  if (observed->threads)
    observed->batches = "the program observes its threads";
  observed->schedule =
      observed->threads || observed->state || nest->hides_state;
}

struct observed observe_alone(LLVMValueRef body) {
  struct means means = means_of(body);
  return (struct observed){.state = means.state,
                           .waits = means.contacts & WAITS};
}

void observe(struct nest *nest, struct scope *root) {
  struct observed *observed = &nest->observed;
  observe_threads(observed, nest, root);

  struct means means = means_of(root->function);
  observed->teams = facts_of_function(root->function) & SEES_TEAMS;
  observed->waits = means.contacts & WAITS;
  observed->team_count = observed->teams || observed->threads ||
                         observed->state || reason_for(means) ||
                         !is_bare_loop(nest, root);
  observed->team_effects = nest->has_teams && has_team_effects(root);
  bool has_team_code =
      nest->is_combined && (nest->team_local_bytes || nest->sequential_effects);
  observed->team_schedule = observed->teams || nest->has_num_teams ||
                            observed->state || means.state || has_team_code ||
                            nest->hides_state;
  observed->team_batches = observed->teams ? "the program observes its teams"
                           : means.state || means.contacts ? reason_for(means)
                                                           : observed->batches;
  match_teams(observed, nest, root);

  /* One thread a team gives no order while there are several teams. */
  if (!observed->team_count)
    observed->one_thread &= may_be_one(nest->num_teams) ||
                            is_one(nest->thread_limit) ||
                            is_one(nest->num_threads);
  observed->order =
      observed->threads || observed->teams
          ? "the program observes its threads or teams"
      : nest->hides_state ? "a construct lies in a function that is not inlined"
      : observed->state   ? reason_for((struct means){.state = true})
      : observed->waits   ? "iterations may wait for each other"
                          : NULL;
}
