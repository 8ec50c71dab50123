/* The split and dynamic schemes. Each parallel region gets a second copy, which
   a warp or a block runs on one chunk of the loop. The team's own copy hands a
   long loop over to those, and takes back one record of partial reductions. */
#include "policy/analyse/calls.h"
#include "policy/analyse/effects.h"
#include "policy/apply/variant.h"

enum { LARGEST_FRAME = 512, LARGEST_RECORD = 128 };

/* What the two copies of a region have in common, and each one's own. */
struct cut {
  unsigned number;
  bool is_chunk;
  uint64_t record_used;
  LLVMValueRef record;      /* the team's copy: where the result comes back */
  LLVMValueRef handed_over; /* and whether it has */
};

struct queue {
  struct map cuts; /* by scope */
  LLVMValueRef run_chunk;
  LLVMValueRef serve;
};

static bool is_over_threads(LLVMValueRef instruction) {
  return is_call_to(instruction, "heddle_reduce") &&
         constant_operand(instruction, REDUCE_LEVEL) == HEDDLE_THREADS;
}

static uint64_t part_of_record(LLVMValueRef reduce) {
  return heddle_round_up(reduction_bytes(reduce), 16);
}

static uint64_t record_bytes(LLVMValueRef body) {
  uint64_t bytes = 0;
  struct list instructions = instructions_of(body);
  FOR_EACH (LLVMValueRef, instruction, instructions)
    if (is_over_threads(instruction))
      bytes += part_of_record(instruction);
  return bytes;
}

static const char *refusal_of(const struct marked_loop *loop,
                              LLVMValueRef instruction) {
  if (facts_of(instruction) & WAITS_FOR_CREW)
    return "a parallel region has a barrier";
  if (is_over_threads(instruction))
    return is_small_reduction(instruction)
               ? NULL
               : "a reduction does not fit in registers";
  if (is_call_to(instruction, "heddle_merge_begin"))
    return "a reduction does not fit in registers";
  /* Every chunk repeats the code around the loop. A store of a lastprivate
     variable bears that. */
  bool is_repeatable =
      effect_of(instruction) != CHANGES || LLVMIsAMemIntrinsic(instruction) ||
      is_call_to(instruction, "heddle_reduce") ||
      (LLVMIsAStoreInst(instruction) && is_plain_access(instruction));
  return is_repeatable || loop_contains(loop, instruction)
             ? NULL
             : "a parallel region has side effects outside its loop";
}

const char *cut_refusal(struct scope *scope) {
  struct marked_loop *loop = only_worksharing_loop(scope);
  if (!loop || loop->levels & HEDDLE_TEAMS)
    return "a parallel region is not one worksharing loop of its team";
  if (keeps_chunks(loop))
    return "a loop's schedule has a chunk size";
  struct list instructions = instructions_of(scope->function);
  FOR_EACH (LLVMValueRef, instruction, instructions)
    if (refusal_of(loop, instruction))
      return refusal_of(loop, instruction);
  if (record_bytes(scope->function) > LARGEST_RECORD)
    return "a reduction does not fit in registers";
  if (frame_bytes(scope->function) > LARGEST_FRAME)
    return "a parallel region captures too many variables";
  return NULL;
}

static void add_fold(struct dispatcher *folder, LLVMValueRef body) {
  start_case(folder);
  uint64_t offset = 0;
  struct list instructions = instructions_of(body);
  FOR_EACH (LLVMValueRef, reduce, instructions) {
    if (!is_over_threads(reduce))
      continue;
    CALL("heddle_merge_elements",
         build_offset(LLVMGetParam(folder->function, 1), offset),
         build_offset(LLVMGetParam(folder->function, 2), offset),
         LLVMGetOperand(reduce, REDUCE_SIZE),
         LLVMGetOperand(reduce, REDUCE_COUNT),
         LLVMGetOperand(reduce, REDUCE_COMBINER));
    offset += part_of_record(reduce);
  }
}

static void widen(uint32_t *bytes, uint64_t needed) {
  if (*bytes < needed)
    *bytes = needed;
}

static struct scope *cut_region(struct variant *variant, struct scope *scope,
                                struct dispatcher *runner,
                                struct dispatcher *folder) {
  LLVMValueRef body = scope->function;
  widen(&variant->plan->frame_bytes, frame_bytes(body));
  widen(&variant->plan->record_bytes, record_bytes(body));
  struct scope *chunk = clone_scope(scope);
  struct cut *in_chunk = NEW(struct cut);
  *in_chunk = (struct cut){add_body(runner, chunk->function, scope->fork),
                           .is_chunk = true};
  add_fold(folder, body);
  map_put(&variant->queue->cuts, chunk, in_chunk);

  struct cut *in_team = NEW(struct cut);
  build_at_entry(body);
  *in_team = (struct cut){.number = in_chunk->number,
                          .record = new_bytes(LARGEST_RECORD),
                          .handed_over = new_local(ir.i32)};
  LLVMBuildStore(ir.builder, int32(0), in_team->handed_over);
  map_put(&variant->queue->cuts, scope, in_team);
  return chunk;
}

/* A function that is never inlined, so that a warp comes together in it. It
   calls the runtime's NAME with the COUNT values in BOUND and then its own
   arguments. */
