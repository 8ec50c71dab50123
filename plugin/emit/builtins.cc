/* GCC's builtins and internal functions, apart from maths and atomics. */
#include "plugin/emit/internal.h"

namespace emit {

value argument(const gcall *call, unsigned number) {
  return evaluate(gimple_call_arg(call, number));
}

void set_result(const gcall *call, const value &result) {
  assign(gimple_call_lhs(call), result);
}

static void do_nothing(gcall *) {}

template <unsigned number> static void give_argument(gcall *call) {
  set_result(call, argument(call, number));
}

static void give_null(gcall *call) { set_result(call, zero(ptr_type_node)); }

template <int number> static void give_integer(gcall *call) {
  set_result(call, integer(integer_type_node, number));
}

static void trap(gcall *) { perform("call void @llvm.trap()"); }

/* For a number, the link step answers once it has inlined. */
static void constant_p(gcall *call) {
  tree operand = gimple_call_arg(call, 0), type = TREE_TYPE(operand);
  if (is_integer(type) || is_device_real(type))
    set_result(
        call, intrinsic(boolean_type_node, "is.constant", {evaluate(operand)}));
  else
    set_result(call, integer(integer_type_node, CONSTANT_CLASS_P(operand)));
}

/* Kinds 0 and 1 ask for an upper bound, 2 and 3 for a lower one. */
static void unknown_object_size(gcall *call) {
  bool is_lower = TREE_INT_CST_LOW(gimple_call_arg(call, 1)) & 2;
  set_result(call, integer(sizetype, is_lower ? 0 : -1));
}

static void expect(gcall *call) {
  value actual = argument(call, 0);
  value likely = convert(actual.type, argument(call, 1));
  set_result(call, intrinsic(actual.type, "expect", {actual, likely}));
}

static void assume_aligned(gcall *call) {
  value pointer = argument(call, 0);
  tree align = gimple_call_arg(call, 1);
  if (gimple_call_num_args(call) == 2 && integer_pow2p(align))
    perform("call void @llvm.assume(i1 true) [\"align\"(", pointer, ", ",
            evaluate(align), ")]");
  set_result(call, pointer);
}

/* A zero gives the width, as the GPU's instructions do. */
static value count_zeros(const char *name, const value &x) {
  return intrinsic(x.type, name, {x, zero(boolean_type_node)});
}

static void leading_zeros(gcall *call) {
  set_result(call, count_zeros("ctlz", argument(call, 0)));
}

static void trailing_zeros(gcall *call) {
  set_result(call, count_zeros("cttz", argument(call, 0)));
}

static void first_set_bit(gcall *call) {
  value x = argument(call, 0);
  value position =
      binary(PLUS_EXPR, x.type, count_zeros("cttz", x), integer(x.type, 1));
  set_result(call, choose(x, position, zero(x.type)));
}

static void redundant_sign_bits(gcall *call) {
  value x = argument(call, 0);
  value inverse = unary(BIT_NOT_EXPR, x.type, x);
  value positive = choose(compare(LT_EXPR, x, zero(x.type)), inverse, x);
  set_result(call, binary(MINUS_EXPR, x.type, count_zeros("ctlz", positive),
                          integer(x.type, 1)));
}

static void population_count(gcall *call) {
  value x = argument(call, 0);
  set_result(call, intrinsic(x.type, "ctpop", {x}));
}

static void parity(gcall *call) {
  value x = argument(call, 0);
  set_result(call, convert(boolean_type_node, intrinsic(x.type, "ctpop", {x})));
}

static void swap_bytes(gcall *call) {
  value x = convert(gimple_call_return_type(call), argument(call, 0));
  set_result(call, intrinsic(x.type, "bswap", {x}));
}

static void absolute_value(gcall *call) {
  value x = argument(call, 0);
  set_result(call, unary(ABS_EXPR, x.type, x));
}

static string exact_operand(const value &operand, unsigned width) {
  return resize(operand.text, TYPE_PRECISION(operand.type), width,
                !TYPE_UNSIGNED(operand.type));
}

/* Computes at a width that cannot overflow, and sees if the result fits. The
   operands and the result may have three different types. */
template <tree_code code> static void checked_arithmetic(gcall *call) {
  tree target = gimple_call_lhs(call);
  if (!target)
    return;
  tree type = TREE_TYPE(TREE_TYPE(target));
  value left = argument(call, 0), right = argument(call, 1);
  unsigned widest = MAX(TYPE_PRECISION(type), MAX(TYPE_PRECISION(left.type),
                                                  TYPE_PRECISION(right.type)));
  bool same_signs = TYPE_UNSIGNED(left.type) == TYPE_UNSIGNED(type) &&
                    TYPE_UNSIGNED(right.type) == TYPE_UNSIGNED(type);
  unsigned width = (code == MULT_EXPR && !same_signs ? 4 : 2) * MAX(widest, 2);
  string a = exact_operand(left, width), b = exact_operand(right, width);
  const char *opcode = code == MULT_EXPR   ? "mul"
                       : code == PLUS_EXPR ? "add"
                                           : "sub";
  string exact = compute(opcode, " i", width, " ", a, ", ", b);
  value result = {type, resize(exact, width, TYPE_PRECISION(type), false)};
  value overflows = {boolean_type_node,
                     compute("icmp ne i", width, " ", exact, ", ",
                             exact_operand(result, width))};
  assign(target, make_complex(TREE_TYPE(target), result, overflows));
}

/* In C, memcpy is the way to reach misaligned data, whatever the pointer's
   type. Fortran's calls are the compiler's own, on whole arrays. */
static place bytes_at(const gcall *call, unsigned number) {
  tree pointer = gimple_call_arg(call, number);
  bool is_typed = lang_GNU_Fortran() && POINTER_TYPE_P(TREE_TYPE(pointer));
  return {evaluate_as(ptr_type_node, pointer).text,
          is_typed ? align_of(TREE_TYPE(TREE_TYPE(pointer))) : 1};
}

static void copy_memory(gcall *call) {
  place to = bytes_at(call, 0), from = bytes_at(call, 1);
  copy_bytes(to, from, argument(call, 2));
  set_result(call, {ptr_type_node, to.pointer});
}

static void move_memory(gcall *call) {
  value to = argument(call, 0), from = argument(call, 1);
  perform("call void @llvm.memmove(", to, ", ", from, ", ", argument(call, 2),
          ", i1 false)");
  set_result(call, to);
}

static void set_memory(gcall *call) {
  place to = bytes_at(call, 0);
  value byte = convert(unsigned_char_type_node, argument(call, 1));
  perform("call void @llvm.memset(ptr align ", to.align, " ", to.pointer, ", ",
          byte, ", ", argument(call, 2), ", i1 false)");
  set_result(call, {ptr_type_node, to.pointer});
}

static void allocate_on_stack(gcall *call) {
  const unsigned long malloc_align = 16;
  unsigned long align = malloc_align;
  if (gimple_call_num_args(call) > 1)
    align = tree_to_uhwi(gimple_call_arg(call, 1)) / BITS_PER_UNIT;
  set_result(call, {ptr_type_node, compute("alloca i8, ", argument(call, 0),
                                           ", align ", (long)align)});
}

static void save_stack(gcall *call) {
  set_result(call, intrinsic(ptr_type_node, "stacksave", {}));
}

static void restore_stack(gcall *call) {
  perform("call void @llvm.stackrestore(", argument(call, 0), ")");
}

/* A device cannot make code, so a trampoline only holds a function's address,
   which serves if the function ignores its static chain. */
static void make_trampoline(gcall *call) {
  tree function = gimple_call_arg(call, 1);
  if (TREE_CODE(function) != ADDR_EXPR ||
      uses_static_chain(TREE_OPERAND(function, 0))) {
    unsupported("the address of a nested function that uses its parent's "
                "variables");
    return;
  }
  place trampoline = bytes_at(call, 0);
  store(trampoline, evaluate(function));
}

static void read_trampoline(gcall *call) {
  set_result(call, load(bytes_at(call, 0), ptr_type_node));
}

static void refuse_long_jump(gcall *) { unsupported("longjmp"); }

static void refuse_nonlocal_goto(gcall *) {
  unsupported("a goto out of a nested function");
}

#define BUILTIN(NAME, translate) {CFN_BUILT_IN_##NAME, translate}
#define INTEGER_BUILTINS(NAME, translate)                                      \
  BUILTIN(NAME, translate), BUILTIN(NAME##L, translate),                       \
      BUILTIN(NAME##LL, translate), BUILTIN(NAME##IMAX, translate)

static const struct {
  combined_fn function;
  void (*translate)(gcall *);
} builtins[] = {
    INTEGER_BUILTINS(CLZ, leading_zeros),
    INTEGER_BUILTINS(CTZ, trailing_zeros),
    INTEGER_BUILTINS(FFS, first_set_bit),
    INTEGER_BUILTINS(CLRSB, redundant_sign_bits),
    INTEGER_BUILTINS(POPCOUNT, population_count),
    INTEGER_BUILTINS(PARITY, parity),
    BUILTIN(BSWAP16, swap_bytes),
    BUILTIN(BSWAP32, swap_bytes),
    BUILTIN(BSWAP64, swap_bytes),
    BUILTIN(BSWAP128, swap_bytes),
    BUILTIN(ABS, absolute_value),
    BUILTIN(LABS, absolute_value),
    BUILTIN(LLABS, absolute_value),
    {CFN_ADD_OVERFLOW, checked_arithmetic<PLUS_EXPR>},
    {CFN_SUB_OVERFLOW, checked_arithmetic<MINUS_EXPR>},
    {CFN_MUL_OVERFLOW, checked_arithmetic<MULT_EXPR>},
    {CFN_VEC_CONVERT, give_argument<0>},
    {CFN_ATOMIC_COMPARE_EXCHANGE, translate_internal_compare_exchange},

    BUILTIN(MEMCPY, copy_memory),
    BUILTIN(MEMMOVE, move_memory),
    BUILTIN(MEMSET, set_memory),
    BUILTIN(ALLOCA, allocate_on_stack),
    BUILTIN(ALLOCA_WITH_ALIGN, allocate_on_stack),
    BUILTIN(ALLOCA_WITH_ALIGN_AND_MAX, allocate_on_stack),
    BUILTIN(STACK_SAVE, save_stack),
    BUILTIN(STACK_RESTORE, restore_stack),
    {CFN_BUILT_IN_VA_START, translate_va_start},
    BUILTIN(VA_COPY, translate_va_copy),
    BUILTIN(VA_END, do_nothing),
    {CFN_VA_ARG, translate_va_arg},

    BUILTIN(TRAP, trap),
    BUILTIN(UNREACHABLE, do_nothing), /* its block has no successor */
    BUILTIN(INIT_TRAMPOLINE, make_trampoline),
    BUILTIN(ADJUST_TRAMPOLINE, read_trampoline),
    BUILTIN(LONGJMP, refuse_long_jump),
    BUILTIN(SETJMP_SETUP, refuse_long_jump),
    BUILTIN(NONLOCAL_GOTO, refuse_nonlocal_goto),
    BUILTIN(DWARF_CFA, give_integer<0>), /* a nested function's, for -g */
    BUILTIN(EH_POINTER, give_integer<0>),
    BUILTIN(EH_FILTER, give_integer<0>),
    BUILTIN(EH_COPY_VALUES, do_nothing),

    /* Hints. */
    BUILTIN(EXPECT, expect),
    BUILTIN(EXPECT_WITH_PROBABILITY, give_argument<0>),
    {CFN_BUILTIN_EXPECT, expect},
    BUILTIN(ASSUME_ALIGNED, assume_aligned),
    BUILTIN(CONSTANT_P, constant_p),
    BUILTIN(OBJECT_SIZE, unknown_object_size),
    BUILTIN(DYNAMIC_OBJECT_SIZE, unknown_object_size),
    BUILTIN(PREFETCH, do_nothing),
    {CFN_ANNOTATE, give_argument<0>},
    {CFN_LAUNDER, give_argument<0>},
    {CFN_FALLTHROUGH, do_nothing},
    {CFN_DEFERRED_INIT, do_nothing},

    /* A simd loop that was left to GCC has one lane. */
    {CFN_GOMP_USE_SIMT, give_integer<0>},
    {CFN_GOMP_SIMD_LANE, give_integer<0>},
    {CFN_GOMP_SIMD_VF, give_integer<1>},
    {CFN_GOMP_SIMD_LAST_LANE, give_argument<1>},
    {CFN_GOMP_SIMD_ORDERED_START, do_nothing},
    {CFN_GOMP_SIMD_ORDERED_END, do_nothing},

    /* Sanitizers check the host alone. */
    {CFN_ASAN_MARK, do_nothing},
    {CFN_UBSAN_NULL, do_nothing},
    {CFN_UBSAN_BOUNDS, do_nothing},
    {CFN_UBSAN_VPTR, do_nothing},
    {CFN_TSAN_FUNC_EXIT, do_nothing},

    /* So does -finstrument-functions. GCC allows an unknown caller to be 0. */
    BUILTIN(PROFILE_FUNC_ENTER, do_nothing),
    BUILTIN(PROFILE_FUNC_EXIT, do_nothing),
    BUILTIN(RETURN_ADDRESS, give_null),
};

static bool translate_listed(gcall *call, combined_fn function) {
  for (const auto &row : builtins) {
    if (row.function == function) {
      row.translate(call);
      return true;
    }
  }
  return translate_maths(call, function);
}

void translate_internal_call(gcall *call) {
  internal_fn function = gimple_call_internal_fn(call);
  if (!is_assumption(function) &&
      !translate_listed(call, as_combined_fn(function)))
    unsupported(join("GCC's internal function ", internal_fn_name(function)));
}

bool translate_builtin(gcall *call, tree callee) {
  if (!fndecl_built_in_p(callee))
    return false;
  string name = symbol_name(callee);
  bool is_in_library = !has_prefix(name, "__builtin_");
  if (fndecl_built_in_p(callee, BUILT_IN_NORMAL)) {
    built_in_function code = DECL_FUNCTION_CODE(callee);
    if (code > BEGIN_SANITIZER_BUILTINS && code < END_SANITIZER_BUILTINS)
      return true;
    if (is_in_library && !gimple_builtin_call_types_compatible_p(call, callee))
      return false;
    if (translate_listed(call, as_combined_fn(code)))
      return true;
  }
  if (!is_in_library && !translate_x86_builtin(call, name))
    unsupported(name);
  return !is_in_library;
}

} // namespace emit
