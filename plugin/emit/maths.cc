/* The maths builtins that have an exact form in LLVM's instructions. The rest
   are calls of the device's library. None of them sets errno. */
#include "plugin/emit/internal.h"

namespace emit {

static value real_argument(const gcall *call, unsigned number) {
  return convert(gimple_call_return_type(call), argument(call, number));
}

static value exactly(const gcall *call, const char *name) {
  std::vector<value> arguments(gimple_call_num_args(call));
  for (unsigned i = 0; i < arguments.size(); i++)
    arguments[i] = real_argument(call, i);
  return intrinsic(arguments[0].type, name, arguments);
}

static value rounded_to_integer(const gcall *call, const char *rounding) {
  value x = argument(call, 0);
  return convert(gimple_call_return_type(call),
                 intrinsic(x.type, rounding, {x}));
}

/* The classes of llvm.is.fpclass. */
enum { NAN_CLASSES = 0x3, INFINITE_CLASSES = 0x204, NORMAL_CLASSES = 0x108 };
enum { FINITE_CLASSES = 0x1f8, SIGNALING_CLASS = 0x1 };

static value in_classes(const gcall *call, unsigned classes) {
  return intrinsic(boolean_type_node, "is.fpclass",
                   {argument(call, 0), integer(unsigned_type_node, classes)});
}

static value sign_bit(const value &x) {
  tree bits = build_nonstandard_integer_type(size_of(x.type) * 8, false);
  return compare(LT_EXPR, reinterpret(bits, x), zero(bits));
}

static value constant_power(value base, HOST_WIDE_INT exponent) {
  tree type = base.type;
  value one = constant(build_one_cst(type)), result = one;
  for (unsigned HOST_WIDE_INT rest = absu_hwi(exponent); rest; rest /= 2) {
    if (rest % 2)
      result = binary(MULT_EXPR, type, result, base);
    if (rest > 1)
      base = binary(MULT_EXPR, type, base, base);
  }
  return exponent < 0 ? binary(RDIV_EXPR, type, one, result) : result;
}

static value integer_power(const gcall *call) {
  value base = real_argument(call, 0);
  tree exponent = gimple_call_arg(call, 1);
  if (tree_fits_shwi_p(exponent))
    return constant_power(base, tree_to_shwi(exponent));
  return call_library(base.type,
                      is_double(base.type) ? "__powidf2" : "__powisf2",
                      {base, evaluate(exponent)});
}

/* Multiplies out a whole exponent where GCC would: where that rounds only
   once, or where the user has allowed more. */
static bool real_power(const gcall *call, value *result) {
  const HOST_WIDE_INT largest_expanded = 64;
  tree exponent = gimple_call_arg(call, 1);
  HOST_WIDE_INT whole;
  if (TREE_CODE(exponent) != REAL_CST ||
      !real_isinteger(TREE_REAL_CST_PTR(exponent), &whole))
    return false;
  if (flag_unsafe_math_optimizations ? absu_hwi(whole) > largest_expanded
                                     : whole < -1 || whole > 2)
    return false;
  *result = constant_power(real_argument(call, 0), whole);
  return true;
}

/* GCC turns sincos into this. */
static value unit_complex(const gcall *call) {
  value x = argument(call, 0);
  const char *suffix = is_double(x.type) ? "" : "f";
  return from_lanes(gimple_call_return_type(call),
                    {call_library(x.type, join("cos", suffix), {x}),
                     call_library(x.type, join("sin", suffix), {x})});
}

#define REAL(NAME) CFN_BUILT_IN_##NAME : case CFN_BUILT_IN_##NAME##F

#define EXACT(NAME, name)                                                      \
  case CFN_##NAME:                                                             \
  case CFN_BUILT_IN_##NAME##F16:                                               \
  case CFN_BUILT_IN_##NAME##F32:                                               \
  case CFN_BUILT_IN_##NAME##F64:                                               \
  case CFN_BUILT_IN_##NAME##F32X:                                              \
  case REAL(NAME):                                                             \
    return name

static const char *exact_intrinsic(combined_fn function) {
  switch (function) {
    EXACT(SQRT, "sqrt");
    EXACT(FLOOR, "floor");
    EXACT(CEIL, "ceil");
    EXACT(TRUNC, "trunc");
    EXACT(RINT, "rint");
    EXACT(NEARBYINT, "nearbyint");
    EXACT(ROUND, "round");
    EXACT(ROUNDEVEN, "roundeven");
    EXACT(FMIN, "minnum");
    EXACT(FMAX, "maxnum");
    EXACT(COPYSIGN, "copysign");
    EXACT(FMA, "fma");
  default:
    return nullptr;
  }
}

#define ROUNDING(NAME, name)                                                   \
  case REAL(I##NAME):                                                          \
  case REAL(L##NAME):                                                          \
  case REAL(LL##NAME):                                                         \
    return name

static const char *integer_rounding(combined_fn function) {
  switch (function) {
    ROUNDING(FLOOR, "floor");
    ROUNDING(CEIL, "ceil");
    ROUNDING(RINT, "rint");
    ROUNDING(ROUND, "round");
  default:
    return nullptr;
  }
}

static bool compute_maths(const gcall *call, combined_fn function,
                          value *result) {
  if (is_signaling_test(function)) {
    *result = in_classes(call, SIGNALING_CLASS);
    return true;
  }
  switch (function) {
  case REAL(POW):
    return real_power(call, result);
  case REAL(POWI):
    *result = integer_power(call);
    return true;
  case REAL(CEXPI):
    *result = unit_complex(call);
    return true;
  case REAL(SIGNBIT):
    *result = sign_bit(argument(call, 0));
    return true;
  case REAL(ISNAN):
    *result = in_classes(call, NAN_CLASSES);
    return true;
  case REAL(ISINF):
    *result = in_classes(call, INFINITE_CLASSES);
    return true;
  case REAL(FINITE):
  case CFN_BUILT_IN_ISFINITE:
    *result = in_classes(call, FINITE_CLASSES);
    return true;
  case CFN_BUILT_IN_ISNORMAL:
    *result = in_classes(call, NORMAL_CLASSES);
    return true;
  default:
    if (const char *name = exact_intrinsic(function))
      *result = exactly(call, name);
    else if (const char *rounding = integer_rounding(function))
      *result = rounded_to_integer(call, rounding);
    else
      return false;
    return true;
  }
}

bool translate_maths(gcall *call, combined_fn function) {
  if (gimple_call_num_args(call) == 0)
    return false;
  tree type = TREE_TYPE(gimple_call_arg(call, 0));
  if (!FLOAT_TYPE_P(type) || is_wide_real(type))
    return false;
  value result;
  if (const char *missing = missing_arithmetic(type))
    unsupported(missing);
  else if (compute_maths(call, function, &result))
    set_result(call, result);
  else
    return false;
  return true;
}

} // namespace emit
