/* Where all threads stream through one array, as in an n-body sum, the warps of
   a multiprocessor catch up with whichever first misses the cache, and then all
   wait together. Such a loop asks for its data a few iterations early. */
#include "arithmetic.h"
#include "policy/sequential/plain.h"
#include "policy/sequential/sequential.h"

enum {
  LONGEST_STRIDE = 128,
  LEAD_BYTES = 512,
  FEWEST_TRIPS = 64,
  WEIGHT_PER_PREFETCH = 32 /* of the loop, to bear the cost */
};

/* The loads that move through one array at one pace. */
struct stream {
  LLVMValueRef array;
  uint64_t stride;
  struct list loads;
};

/* An estimate: it takes no heed of branches. */
static bool differs_by_thread(LLVMValueRef value, struct map *seen) {
  if (!LLVMIsAInstruction(value) || !map_add(seen, value))
    return false;
  if (is_call_to_family(value, "llvm.nvvm.read.ptx.sreg.tid") ||
      LLVMIsAAllocaInst(value) || may_write(value))
    return true;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (differs_by_thread(LLVMGetOperand(value, i), seen))
      return true;
  return false;
}

static void add_load(struct list *streams, LLVMValueRef load, uint64_t stride) {
  LLVMValueRef array = underlying_object(address_of(load));
  struct stream *own = NULL;
  FOR_EACH (struct stream *, stream, *streams)
    if (stream->array == array && stream->stride == stride)
      own = stream;
  if (!own) {
    own = NEW(struct stream);
    *own = (struct stream){.array = array, .stride = stride};
    list_add(streams, own);
  }
  list_add(&own->loads, load);
}

/* None if the threads load data of their own, which keeps the warps apart. */
static struct list streams_of(LLVMValueRef kernel,
                              const struct plain_loop *loop) {
  struct list streams = {0};
  struct scope scope = {.function = kernel};
  struct list instructions = instructions_in(&loop->blocks);
  FOR_EACH (LLVMValueRef, load, instructions) {
    if (!LLVMIsALoadInst(load) ||
        !LLVMIsAArgument(underlying_object(address_of(load))))
      continue;
    struct stride stride = stride_in(&scope, loop, address_of(load));
    if (stride.kind == STRIDE_CONSTANT && !stride.bytes)
      continue;
    if (differs_by_thread(address_of(load), &(struct map){0}))
      return (struct list){0};
    if (stride.kind == STRIDE_CONSTANT && stride.bytes > 0 &&
        stride.bytes <= LONGEST_STRIDE && is_plain_access(load) &&
        dominates(load, LLVMGetBasicBlockTerminator(loop->latch)))
      add_load(&streams, load, stride.bytes);
  }
  return streams;
}

static size_t prefetches_for(const struct stream *stream) {
  return smaller(divide_up(stream->stride, SECTOR_BYTES), stream->loads.count);
}

static bool pays(const struct plain_loop *loop, const struct list *streams) {
  size_t prefetches = 0;
  FOR_EACH (struct stream *, stream, *streams)
    prefetches += prefetches_for(stream);
  struct list instructions = instructions_in(&loop->blocks);
  return prefetches && weight_of_code(&instructions) >=
                           (prefetches + 1) * WEIGHT_PER_PREFETCH;
}

/* How many iterations follow the current one. */
static LLVMValueRef build_countdown(const struct plain_loop *loop) {
  build_before(LLVMGetFirstInstruction(loop->header));
  LLVMValueRef left = LLVMBuildPhi(ir.builder, LLVMTypeOf(loop->last), "");
  build_before(LLVMGetBasicBlockTerminator(loop->latch));
  add_incoming(left, LLVMBuildSub(ir.builder, left, constant_like(left, 1), ""),
               loop->latch);
  add_incoming(left, loop->last, LLVMGetInstructionParent(loop->entry));
  return left;
}

/* PTX does not say that a prefetch may stray, so none goes past the address of
   the last iteration. */
static void build_prefetches(const struct stream *stream, LLVMValueRef left) {
  size_t count = prefetches_for(stream);
  for (size_t i = 0; i < count; i++) {
    LLVMValueRef load = stream->loads.items[i * stream->loads.count / count];
    build_before(load);
    LLVMValueRef trips =
        build_least(left, constant_like(left, LEAD_BYTES / stream->stride));
    LLVMValueRef lead = LLVMBuildMul(ir.builder, build_bits_as(trips, ir.i64),
                                     int64(stream->stride), "");
    LLVMValueRef address = LLVMBuildPointerCast(
        ir.builder,
        LLVMBuildGEP2(ir.builder, ir.i8, address_of(load), &lead, 1, ""),
        LLVMPointerTypeInContext(ir.context, GLOBAL_SPACE), "");
    /* LLVM has an intrinsic for this, but only from sm_90 on. */
    LLVMTypeRef type = LLVMTypeOf(address);
    build_assembly(LLVMFunctionType(ir.none, &type, 1, false),
                   "prefetch.global.L1 [$0];", "l", true, &address);
  }
}

static struct list worthy_streams(LLVMValueRef kernel,
                                  const struct plain_loop *loop) {
  if (!loop->latch || (loop->trips && loop->trips < FEWEST_TRIPS))
    return (struct list){0};
  struct list streams = streams_of(kernel, loop);
  return pays(loop, &streams) ? streams : (struct list){0};
}

void prefetch_common_streams(LLVMValueRef kernel) {
  bool has_any = false;
  struct list loops = cycles_of(kernel, false);
  FOR_EACH (struct plain_loop *, loop, loops)
    has_any |= worthy_streams(kernel, loop).count > 0;
  if (!has_any)
    return;
  run_function_passes(kernel, "loop-simplify");
  loops = cycles_of(kernel, true);
  FOR_EACH (struct plain_loop *, loop, loops) {
    struct list streams = worthy_streams(kernel, loop);
    if (!streams.count || !loop->last)
      continue;
    LLVMValueRef left = build_countdown(loop);
    FOR_EACH (struct stream *, stream, streams)
      build_prefetches(stream, left);
  }
}
