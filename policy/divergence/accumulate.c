/* Where every call's result reaches the caller's own exactly once, through one
   operation that commutes, all levels can add to one total. Then no level waits
   for a result, and none keeps a partial sum. Carriers are the values on the
   way: the calls, and the phis and operations that use them. */
#include "policy/divergence/machine.h"

/* The operation's identity, or null if it does not commute and associate. */
static LLVMValueRef identity_of(LLVMValueRef operation) {
  LLVMTypeRef type = LLVMTypeOf(operation);
  LLVMOpcode code = LLVMGetInstructionOpcode(operation);
  if (code == LLVMFAdd || code == LLVMFMul)
    return LLVMGetFastMathFlags(operation) & LLVMFastMathAllowReassoc
               ? LLVMConstReal(type, code == LLVMFAdd ? -0.0 : 1)
               : NULL;
  if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind ||
      LLVMGetIntTypeWidth(type) > 64)
    return NULL;
  uint64_t sign = (uint64_t)1 << (LLVMGetIntTypeWidth(type) - 1);
  if (code == LLVMAdd || code == LLVMOr || code == LLVMXor ||
      is_call_to_family(operation, "llvm.umax."))
    return LLVMConstNull(type);
  if (code == LLVMAnd || is_call_to_family(operation, "llvm.umin."))
    return LLVMConstAllOnes(type);
  if (is_call_to_family(operation, "llvm.smax."))
    return LLVMConstInt(type, sign, false);
  if (is_call_to_family(operation, "llvm.smin."))
    return LLVMConstInt(type, sign - 1, false);
  return code == LLVMMul ? LLVMConstInt(type, 1, false) : NULL;
}

static bool is_same_operation(LLVMValueRef one, LLVMValueRef other) {
  return LLVMGetInstructionOpcode(one) == LLVMGetInstructionOpcode(other) &&
         callee_of(one) == callee_of(other);
}

struct flow {
  struct set carriers;
  struct list operations;
};

static bool find_flow(const struct machine *machine, struct flow *flow) {
  FOR_EACH (struct site *, site, machine->sites)
    set_add(&flow->carriers, site->call);
  FOR_EACH (LLVMValueRef, carrier, flow->carriers.list) {
    struct list users = users_of(carrier);
    FOR_EACH (LLVMValueRef, user, users) {
      if (LLVMIsAReturnInst(user))
        continue;
      if (LLVMIsAPHINode(user)) {
        set_add(&flow->carriers, user);
        continue;
      }
      if (!identity_of(user) ||
          (flow->operations.count &&
           !is_same_operation(user, flow->operations.items[0])))
        return false;
      if (set_add(&flow->carriers, user))
        list_add(&flow->operations, user);
    }
  }
  return true;
}

/* The uses of CARRIER from FIRST to its block's end, or to its definition. */
static unsigned uses_from(LLVMValueRef first, LLVMValueRef carrier) {
  unsigned uses = 0;
  for (LLVMValueRef next = first; next && next != carrier;
       next = LLVMGetNextInstruction(next))
    for (int i = 0; !LLVMIsAPHINode(next) && i < LLVMGetNumOperands(next); i++)
      uses += LLVMGetOperand(next, i) == carrier;
  return uses;
}

static unsigned uses_on_edge(LLVMBasicBlockRef from, LLVMBasicBlockRef to,
                             LLVMValueRef carrier) {
  unsigned uses = 0;
  struct list phis = phis_of(to);
  FOR_EACH (LLVMValueRef, phi, phis)
    uses += incoming_from(phi, from) == carrier;
  return uses;
}

