/* Binds reduction markers to the runtime's collectives. */
#include "policy/apply/apply.h"

/* A reduction that threads keep until the kernel's end. */
struct kept {
  uint32_t offset;
  uint32_t level;
  bool is_small;
  uint32_t number; /* among the large ones */
  LLVMValueRef size, count, combiner;
};

static unsigned level_of(LLVMValueRef marker) {
  return constant_operand(marker, REDUCE_LEVEL);
}

static struct located shared_of(struct scope *scope, LLVMValueRef reduce) {
  return (struct located){scope, LLVMGetOperand(reduce, REDUCE_SHARED)};
}

static void build_merge(LLVMValueRef reduce) {
  CALL("heddle_merge_elements", LLVMGetOperand(reduce, REDUCE_SHARED),
       OWN_ELEMENTS(reduce));
}

void make_room_to_exchange(struct variant *variant, uint64_t bytes) {
  if (variant && variant->plan->element_bytes < bytes)
    variant->plan->element_bytes = heddle_round_up(bytes, 16);
}

/* Whether the caller is the only thread that merges. Each team has its own
   copy of a variable of the target region. */
static bool is_solitary(const struct variant *variant,
                        const struct scope *scope, LLVMValueRef reduce) {
  unsigned level = level_of(reduce);
  if (level == HEDDLE_TEAMS)
    return is_local(LLVMGetOperand(reduce, REDUCE_SHARED));
  return level == HEDDLE_LANES || (variant && scope->regions == 0);
}

void simplify_reductions(struct variant *variant, struct scope *scope) {
  struct list reductions = calls_to("heddle_reduce", scope->function);
  FOR_EACH (LLVMValueRef, reduce, reductions) {
    if (!is_solitary(variant, scope, reduce))
      continue;
    build_before(reduce);
    if (variant && level_of(reduce) == HEDDLE_LANES &&
        map_get(&variant->on_lanes, loop_before(&scope->loops, reduce)))
      CALL("heddle_reduce_lanes", OWN_ELEMENTS(reduce));
    build_merge(reduce);
    replace_instruction(reduce, NULL);
  }
  static const char *const brackets[] = {"heddle_merge_begin",
                                         "heddle_merge_end"};
  for (size_t i = 0; i < LENGTH(brackets); i++) {
    struct list calls = calls_to(brackets[i], scope->function);
    FOR_EACH (LLVMValueRef, call, calls)
      if (level_of(call) == HEDDLE_LANES)
        replace_instruction(call, NULL);
  }
}

bool is_merged_at_end(const struct nest *nest, struct scope *scope,
                      LLVMValueRef reduce) {
  if (level_of(reduce) == HEDDLE_TEAMS)
    return true;
  if (level_of(reduce) != HEDDLE_THREADS || scope->regions != 1 ||
      constant_operand(reduce, REDUCE_SIZE) > HEDDLE_LARGEST_ELEMENT)
    return false;
  if (!nest->has_teams)
    return !nest->spread_refusal;
  return nest->is_combined && nest->ends_with_region &&
         origin_of(shared_of(scope, reduce)) <= AT_LAUNCH;
}

static void keep(struct variant *variant, LLVMValueRef reduce) {
  struct heddle_plan *plan = variant->plan;
  struct kept *kept = NEW(struct kept);
  *kept = (struct kept){.offset = plan->finish_bytes,
                        .level = level_of(reduce),
                        .is_small = is_small_reduction(reduce),
                        .number = plan->gathered_count,
                        .size = LLVMGetOperand(reduce, REDUCE_SIZE),
                        .count = LLVMGetOperand(reduce, REDUCE_COUNT),
                        .combiner = LLVMGetOperand(reduce, REDUCE_COMBINER)};
  list_add(&variant->kept, kept);
  plan->finish_bytes +=
      HEDDLE_KEPT_HEADER_BYTES +
      (kept->is_small ? heddle_round_up(reduction_bytes(reduce), 16) : 0);
  plan->gathered_count += !kept->is_small;
  plan->uses_heap |= !kept->is_small;
  const char *keeper = kept->is_small                ? "heddle_keep"
                       : kept->level == HEDDLE_TEAMS ? "heddle_gather"
                                                     : "heddle_gather_threads";
  CALL(keeper, int32(kept->offset), LLVMGetOperand(reduce, REDUCE_SHARED),
       OWN_ELEMENTS(reduce));
}

static bool is_contended(const struct variant *variant, struct scope *scope,
                         LLVMValueRef reduce) {
  if (!variant)
    return !is_local(LLVMGetOperand(reduce, REDUCE_SHARED));
  LLVMValueRef object = object_of(shared_of(scope, reduce)).value;
  bool is_teams_own =
      LLVMIsAAllocaInst(object) || is_call_to_family(object, "heddle_");
  return scope->regions > 1 ? !LLVMIsAAllocaInst(object)
                            : variant->nest->has_teams && !is_teams_own;
}

/* Under the other plans a body may run in a team of another kind. */
static enum heddle_span widest_span(const struct variant *variant) {
  return variant && !variant->queue && !heddle_descends(variant->plan)
             ? variant->plan->span
             : HEDDLE_SPAN_GRID;
}

static void bind_reduction(struct variant *variant, struct scope *scope,
                           LLVMValueRef reduce) {
  uint64_t size = constant_operand(reduce, REDUCE_SIZE);
  bool fits = size <= HEDDLE_LARGEST_ELEMENT;
  make_room_to_exchange(variant, fits ? size : sizeof(void *));
  if (variant && map_get(&variant->merged_at_end, reduce)) {
    keep(variant, reduce);
  } else if (!fits) {
    CALL("heddle_merge_begin", int32(HEDDLE_THREADS));
    build_merge(reduce);
    CALL("heddle_merge_end", int32(HEDDLE_THREADS));
  } else if (!variant || !variant->queue || scope->regions != 1 ||
             !bind_queued_reduction(variant, scope, reduce)) {
    CALL("heddle_reduce_threads", LLVMGetOperand(reduce, REDUCE_SHARED),
         OWN_ELEMENTS(reduce), int32(is_contended(variant, scope, reduce)),
         int32(widest_span(variant)));
  }
}

void bind_reductions(struct variant *variant, struct scope *scope) {
  struct list reductions = calls_to("heddle_reduce", scope->function);
  FOR_EACH (LLVMValueRef, reduce, reductions) {
    build_before(reduce);
    bind_reduction(variant, scope, reduce);
    replace_instruction(reduce, NULL);
  }
}

void build_finish(struct variant *variant) {
  if (!variant->kept.count)
    return;
  FOR_EACH (struct kept *, kept, variant->kept)
    if (kept->is_small)
      CALL("heddle_finish_block", int32(kept->offset), int32(kept->level),
           kept->size, kept->count, kept->combiner);
    else
      CALL("heddle_gather_block", int32(kept->offset), int32(kept->number));
  LLVMValueRef is_last = build_is_true(CALL("heddle_finishes_last"));
  LLVMBasicBlockRef last = new_block(function_of(is_last));
  LLVMBasicBlockRef done = new_block(function_of(is_last));
  LLVMBuildCondBr(ir.builder, is_last, last, done);
  build_in(last);
  FOR_EACH (struct kept *, kept, variant->kept)
    if (kept->is_small)
      CALL("heddle_finish_grid", int32(kept->offset), kept->size, kept->count,
           kept->combiner);
    else
      CALL("heddle_gather_grid", int32(kept->number), kept->size,
           kept->combiner);
  LLVMBuildBr(ir.builder, done);
  build_in(done);
}
