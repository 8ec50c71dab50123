/* The split and dynamic schemes. Each parallel region gets a second copy, which
   a warp or a block runs on one chunk of the loop. The team's own copy hands a
   long loop over to those, and takes back one record of partial reductions. */
#include "policy/analyse/cuts.h"
#include "policy/apply/apply.h"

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
      variant, "heddle_serve_mailbox",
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
  LLVMValueRef *arguments = parameters_of(body);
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
  uint64_t offset = cut->record_used;
  cut->record_used += part_of_record(reduce);
  if (cut->is_chunk)
    CALL("heddle_reduce_chunk", int32(offset), OWN_ELEMENTS(reduce));
  else
    CALL("heddle_take_result",
         LLVMBuildLoad2(ir.builder, ir.i32, cut->handed_over, ""),
         build_offset(cut->record, offset), OWN_ELEMENTS(reduce));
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
