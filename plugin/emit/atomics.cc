/* GCC's __atomic and __sync builtins, and the plugin's heddle_atomic calls.
   Every operation is relaxed, between the fences that its order calls for:
   LLVM's NVPTX back end drops the order of an atomicrmw. */
#include "plugin/emit/internal.h"

#include "markers.h"

namespace emit {

#define DEVICE_SCOPE " syncscope(\"device\") "
#define RELAXED DEVICE_SCOPE "monotonic"

static constexpr unsigned bit(memmodel order) { return 1U << order; }

static constexpr unsigned RELEASING =
    bit(MEMMODEL_RELEASE) | bit(MEMMODEL_ACQ_REL);
static constexpr unsigned ACQUIRING =
    bit(MEMMODEL_CONSUME) | bit(MEMMODEL_ACQUIRE) | bit(MEMMODEL_ACQ_REL);
static constexpr unsigned SEQUENTIAL = bit(MEMMODEL_SEQ_CST);

static tree order_constant(memmodel order) {
  return build_int_cst(integer_type_node, order);
}

/* A fence if ORDER is one of ORDERS. std::atomic's order is a variable until
   LLVM inlines it. */
static void fence_if(tree order, unsigned orders, const char *strength) {
  if (TREE_CODE(order) == INTEGER_CST) {
    if (orders & bit(memmodel_base(TREE_INT_CST_LOW(order))))
      perform("fence" DEVICE_SCOPE, strength);
    return;
  }
  tree type = unsigned_type_node;
  value base = binary(BIT_AND_EXPR, type, evaluate(order), integer(type, 7));
  value shifted = binary(RSHIFT_EXPR, type, integer(type, orders), base);
  string after = begin_if(convert(boolean_type_node, shifted));
  perform("fence" DEVICE_SCOPE, strength);
  end_if(after);
}

static void fence_before(tree order) {
  fence_if(order, SEQUENTIAL, "seq_cst");
  fence_if(order, RELEASING, "acq_rel");
}

static void fence_after(tree order) {
  fence_if(order, ACQUIRING | SEQUENTIAL, "acq_rel");
}

void compiler_barrier() {
  perform("call void asm sideeffect \"\", \"~{memory}\"() nounwind");
}

namespace {

struct atomic_call {
  gcall *call;
  tree type; /* of the object */
  string pointer;
  tree order;
};

} // namespace

static string alignment(const atomic_call &atomic) {
  return join(", align ", size_of(atomic.type));
}

static value operand(const atomic_call &atomic, unsigned number) {
  return convert(atomic.type, argument(atomic.call, number));
}

static value update(const atomic_call &atomic, const string &opcode,
                    const value &change) {
  fence_before(atomic.order);
  bool may_regroup = is_device_real(atomic.type) && flag_associative_math;
  string old =
      compute("atomicrmw ", opcode, " ptr ", atomic.pointer, ", ", change,
              RELAXED, alignment(atomic),
              may_regroup ? ", !" HEDDLE_ASSOCIATIVE_METADATA " !{}" : "");
  fence_after(atomic.order);
  return {atomic.type, old};
}

static void fetch_then_apply(const atomic_call &atomic, const char *opcode) {
  set_result(atomic.call, update(atomic, opcode, operand(atomic, 1)));
}

static void apply_then_fetch(const atomic_call &atomic, const char *opcode) {
  value change = operand(atomic, 1);
  value old = update(atomic, opcode, change);
  bool is_nand = strcmp(opcode, "nand") == 0;
  value result = {atomic.type, compute(is_nand ? "and" : opcode, " ", old, ", ",
                                       change.text)};
  set_result(atomic.call,
             is_nand ? unary(BIT_NOT_EXPR, atomic.type, result) : result);
}

static void atomic_load(const atomic_call &atomic, const char *) {
  fence_before(atomic.order);
  string loaded = compute("load atomic ", register_type(atomic.type), ", ptr ",
                          atomic.pointer, RELAXED, alignment(atomic));
  fence_after(atomic.order);
  set_result(atomic.call, {atomic.type, loaded});
}

static void store_value(const atomic_call &atomic, const value &stored) {
  fence_before(atomic.order);
  perform("store atomic ", stored, ", ptr ", atomic.pointer, RELAXED,
          alignment(atomic));
}

static void atomic_store(const atomic_call &atomic, const char *) {
  store_value(atomic, operand(atomic, 1));
}

static void atomic_clear(const atomic_call &atomic, const char *) {
  store_value(atomic, zero(atomic.type));
}

static void test_and_set(const atomic_call &atomic, const char *) {
  value old = update(atomic, "xchg", integer(atomic.type, 1));
  set_result(atomic.call, compare(NE_EXPR, old, zero(atomic.type)));
}

namespace {

struct exchange {
  value old, succeeded;
};

} // namespace

static exchange compare_exchange(const atomic_call &atomic,
                                 const value &expected, tree failure_order) {
  value desired = operand(atomic, 2);
  fence_before(atomic.order);
  string pair = compute("cmpxchg ptr ", atomic.pointer, ", ", expected, ", ",
                        desired, RELAXED " monotonic", alignment(atomic));
  fence_after(atomic.order);
  if (failure_order && !operand_equal_p(failure_order, atomic.order))
    fence_after(failure_order);
  string part =
      join("extractvalue {", register_type(atomic.type), ", i1} ", pair, ", ");
  return {{atomic.type, compute(part, 0)},
          {boolean_type_node, compute(part, 1)}};
}

static void swap_for_flag(const atomic_call &atomic, const char *) {
  set_result(atomic.call,
             compare_exchange(atomic, operand(atomic, 1), NULL_TREE).succeeded);
}

static void swap_for_value(const atomic_call &atomic, const char *) {
  set_result(atomic.call,
             compare_exchange(atomic, operand(atomic, 1), NULL_TREE).old);
}

static void swap_through_pointer(const atomic_call &atomic, const char *) {
  place expected = {argument(atomic.call, 1).text, align_of(atomic.type)};
  exchange result = compare_exchange(atomic, load(expected, atomic.type),
                                     gimple_call_arg(atomic.call, 5));
  string after =
      begin_if(unary(BIT_NOT_EXPR, boolean_type_node, result.succeeded));
  store(expected, result.old);
  end_if(after);
  set_result(atomic.call, result.succeeded);
}

/* The operand that holds the order, or else the order itself. */
enum { SYNC_FULL = -1, SYNC_ACQUIRE = -2, SYNC_RELEASE = -3 };

#define ARITHMETIC(NAME, opcode)                                               \
  {BUILT_IN_ATOMIC_FETCH_##NAME##_1, fetch_then_apply, opcode, 2},             \
      {BUILT_IN_ATOMIC_##NAME##_FETCH_1, apply_then_fetch, opcode, 2},         \
      {BUILT_IN_SYNC_FETCH_AND_##NAME##_1, fetch_then_apply, opcode,           \
       SYNC_FULL},                                                             \
  {                                                                            \
    BUILT_IN_SYNC_##NAME##_AND_FETCH_1, apply_then_fetch, opcode, SYNC_FULL    \
  }

/* Each is the first of a family for 1, 2, 4, 8 and 16 bytes. */
static const struct family {
  built_in_function first;
  void (*translate)(const atomic_call &, const char *opcode);
  const char *opcode;
  int order;
} families[] = {
    ARITHMETIC(ADD, "add"),
    ARITHMETIC(SUB, "sub"),
    ARITHMETIC(AND, "and"),
    ARITHMETIC(OR, "or"),
    ARITHMETIC(XOR, "xor"),
    ARITHMETIC(NAND, "nand"),
    {BUILT_IN_ATOMIC_EXCHANGE_1, fetch_then_apply, "xchg", 2},
    {BUILT_IN_ATOMIC_LOAD_1, atomic_load, nullptr, 1},
    {BUILT_IN_ATOMIC_STORE_1, atomic_store, nullptr, 2},
    {BUILT_IN_ATOMIC_COMPARE_EXCHANGE_1, swap_through_pointer, nullptr, 4},
    {BUILT_IN_SYNC_BOOL_COMPARE_AND_SWAP_1, swap_for_flag, nullptr, SYNC_FULL},
    {BUILT_IN_SYNC_VAL_COMPARE_AND_SWAP_1, swap_for_value, nullptr, SYNC_FULL},
    {BUILT_IN_SYNC_LOCK_TEST_AND_SET_1, fetch_then_apply, "xchg", SYNC_ACQUIRE},
    {BUILT_IN_SYNC_LOCK_RELEASE_1, atomic_clear, nullptr, SYNC_RELEASE},
};

static const int FAMILY_SIZE = 5, LARGEST_ATOMIC = 8;

static atomic_call describe(gcall *call, tree type, int order) {
  return {call, type, evaluate_as(ptr_type_node, gimple_call_arg(call, 0)).text,
          order >= 0              ? gimple_call_arg(call, order)
          : order == SYNC_ACQUIRE ? order_constant(MEMMODEL_ACQUIRE)
          : order == SYNC_RELEASE ? order_constant(MEMMODEL_RELEASE)
                                  : order_constant(MEMMODEL_SEQ_CST)};
}

static tree atomic_type(unsigned size) {
  return build_nonstandard_integer_type(size * BITS_PER_UNIT, true);
}

void translate_internal_compare_exchange(gcall *call) {
  /* The fourth operand is the size, plus 256 if the exchange is weak. */
  unsigned size = tree_to_uhwi(gimple_call_arg(call, 3)) % 256;
  if (size > LARGEST_ATOMIC) {
    unsupported(join("an atomic comparison of ", size, " bytes"));
    return;
  }
  atomic_call atomic = describe(call, atomic_type(size), 4);
  exchange result =
      compare_exchange(atomic, operand(atomic, 1), gimple_call_arg(call, 5));
  if (tree target = gimple_call_lhs(call))
    assign(target,
           make_complex(TREE_TYPE(target), result.old, result.succeeded));
}

static void thread_fence(tree order) {
  fence_if(order, SEQUENTIAL, "seq_cst");
  fence_if(order, ACQUIRING | RELEASING, "acq_rel");
}

static bool translate_unsized(gcall *call, built_in_function code) {
  switch (code) {
  case BUILT_IN_ATOMIC_TEST_AND_SET:
    test_and_set(describe(call, atomic_type(1), 1), nullptr);
    return true;
  case BUILT_IN_ATOMIC_CLEAR:
    atomic_clear(describe(call, atomic_type(1), 1), nullptr);
    return true;
  case BUILT_IN_ATOMIC_THREAD_FENCE:
    thread_fence(gimple_call_arg(call, 0));
    return true;
  case BUILT_IN_SYNC_SYNCHRONIZE:
    thread_fence(order_constant(MEMMODEL_SEQ_CST));
    return true;
  case BUILT_IN_ATOMIC_SIGNAL_FENCE:
    compiler_barrier();
    return true;
  default:
    return false;
  }
}

/* heddle_atomic_OPERATION_TYPE(pointer, value, order) gives the old value. */
static bool translate_named(gcall *call, const string &name) {
  static const std::map<string, const char *> opcodes = {
      {"heddle_atomic_add_f", "fadd"},
      {"heddle_atomic_min_i", "min"},
      {"heddle_atomic_max_i", "max"},
      {"heddle_atomic_min_u", "umin"},
      {"heddle_atomic_max_u", "umax"}};
  for (const auto &[stem, opcode] : opcodes) {
    if (name != stem + "32" && name != stem + "64")
      continue;
    tree type = TREE_TYPE(gimple_call_arg(call, 1));
    fetch_then_apply(describe(call, type, 2), opcode);
    return true;
  }
  return false;
}

bool translate_atomic(gcall *call, tree callee) {
  if (!fndecl_built_in_p(callee, BUILT_IN_NORMAL))
    return gimple_call_num_args(call) == 3 &&
           translate_named(call, symbol_name(callee));
  built_in_function code = DECL_FUNCTION_CODE(callee);
  for (const family &row : families) {
    int member = code - row.first;
    if (member < 0 || member >= FAMILY_SIZE)
      continue;
    /* The device library has the larger ones. */
    if (1 << member > LARGEST_ATOMIC)
      return false;
    row.translate(describe(call, atomic_type(1U << member), row.order),
                  row.opcode);
    return true;
  }
  return translate_unsized(call, code);
}

} // namespace emit