static LLVMValueRef bind(const struct variant *variant, const char *name,
                         const LLVMValueRef *bound, unsigned count) {
  LLVMValueRef callee = library_function(name);
  unsigned total = LLVMCountParams(callee);
  LLVMTypeRef *types = new_types(total);
  LLVMGetParamTypes(LLVMGlobalGetValueType(callee), types);
  LLVMValueRef function =
      new_function(text("%s.bound", name), ir.none, types + count,
                   total - count, variant->model);
  never_inline(function);
  LLVMValueRef *arguments = new_values(total);
  for (unsigned i = 0; i < total; i++)
    arguments[i] = i < count ? bound[i] : LLVMGetParam(function, i - count);
  build_call(callee, arguments, total);
  LLVMBuildRetVoid(ir.builder);
  return function;
}

static LLVMValueRef new_child_kernel(const struct variant *variant) {
  LLVMValueRef child =
      new_kernel(text("%s_child", name_of(variant->kernel)), variant, NULL, 0);
  CALL("heddle_run_child", variant->plan_global, variant->queue->run_chunk,
       LLVMGetParam(child, KERNEL_SCRATCH),
       LLVMGetParam(child, KERNEL_SETTINGS),
       LLVMGetParam(child, KERNEL_SETTINGS + 1));
  LLVMBuildRetVoid(ir.builder);
  return child;
}

struct list start_queue(struct variant *variant) {
  struct queue *queue = variant->queue = NEW(struct queue);
  LLVMValueRef model = variant->model;
  struct dispatcher *runner = new_dispatcher("run", 1, model);
  struct dispatcher *folder = new_dispatcher("fold", 2, model);
  struct list chunks = {0};
  FOR_EACH (struct scope *, scope, variant->root->children)
    list_add(&chunks, cut_region(variant, scope, runner, folder));
  LLVMValueRef plan = variant->plan_global;
  queue->run_chunk = bind(variant, "heddle_run_chunk",
                          (LLVMValueRef[]){plan, runner->function}, 2);
  bool is_dynamic = variant->plan->scheme == HEDDLE_DYNAMIC;
  LLVMValueRef launcher =
      is_dynamic ? bind(variant, "heddle_launch_child",
                        (LLVMValueRef[]){plan, new_child_kernel(variant)}, 2)
                 : null_pointer();
  queue->serve = bind(
      variant, "heddle_serve_bench",
      (LLVMValueRef[]){plan, queue->run_chunk, folder->function, launcher}, 4);
  /* A block is together already, and a call would make its own loop spill. */
  if (variant->plan->span == HEDDLE_SPAN_BLOCK)
    always_inline(queue->serve);
  return chunks;
}

bool is_chunk(const struct variant *variant, const struct scope *scope) {
  struct cut *cut =
      variant->queue ? map_get(&variant->queue->cuts, scope) : NULL;
  return cut && cut->is_chunk;
}

void build_queued_begin(struct variant *variant, struct scope *scope,
                        LLVMValueRef walk) {
  struct cut *cut = map_get(&variant->queue->cuts, scope);
  if (cut->is_chunk) {
    CALL("heddle_walk_chunk", walk);
    return;
  }
  LLVMValueRef body = scope->function;
  LLVMValueRef *arguments = new_values(LLVMCountParams(body));
  LLVMGetParams(body, arguments);
  LLVMValueRef frame = new_bytes(frame_bytes(body));
  build_frame(frame, body, arguments);
  LLVMBuildStore(ir.builder,
                 CALL("heddle_walk_or_hand_over", walk, variant->queue->serve,
                      int32(cut->number), frame, int32(frame_bytes(body)),
                      cut->record),
                 cut->handed_over);
}

bool bind_queued_reduction(struct variant *variant, struct scope *scope,
                           LLVMValueRef reduce) {
  struct cut *cut = map_get(&variant->queue->cuts, scope);
  LLVMValueRef own = LLVMGetOperand(reduce, REDUCE_OWN);
  LLVMValueRef size = LLVMGetOperand(reduce, REDUCE_SIZE);
  LLVMValueRef count = LLVMGetOperand(reduce, REDUCE_COUNT);
  LLVMValueRef combiner = LLVMGetOperand(reduce, REDUCE_COMBINER);
  uint64_t offset = cut->record_used;
  cut->record_used += part_of_record(reduce);
  if (cut->is_chunk)
    CALL("heddle_reduce_chunk", int32(offset), own, size, count, combiner);
  else
    CALL("heddle_take_result",
         LLVMBuildLoad2(ir.builder, ir.i32, cut->handed_over, ""),
         build_offset(cut->record, offset), own, size, count, combiner);
  return cut->is_chunk;
}

LLVMBasicBlockRef build_queue_start(struct variant *variant) {
  /* Which thread kept which part of a reduction would be left to chance. */
  if (variant->plan->finish_bytes)
    variant->plan->rounds = 0;
  if (variant->plan->scheme == HEDDLE_SPLIT)
    CALL("heddle_join_queue");
  CALL("heddle_first_round");
  LLVMBasicBlockRef round = new_block(variant->kernel);
  LLVMBuildBr(ir.builder, round);
  build_in(round);
  return round;
}

void build_queue_end(struct variant *variant, LLVMBasicBlockRef round) {
  LLVMBasicBlockRef done = new_block(variant->kernel);
  LLVMBuildCondBr(
      ir.builder,
      build_is_true(CALL("heddle_next_round", variant->queue->serve)), round,
      done);
  build_in(done);
  if (variant->plan->scheme == HEDDLE_SPLIT)
    CALL("heddle_help", variant->queue->run_chunk,
         LLVMGetParam(variant->kernel,
                      KERNEL_SETTINGS + HEDDLE_SETTING_HELPERS));
}
