/* How an address depends on a loop's index. */
#include "policy/analyse/scope.h"

struct question {
  const struct marked_loop *loop;
  unsigned dimension;
  struct map answers;
};

static const struct stride none = {STRIDE_CONSTANT, 0};
static const struct stride irregular = {STRIDE_IRREGULAR, 0};

static struct stride find(struct question *question, struct located at);

static bool is_none(struct stride stride) {
  return stride.kind == STRIDE_CONSTANT && stride.bytes == 0;
}

static struct stride sum(struct stride a, struct stride b) {
  return (struct stride){a.kind > b.kind ? a.kind : b.kind,
                         (int64_t)((uint64_t)a.bytes + (uint64_t)b.bytes)};
}

static struct stride scaled(struct stride stride, int64_t factor) {
  stride.bytes = (int64_t)((uint64_t)stride.bytes * (uint64_t)factor);
  return stride;
}

static struct located operand(struct located at, unsigned index) {
  return resolve((struct located){at.scope, LLVMGetOperand(at.value, index)});
}

static bool get_constant(struct located at, int64_t *value) {
  if (!LLVMIsAConstantInt(at.value) ||
      LLVMGetIntTypeWidth(LLVMTypeOf(at.value)) > 64)
    return false;
  *value = LLVMConstIntGetSExtValue(at.value);
  return true;
}

static struct stride of_product(struct question *question, struct located at) {
  struct located left = operand(at, 0);
  struct located right = operand(at, 1);
  struct stride a = find(question, left);
  struct stride b = find(question, right);
  int64_t factor;
  if (get_constant(right, &factor))
    return scaled(a, factor);
  if (get_constant(left, &factor))
    return scaled(b, factor);
  if (is_none(a) == is_none(b))
    return is_none(a) ? none : irregular;
  return sum(sum(a, b), (struct stride){STRIDE_UNIFORM, 0});
}

static struct stride of_shift(struct question *question, struct located at) {
  struct stride stride = find(question, operand(at, 0));
  int64_t bits;
  if (!get_constant(operand(at, 1), &bits) || bits < 0 || bits > 62)
    return is_none(stride) && is_none(find(question, operand(at, 1)))
               ? none
               : irregular;
  int64_t factor = (int64_t)1 << bits;
  if (LLVMGetInstructionOpcode(at.value) == LLVMShl)
    return scaled(stride, factor);
  /* A shift up and down again is how LLVM spells a narrow integer. */
  if (stride.kind == STRIDE_CONSTANT && stride.bytes % factor != 0)
    return irregular;
  stride.bytes /= factor;
  return stride;
}

static struct stride of_element(struct question *question, struct located at) {
  struct stride stride = find(question, operand(at, 0));
  for (int i = 1; i < LLVMGetNumOperands(at.value); i++)
    stride = sum(stride, scaled(find(question, operand(at, i)),
                                index_scale(at.value, i)));
  return stride;
}

/* For a sequential loop's variable, the stride of its first value. */
static struct stride of_phi(struct question *question, struct located at) {
  struct stride stride = none;
  for (unsigned i = 0; i < LLVMCountIncoming(at.value); i++) {
    struct stride incoming =
        find(question,
             (struct located){at.scope, LLVMGetIncomingValue(at.value, i)});
    if (is_none(stride))
      stride = incoming;
    else if (!is_none(incoming) &&
             (incoming.kind != stride.kind || incoming.bytes != stride.bytes))
      return irregular;
  }
  return stride;
}

static struct stride of_anything(struct question *question, struct located at) {
  for (int i = 0; i < LLVMGetNumOperands(at.value); i++)
    if (!is_none(find(question, operand(at, i))))
      return irregular;
  return none;
}

/* A choice between two operands, from FIRST on, that holds an index within its
   array: "i < 0 ? 0 : i", or a mirror image. Most indices are left as they are.
 */
static struct stride of_boundary(struct question *question, struct located at,
                                 unsigned first) {
  struct stride a = find(question, operand(at, first));
  struct stride b = find(question, operand(at, first + 1));
  if (is_none(a) != is_none(b))
    return is_none(a) ? b : a;
  return !is_none(a) && a.kind == b.kind &&
                 (a.bytes == b.bytes || a.bytes == scaled(b, -1).bytes)
             ? b
             : of_anything(question, at);
}

static bool tests_index(struct question *question, struct located test) {
  return LLVMIsAICmpInst(test.value) &&
         find(question, operand(test, 0)).kind != STRIDE_IRREGULAR &&
         find(question, operand(test, 1)).kind != STRIDE_IRREGULAR;
}

/* LLVM spells a narrow integer with a mask too, from which it drops the low
   bits that it knows to be zero. */
static struct stride of_mask(struct question *question, struct located at) {
  struct stride stride = find(question, operand(at, 0));
  int64_t mask;
  if (!get_constant(operand(at, 1), &mask) || mask <= 0)
    return of_anything(question, at);
  int64_t dropped = (mask & -mask) - 1;
  return ((mask | dropped) == INT32_MAX || (mask | dropped) == UINT32_MAX) &&
                 !(stride.kind == STRIDE_CONSTANT ? stride.bytes & dropped
                                                  : dropped)
             ? stride
             : of_anything(question, at);
}

static struct stride of_instruction(struct question *question,
                                    struct located at) {
  if (is_call_to(at.value, "heddle_loop_index") && question->loop)
    return (struct stride){STRIDE_CONSTANT, LLVMGetOperand(at.value, 0) ==
                                                    question->loop->declare &&
                                                constant_operand(at.value, 1) ==
                                                    question->dimension};
  if (LLVMIsACastInst(at.value) || LLVMIsAFreezeInst(at.value))
    return find(question, operand(at, 0));
  if (is_integer_extreme(at.value))
    return of_boundary(question, at, 0);
  if (LLVMIsASelectInst(at.value) && tests_index(question, operand(at, 0)))
    return of_boundary(question, at, 1);
  switch (LLVMGetInstructionOpcode(at.value)) {
  case LLVMOr:
    if (!LLVMGetIsDisjoint(at.value))
      return of_anything(question, at);
    /* fall through */
  case LLVMAdd:
    return sum(find(question, operand(at, 0)), find(question, operand(at, 1)));
  case LLVMSub:
    return sum(find(question, operand(at, 0)),
               scaled(find(question, operand(at, 1)), -1));
  case LLVMAnd:
    return of_mask(question, at);
  case LLVMMul:
    return of_product(question, at);
  case LLVMShl:
  case LLVMAShr:
  case LLVMLShr:
    return of_shift(question, at);
  case LLVMGetElementPtr:
    return of_element(question, at);
  case LLVMPHI:
    return of_phi(question, at);
  default:
    return of_anything(question, at);
  }
}

static struct stride find(struct question *question, struct located at) {
  at = resolve(at);
  if (!LLVMIsAInstruction(at.value))
    return none;
  struct stride *answer = map_get(&question->answers, at.value);
  if (!answer) {
    map_put(&question->answers, at.value, answer = NEW(struct stride));
    *answer = of_instruction(question, at);
  }
  return *answer;
}

struct stride stride_of(struct located at, const struct marked_loop *loop,
                        unsigned dimension) {
  return find(&(struct question){.loop = loop, .dimension = dimension}, at);
}

struct stride stride_given(struct located at, struct map known) {
  return find(&(struct question){.answers = known}, at);
}
