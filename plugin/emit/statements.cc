/* The statements that do not end a block. */
#include "plugin/emit/internal.h"

#include <fnmatch.h>

namespace emit {

/* A condition may be a comparison of its own. */
static value condition_of(tree node) {
  if (!COMPARISON_CLASS_P(node))
    return evaluate(node);
  value left = evaluate(TREE_OPERAND(node, 0));
  return binary(TREE_CODE(node), TREE_TYPE(node), left,
                evaluate(TREE_OPERAND(node, 1)));
}

static value with_bits_inserted(const gassign *statement) {
  value whole = evaluate(gimple_assign_rhs1(statement));
  value part = evaluate(gimple_assign_rhs2(statement));
  HOST_WIDE_INT first = tree_to_shwi(gimple_assign_rhs3(statement));
  place copy = temporary(whole.type);
  store(copy, whole);
  place field = displaced(copy, first / BITS_PER_UNIT);
  if (is_integer(part.type)) {
    field.bit_offset = first % BITS_PER_UNIT;
    field.bit_count = TYPE_PRECISION(part.type);
  }
  store(field, part);
  return load(copy, whole.type);
}

static value ternary(const gassign *statement, tree type) {
  tree_code code = gimple_assign_rhs_code(statement);
  if (code == BIT_INSERT_EXPR)
    return with_bits_inserted(statement);
  value first = condition_of(gimple_assign_rhs1(statement));
  value second = evaluate(gimple_assign_rhs2(statement));
  value third = evaluate(gimple_assign_rhs3(statement));
  if (code == COND_EXPR || code == VEC_COND_EXPR)
    return choose(first, convert(type, second), third);
  if (code == VEC_PERM_EXPR)
    return vector_permute(type, first, second, third);
  return unsupported(join("operator ", get_tree_code_name(code)), type);
}

static value right_side(const gassign *statement, tree type) {
  tree_code code = gimple_assign_rhs_code(statement);
  if (gimple_assign_rhs_class(statement) == GIMPLE_TERNARY_RHS)
    return ternary(statement, type);
  value first = evaluate(gimple_assign_rhs1(statement));
  switch (gimple_assign_rhs_class(statement)) {
  case GIMPLE_UNARY_RHS:
    return unary(code, type, first);
  case GIMPLE_BINARY_RHS:
    return binary(code, type, first, evaluate(gimple_assign_rhs2(statement)));
  default:
    return first;
  }
}

/* The plugin marks the variables that a narrowed number is known to fit, which
   keeps an int iteration variable affine in a 64-bit index. */
static bool is_exact_narrowing(const gassign *statement) {
  tree target = gimple_assign_lhs(statement);
  tree from = TREE_TYPE(gimple_assign_rhs1(statement));
  return CONVERT_EXPR_CODE_P(gimple_assign_rhs_code(statement)) &&
         DECL_P(target) && has_attribute(target, TAG_EXACT) &&
         is_integer(from) && is_integer(TREE_TYPE(target)) &&
         TYPE_PRECISION(TREE_TYPE(target)) < TYPE_PRECISION(from);
}

static value narrowed_exactly(tree type, const value &operand) {
  return {type, compute("trunc ", TYPE_UNSIGNED(type) ? "nuw " : "nsw ",
                        operand, " to ", register_type(type))};
}

/* A region finds a section's array by stepping back from the address in its
   slot. That leaves the mapped object, and may give a null pointer. */
static bool steps_back_from_slot(const gassign *statement) {
  enum { MOST_STATEMENTS_BETWEEN = 6 }; /* which compute the distance */
  if (gimple_assign_rhs_code(statement) != POINTER_PLUS_EXPR)
    return false;
  tree base = gimple_assign_rhs1(statement);
  const gimple *load = statement->prev;
  for (int i = 0; i < MOST_STATEMENTS_BETWEEN && gimple_get_lhs(load) != base;
       i++)
    load = load->prev;
  if (!gimple_assign_single_p(load) || gimple_assign_lhs(load) != base)
    return false;
  tree slot = gimple_assign_rhs1(load);
  tree record = TREE_CODE(slot) == COMPONENT_REF
                    ? TYPE_IDENTIFIER(DECL_CONTEXT(TREE_OPERAND(slot, 1)))
                    : NULL_TREE;
  return record && startswith(IDENTIFIER_POINTER(record), ".omp_data_t");
}

static value step_out_of_bounds(const gassign *statement, tree type) {
  value base = convert(type, evaluate(gimple_assign_rhs1(statement)));
  value bytes = convert(ssizetype, evaluate(gimple_assign_rhs2(statement)));
  return {type, compute("getelementptr i8, ", base, ", ", bytes)};
}

static void translate_assignment(const gassign *statement) {
  tree target = gimple_assign_lhs(statement);
  if (gimple_clobber_p(statement)) {
    if (VAR_P(target) && is_aggregate(TREE_TYPE(target)) &&
        !pointer_to_local(target).empty())
      perform("call void @llvm.lifetime.end(ptr ", pointer_to_local(target),
              ")");
    return;
  }
  if (is_aggregate(TREE_TYPE(target)))
    assign_object(target, gimple_assign_rhs1(statement));
  else if (is_exact_narrowing(statement))
    assign(target, narrowed_exactly(TREE_TYPE(target),
                                    evaluate(gimple_assign_rhs1(statement))));
  else if (steps_back_from_slot(statement))
    assign(target, step_out_of_bounds(statement, TREE_TYPE(target)));
  else
    assign(target, right_side(statement, TREE_TYPE(target)));
}

/* An empty template only hides values from the optimiser: an output keeps the
   value of the input that is tied to it. */
static void translate_assembly(const gasm *statement) {
  const char *text = gimple_asm_string(statement);
  text += strspn(text, " \t\n");
  /* A device has none of an x86's features or caches. */
  if (fnmatch("?(xchg*;*( ))cpuid?(;*( )xchg*)", text, FNM_EXTMATCH) == 0) {
    for (unsigned i = 0; i < gimple_asm_noutputs(statement); i++)
      assign(TREE_VALUE(gimple_asm_output_op(statement, i)),
             zero(integer_type_node));
    return;
  }
  bool is_comment = *text == '#' && !strchr(text, '\n');
  if (*text && !is_comment) {
    unsupported("inline assembly");
    return;
  }
  std::vector<std::pair<tree, value>> outputs;
  for (unsigned i = 0; i < gimple_asm_ninputs(statement); i++) {
    tree input = gimple_asm_input_op(statement, i);
    const char *constraint =
        TREE_STRING_POINTER(TREE_VALUE(TREE_PURPOSE(input)));
    if (!ISDIGIT(*constraint))
      continue;
    tree output = TREE_VALUE(
        gimple_asm_output_op(statement, strtoul(constraint, nullptr, 10)));
    if (is_aggregate(TREE_TYPE(output)))
      assign_object(output, TREE_VALUE(input));
    else
      outputs.emplace_back(output, evaluate(TREE_VALUE(input)));
  }
  for (const auto &[output, result] : outputs)
    assign(output, size_of(TREE_TYPE(output)) == size_of(result.type)
                       ? reinterpret(TREE_TYPE(output), result)
                       : result);
  if (gimple_asm_clobbers_memory_p(statement))
    compiler_barrier();
}

void translate_statement(gimple *statement) {
  switch (gimple_code(statement)) {
  case GIMPLE_ASSIGN:
    translate_assignment(as_a<gassign *>(statement));
    break;
  case GIMPLE_CALL:
    translate_call(as_a<gcall *>(statement));
    break;
  case GIMPLE_ASM:
    translate_assembly(as_a<gasm *>(statement));
    break;
  case GIMPLE_LABEL:
  case GIMPLE_NOP:
  case GIMPLE_PREDICT:
    break;
  default:
    unsupported(gimple_code_name[gimple_code(statement)]);
  }
}

} // namespace emit