/* On every path from its definition to a return, or round to that again. */
static bool is_used_once(LLVMValueRef carrier) {
  LLVMBasicBlockRef home = LLVMGetInstructionParent(carrier);
  struct set starts[2] = {0}; /* by the number of uses before them */
  set_add(&starts[0], LLVMGetNextInstruction(carrier));
  for (unsigned before = 0; before < LENGTH(starts); before++)
    FOR_EACH (LLVMValueRef, start, starts[before].list) {
      LLVMBasicBlockRef block = LLVMGetInstructionParent(start);
      unsigned uses = before + uses_from(start, carrier);
      bool is_round = start == LLVMGetFirstInstruction(home);
      if (is_round || LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block))) {
        if (uses != 1)
          return false;
        continue;
      }
      struct list successors = successors_of(block);
      FOR_EACH (LLVMBasicBlockRef, successor, successors) {
        unsigned later = uses + uses_on_edge(block, successor, carrier);
        if (later > 1)
          return false;
        set_add(&starts[later], LLVMGetFirstInstruction(successor));
      }
    }
  return true;
}

void build_contribution(const struct machine *machine, LLVMValueRef value) {
  /* With no operation there are only tail calls, and one contribution. */
  if (machine->combiner) {
    LLVMValueRef sum = LLVMInstructionClone(machine->combiner);
    LLVMSetOperand(sum, 0, load_slot(machine->total));
    LLVMSetOperand(sum, 1, value);
    LLVMInsertIntoBuilder(ir.builder, sum);
    value = sum;
  }
  store_slot(machine->total, value);
}

/* A copy of OPERATION that promises nothing of its operands or its result. */
static LLVMValueRef new_combiner(const struct machine *machine,
                                 LLVMValueRef operation) {
  LLVMValueRef total = load_slot(machine->total);
  if (callee_of(operation))
    return build_call(callee_of(operation), (LLVMValueRef[]){total, total}, 2);
  return LLVMBuildBinOp(ir.builder, LLVMGetInstructionOpcode(operation), total,
                        total, "");
}

/* Each value that joins the flow at USER goes straight to the total. */
static void divert_inputs(const struct machine *machine,
                          const struct flow *flow, LLVMValueRef user) {
  bool is_phi = LLVMIsAPHINode(user);
  unsigned count = is_phi                    ? LLVMCountIncoming(user)
                   : LLVMIsAReturnInst(user) ? 1
                                             : 2;
  struct set edges = {0};
  for (unsigned i = 0; i < count; i++) {
    LLVMValueRef input = LLVMGetOperand(user, i);
    if (set_has(&flow->carriers, input))
      continue;
    LLVMBasicBlockRef from = is_phi ? LLVMGetIncomingBlock(user, i) : NULL;
    if (from && !set_add(&edges, from))
      continue;
    build_before(from ? LLVMGetBasicBlockTerminator(from) : user);
    build_contribution(machine, input);
  }
}

void accumulate(struct machine *machine) {
  LLVMValueRef function = machine->function;
  LLVMTypeRef type = LLVMGetReturnType(LLVMGlobalGetValueType(function));
  /* Each edge into a join then leaves a block that leads nowhere else. */
  run_function_passes(function, "break-crit-edges");
  struct flow flow = {0};
  if (type == ir.none || !find_flow(machine, &flow))
    return;
  FOR_EACH (LLVMValueRef, carrier, flow.carriers.list)
    if (!is_used_once(carrier))
      return;

  build_at_entry(function);
  machine->total = new_local(type);
  if (flow.operations.count) {
    store_slot(machine->total, identity_of(flow.operations.items[0]));
    machine->combiner = new_combiner(machine, flow.operations.items[0]);
  }
  struct list instructions = instructions_of(function), spent = {0};
  FOR_EACH (LLVMValueRef, user, instructions) {
    bool passes_on =
        set_has(&flow.carriers, user) && callee_of(user) != function;
    if (passes_on || LLVMIsAReturnInst(user))
      divert_inputs(machine, &flow, user);
    if (passes_on)
      list_add(&spent, user);
  }
  FOR_EACH (LLVMValueRef, carrier, flow.carriers.list)
    LLVMReplaceAllUsesWith(carrier, LLVMGetUndef(type));
  FOR_EACH (LLVMValueRef, carrier, spent)
    replace_instruction(carrier, NULL);
}
