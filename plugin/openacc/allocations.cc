/* An assignment to all of an allocatable array may reallocate it. But a region
   has only a copy of the descriptor, and its heap is not the host's. So the
   host reallocates first where it can, the device keeps the array's storage
   where the shape allows, and anything else stops the program. */
#include "plugin/openacc/openacc.h"

namespace openacc {

static bool is_any_loop(tree node) { return TREE_CODE(node) == LOOP_EXPR; }

/* Whether CODE is a part of an assignment that changes DESCRIPTOR. */
static bool is_reallocation(tree code, tree descriptor) {
  return (TREE_CODE(code) == BIND_EXPR || TREE_CODE(code) == COND_EXPR) &&
         !contains(code, is_any_loop) &&
         contains(code, [descriptor](tree node) {
           return TREE_CODE(node) == MODIFY_EXPR &&
                  operand_equal_p(whole_of(bare(TREE_OPERAND(node, 0))),
                                  descriptor);
         });
}

/* Of COUNT, SUM and their kin. gfortran's indices are named S. */
static bool is_integer_result(tree node) {
  return is_temporary(node) && TREE_CODE(TREE_TYPE(node)) == INTEGER_TYPE &&
         DECL_NAME(node) &&
         !startswith(IDENTIFIER_POINTER(DECL_NAME(node)), "S.");
}

/* Whether the new shape may rest on what a loop of STATEMENT finds. */
static bool counts_first(tree statement, tree descriptor) {
  bool has_counted = false, is_before = true;
  descend(&statement, [&](tree *node) {
    is_before &= !is_reallocation(*node, descriptor);
    has_counted |=
        is_before && is_any_loop(*node) && contains(*node, [](tree inner) {
          return TREE_CODE(inner) == MODIFY_EXPR &&
                 is_integer_result(TREE_OPERAND(inner, 0));
        });
    return is_before;
  });
  return has_counted;
}

/* Whether the right side of STATEMENT uses the array too. The left side reads
   its pointer and each bound once. */
static bool reads_old_array(tree statement, tree descriptor) {
  int data_reads = 0, bound_reads = 0;
  bool is_before = true;
  descend(&statement, [&](tree *node) {
    is_before &= !is_reallocation(*node, descriptor);
    if (is_before && operand_equal_p(whole_of(*node), descriptor)) {
      data_reads += is_descriptor_field(*node, "data");
      bound_reads += is_descriptor_field(*node, "ubound");
    }
    return is_before;
  });
  return data_reads > 1 || bound_reads > rank_of(TREE_TYPE(descriptor));
}

/* An assignment does so only if it reallocates. */
static bool sets_offset(tree node) {
  return TREE_CODE(node) == MODIFY_EXPR &&
         is_descriptor_field(TREE_OPERAND(node, 0), "offset");
}

static tree stop_for(tree array, tree statement) {
  input_location = EXPR_LOC_OR_LOC(statement, input_location);
  expanded_location place = expand_location(input_location);
  std::string where = "At line " + std::to_string(place.line) + " of file " +
                      (place.file ? place.file : "");
  std::string what = "A compute construct cannot allocate " +
                     quoted_name(array) +
                     " for the host, or change its shape; do that before the "
                     "construct";
  tree routine = declare_function(
      "_gfortran_runtime_error_at",
      build_varargs_function_type_list(void_type_node, const_ptr_type_node,
                                       const_ptr_type_node, NULL_TREE));
  TREE_THIS_VOLATILE(routine) = 1;
  return build_call_expr_loc(
      input_location, routine, 2,
      build_string_literal(where.size() + 1, where.c_str()),
      build_string_literal(what.size() + 1, what.c_str()));
}

/* They were for the loops, and the host's copies of them may be stale. */
static void drop_unused_values(tree *code) {
  std::map<tree, int> uses;
  descend(code, [&uses](tree *node) {
    uses[*node]++;
    return true;
  });
  descend(code, [&uses](tree *node) {
    if (TREE_CODE(*node) == MODIFY_EXPR &&
        is_temporary(TREE_OPERAND(*node, 0)) &&
        uses[TREE_OPERAND(*node, 0)] == 1 &&
        !TREE_SIDE_EFFECTS(TREE_OPERAND(*node, 1)))
      *node = build_empty_stmt(input_location);
    return true;
  });
}

tree hoist_reallocation(tree statement) {
  tree descriptor = NULL_TREE;
  descend(&statement, [&descriptor](tree *node) {
    if (TREE_CODE(*node) == MODIFY_EXPR && lang_GNU_Fortran() &&
        calls(bare(TREE_OPERAND(*node, 1)), BUILT_IN_REALLOC))
      descriptor = holder_of(bare(TREE_OPERAND(*node, 0)));
    return TREE_CODE(*node) != LOOP_EXPR && !is_loop(*node);
  });
  /* Only then does the statement change nothing but that array. */
  auto is_users_store = [descriptor](tree node) {
    tree result = TREE_CODE(node) == MODIFY_EXPR
                      ? root_of(TREE_OPERAND(node, 0))
                      : NULL_TREE;
    if (TREE_CODE(node) == CALL_EXPR)
      return !(get_callee_fndecl(node) &&
               fndecl_built_in_p(get_callee_fndecl(node))) &&
             !(call_expr_flags(node) & (ECF_CONST | ECF_NORETURN));
    return result && result != root_of(descriptor) &&
           !(VAR_P(result) && DECL_ARTIFICIAL(result));
  };
  if (!descriptor || contains(statement, is_users_store) ||
      counts_first(statement, descriptor))
    return NULL_TREE;
  tree host = copy_of(statement);
  if (!host)
    return NULL_TREE;
  /* For c = c(2:), the device would need the old array too. */
  bool must_keep_shape = reads_old_array(statement, descriptor);
  descend(&host, [&](tree *node) {
    if (is_any_loop(*node))
      *node = build_empty_stmt(input_location);
    if (must_keep_shape && sets_offset(*node) &&
        operand_equal_p(whole_of(TREE_OPERAND(*node, 0)), descriptor))
      *node = stop_for(descriptor, *node);
    return true;
  });
  descend(&statement, [&](tree *node) {
    if (is_reallocation(*node, descriptor))
      *node = build_empty_stmt(input_location);
    return !is_any_loop(*node);
  });
  drop_unused_values(&host);
  return host;
}

static tree extent_of(tree descriptor, int dimension) {
  tree all = member_named(unshare_expr(descriptor), "dim");
  tree own = build4(ARRAY_REF, TREE_TYPE(TREE_TYPE(all)), all,
                    size_int(dimension), NULL, NULL);
  tree distance = fold_build2(
      MINUS_EXPR, ssizetype,
      fold_convert(ssizetype, member_named(own, "ubound")),
      fold_convert(ssizetype, member_named(unshare_expr(own), "lbound")));
  return fold_convert(
      sizetype, fold_build2(MAX_EXPR, ssizetype, ssize_int(0),
                            size_binop(PLUS_EXPR, distance, ssize_int(1))));
}

/* The length of a string may change too. */
static bool has_fixed_elements(tree array) {
  tree type = element_type_of(TREE_TYPE(array));
  return int_size_in_bytes(type) > 0 &&
         !(TREE_CODE(type) == INTEGER_TYPE && TYPE_STRING_FLAG(type));
}

/* Copies RESULT to ARRAY if they have one shape, and else runs OTHERWISE. */
static tree copy_if_alike(tree array, tree result, tree otherwise) {
  auto data_of = [](tree descriptor) {
    return fold_convert(ptr_type_node,
                        member_named(unshare_expr(descriptor), "data"));
  };
  tree is_alike = is_nonzero(data_of(array));
  tree bytes = TYPE_SIZE_UNIT(element_type_of(TREE_TYPE(array)));
  for (int i = 0; i < rank_of(TREE_TYPE(array)); i++) {
    is_alike = build2(TRUTH_ANDIF_EXPR, boolean_type_node, is_alike,
                      build2(EQ_EXPR, boolean_type_node, extent_of(array, i),
                             extent_of(result, i)));
    bytes = size_binop(MULT_EXPR, bytes, extent_of(result, i));
  }
  return conditional(
      is_alike,
      sequence({build_call_expr(builtin_decl_explicit(BUILT_IN_MEMCPY), 3,
                                data_of(array), data_of(result),
                                fold_convert(size_type_node, bytes)),
                build_call_expr(builtin_decl_explicit(BUILT_IN_FREE), 1,
                                data_of(result))}),
      otherwise);
}

/* For c = matmul(a, b), the library allocates a result, and then comes

     free (c.data);  c.data = result.data;  ...  c.offset = ...; */
void keep_storage(tree *code) {
  descend(code, [](tree *node) {
    trees all =
        TREE_CODE(*node) == STATEMENT_LIST ? statements_in(*node) : trees();
    for (size_t at = 1; at < all.size(); at++) {
      if (!calls(all[at - 1], BUILT_IN_FREE) ||
          TREE_CODE(all[at]) != MODIFY_EXPR)
        continue;
      tree to = bare(TREE_OPERAND(all[at], 0)),
           from = bare(TREE_OPERAND(all[at], 1));
      auto last = std::find_if(all.begin() + at, all.end(), [to](tree each) {
        return TREE_CODE(each) == MODIFY_EXPR &&
               is_descriptor_field(TREE_OPERAND(each, 0), "offset") &&
               root_of(TREE_OPERAND(each, 0)) == root_of(to);
      });
      if (!is_descriptor_field(to, "data") ||
          !is_descriptor_field(from, "data") || !is_temporary(whole_of(from)) ||
          last == all.end() || !has_fixed_elements(whole_of(to)))
        continue;
      input_location = EXPR_LOC_OR_LOC(all[at], input_location);
      *last = copy_if_alike(whole_of(to), whole_of(from),
                            sequence({all.begin() + at - 1, last + 1}));
      all.erase(all.begin() + at - 1, last);
      *node = sequence(all);
      return false;
    }
    return true;
  });
}

void refuse_allocations(tree region, const trees &kept) {
  trees freed;
  std::vector<tree *> changes;
  descend(&OMP_BODY(region), [&](tree *node) {
    tree field =
        TREE_CODE(*node) == MODIFY_EXPR ? bare(TREE_OPERAND(*node, 0)) : NULL;
    if (field && is_descriptor_field(field, "data") &&
        integer_zerop(TREE_OPERAND(*node, 1)))
      freed.push_back(root_of(field));
    if (sets_offset(*node) && step_to(whole_of(field)).elements.empty() &&
        is_allocatable(whole_of(field)))
      changes.push_back(node);
    return true;
  });
  trees shared = changes.empty() ? trees() : shared_by(region);
  for (tree *change : changes) {
    tree array = whole_of(TREE_OPERAND(*change, 0)), root = root_of(array);
    if (has(shared, root) && !has(freed, root) && !has(kept, root) &&
        !is_on_device(root))
      *change = sequence(
          {conditional(is_on_device_now(), stop_for(array, *change)), *change});
  }
}

} // namespace openacc
