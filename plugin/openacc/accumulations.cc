/* Finds the reductions that no clause names. gfortran drops 'reduce', and
   passes a maximum through temporaries:

     t = s;  t = MAX (t, a[i]);  s = t;

   So the search follows the scalar's value through those. */
#include "plugin/openacc/openacc.h"

namespace openacc {
namespace {

/* What a value is to the scalar: an operator's result, or one of these. */
const tree_code UNRELATED = VOID_CST, ITSELF = NOP_EXPR, MISUSED = ERROR_MARK;

/* The operator as a reduction clause has it. */
tree_code operator_of(tree value) {
  switch (TREE_CODE(value)) {
  case PLUS_EXPR:
  case MINUS_EXPR:
    return PLUS_EXPR;
  case TRUTH_AND_EXPR:
  case TRUTH_ANDIF_EXPR:
    return TRUTH_ANDIF_EXPR;
  case TRUTH_OR_EXPR:
  case TRUTH_ORIF_EXPR:
    return TRUTH_ORIF_EXPR;
  case TRUTH_XOR_EXPR:
    return NE_EXPR;
  case EQ_EXPR:
  case NE_EXPR:
    return lang_GNU_Fortran() &&
                   TREE_CODE(TREE_TYPE(TREE_OPERAND(value, 0))) == BOOLEAN_TYPE
               ? TREE_CODE(value)
               : MISUSED;
  case MULT_EXPR:
  case MIN_EXPR:
  case MAX_EXPR:
  case BIT_AND_EXPR:
  case BIT_IOR_EXPR:
  case BIT_XOR_EXPR:
    return TREE_CODE(value);
  default:
    return MISUSED;
  }
}

/* Of fmax, std::max and their kin. */
tree_code extreme_found_by(tree call) {
  tree callee = TREE_CODE(call) == CALL_EXPR && call_expr_nargs(call) == 2
                    ? get_callee_fndecl(call)
                    : NULL_TREE;
  if (!callee || !DECL_NAME(callee) ||
      !(fndecl_built_in_p(callee) || DECL_IN_SYSTEM_HEADER(callee)))
    return MISUSED;
  std::string name = IDENTIFIER_POINTER(DECL_NAME(callee));
  if (startswith(name.c_str(), "__builtin_"))
    name.erase(0, strlen("__builtin_"));
  for (const char *known : {"max", "fmax", "fmaxf", "min", "fmin", "fminf"})
    if (name == known)
      return strstr(known, "max") ? MAX_EXPR : MIN_EXPR;
  return MISUSED;
}

bool is_narrower(tree type, tree other) {
  return TREE_CODE(type) == INTEGER_TYPE && INTEGRAL_TYPE_P(other) &&
         TYPE_PRECISION(type) < TYPE_PRECISION(other);
}

bool keeps_kind(tree conversion) {
  tree to = TREE_TYPE(conversion),
       from = TREE_TYPE(TREE_OPERAND(conversion, 0));
  return (INTEGRAL_TYPE_P(to) && INTEGRAL_TYPE_P(from)) ||
         (FLOAT_TYPE_P(to) && FLOAT_TYPE_P(from)) ||
         (POINTER_TYPE_P(to) && POINTER_TYPE_P(from));
}

class search {
public:
  explicit search(tree scalar) : scalar(scalar) {}

  tree_code operator_in(tree code) {
    follow(code);
    return found == UNRELATED ? MISUSED : found;
  }

private:
  tree scalar;
  tree_code found = UNRELATED;
  std::map<tree, tree_code> temporaries;

  void note(tree_code operation) {
    if (operation != ITSELF)
      found =
          operation != UNRELATED && (found == UNRELATED || found == operation)
              ? operation
              : MISUSED;
  }

  bool is_related(tree code) const {
    return contains(code, [this](tree node) {
      return node == scalar ||
             (temporaries.count(node) && temporaries.at(node) != UNRELATED);
    });
  }

  tree_code combine(tree_code operation, tree left, tree right) const {
    tree_code one = classify(left), other = classify(right);
    if (one == UNRELATED)
      std::swap(one, other);
    return other == UNRELATED && (one == ITSELF || one == operation) ? operation
                                                                     : MISUSED;
  }

  /* Of 'if (TEST) scalar = VALUE'. */
  tree_code extreme_chosen_by(tree test, tree value) const {
    test = bare(test);
    tree_code code = TREE_CODE(test);
    if (code != LT_EXPR && code != LE_EXPR && code != GT_EXPR &&
        code != GE_EXPR)
      return MISUSED;
    tree left = bare(TREE_OPERAND(test, 0)),
         right = bare(TREE_OPERAND(test, 1));
    bool is_greater = code == GT_EXPR || code == GE_EXPR;
    if (classify(left) == ITSELF) {
      std::swap(left, right);
      is_greater = !is_greater;
    }
    if (classify(right) != ITSELF || is_related(left) ||
        is_narrower(TREE_TYPE(value_of(scalar)), TREE_TYPE(left)) ||
        !operand_equal_p(left, bare(value), OEP_PURE_SAME))
      return MISUSED;
    return is_greater ? MAX_EXPR : MIN_EXPR;
  }

  /* Dropping an integer's high bits commutes with sums and the like, if the
     scalar has no room for them either. */
  tree_code convert(tree conversion) const {
    tree to = TREE_TYPE(conversion), operand = TREE_OPERAND(conversion, 0);
    tree_code operation = classify(operand);
    if (!is_narrower(to, TREE_TYPE(operand)))
      return operation;
    return is_narrower(to, TREE_TYPE(value_of(scalar))) ||
                   operation == MIN_EXPR || operation == MAX_EXPR
               ? MISUSED
               : operation;
  }

  tree_code classify(tree value) const {
    if (!is_related(value))
      return UNRELATED;
    if (scalar_named(value) == scalar || value == scalar)
      return ITSELF;
    if (temporaries.count(value))
      return temporaries.at(value);
    tree_code code = TREE_CODE(value);
    if (CONVERT_EXPR_P(value) && keeps_kind(value))
      return convert(value);
    if (code == PAREN_EXPR || code == NON_LVALUE_EXPR || code == SAVE_EXPR ||
        (code == ADDR_EXPR && DECL_P(TREE_OPERAND(value, 0))) ||
        (code == INDIRECT_REF &&
         TREE_CODE(bare(TREE_OPERAND(value, 0))) == CALL_EXPR))
      return classify(TREE_OPERAND(value, 0));
    /* C evaluates the other operand of 's += f()' first. */
    if (code == COMPOUND_EXPR && !is_related(TREE_OPERAND(value, 0)))
      return classify(TREE_OPERAND(value, 1));
    if (code == CALL_EXPR)
      return extreme_found_by(value) == MISUSED
                 ? MISUSED
                 : combine(extreme_found_by(value), CALL_EXPR_ARG(value, 0),
                           CALL_EXPR_ARG(value, 1));
    if (code == COND_EXPR) {
      tree test = TREE_OPERAND(value, 0);
      if (classify(TREE_OPERAND(value, 2)) == ITSELF)
        return extreme_chosen_by(test, TREE_OPERAND(value, 1));
      tree_code opposite = classify(TREE_OPERAND(value, 1)) == ITSELF
                               ? extreme_chosen_by(test, TREE_OPERAND(value, 2))
                               : MISUSED;
      return opposite == MISUSED    ? MISUSED
             : opposite == MAX_EXPR ? MIN_EXPR
                                    : MAX_EXPR;
    }
    if (operator_of(value) == MISUSED ||
        (code == MINUS_EXPR && is_related(TREE_OPERAND(value, 1))) ||
        ((code == TRUTH_ANDIF_EXPR || code == TRUTH_ORIF_EXPR) &&
         TREE_SIDE_EFFECTS(TREE_OPERAND(value, 1))))
      return MISUSED;
    return combine(operator_of(value), TREE_OPERAND(value, 0),
                   TREE_OPERAND(value, 1));
  }

  /* The value that CODE assigns to the scalar, if it does nothing else. */
  tree only_assignment(tree code) const {
    trees statements = statements_in(code);
    tree only = statements.size() == 1 ? essence(statements[0]) : NULL_TREE;
    if (only && TREE_CODE(only) == BIND_EXPR)
      return only_assignment(BIND_EXPR_BODY(only));
    return only && TREE_CODE(only) == MODIFY_EXPR &&
                   scalar_named(TREE_OPERAND(only, 0)) == scalar
               ? TREE_OPERAND(only, 1)
               : NULL_TREE;
  }

  void follow_choice(tree choice) {
    tree test = TREE_OPERAND(choice, 0);
    if (!is_related(test)) {
      follow(TREE_OPERAND(choice, 1));
      follow(TREE_OPERAND(choice, 2));
      return;
    }
    tree value = only_assignment(TREE_OPERAND(choice, 1));
    note(value && statements_in(TREE_OPERAND(choice, 2)).empty()
             ? extreme_chosen_by(test, value)
             : MISUSED);
  }

  void follow_loop(tree loop) {
    tree clauses = OMP_FOR_CLAUSES(loop);
    if (is_related(OMP_FOR_INIT(loop)) || is_related(OMP_FOR_COND(loop)))
      note(MISUSED);
    else if (tree clause = clause_for(clauses, OMP_CLAUSE_REDUCTION, scalar))
      note(OMP_CLAUSE_REDUCTION_CODE(clause));
    else if (!privatises(clauses, scalar))
      follow(OMP_FOR_BODY(loop));
  }

  void follow(tree code) {
    for (tree statement : statements_in(code)) {
      tree node = essence(statement);
      tree_code kind = TREE_CODE(node);
      tree result = kind == MODIFY_EXPR ? TREE_OPERAND(node, 0) : NULL_TREE;
      if (kind == STATEMENT_LIST)
        follow(node);
      else if (kind == DECL_EXPR && VAR_P(DECL_EXPR_DECL(node)) &&
               is_related(DECL_INITIAL(DECL_EXPR_DECL(node))))
        note(MISUSED);
      else if (!is_related(node))
        continue;
      else if (kind == BIND_EXPR)
        follow(BIND_EXPR_BODY(node));
      else if (kind == LOOP_EXPR)
        follow(LOOP_EXPR_BODY(node));
      else if (kind == SWITCH_EXPR && !is_related(SWITCH_COND(node)))
        follow(SWITCH_BODY(node));
      else if (kind == COND_EXPR)
        follow_choice(node);
      else if (is_loop(node))
        follow_loop(node);
      else if (IN_RANGE(kind, PREDECREMENT_EXPR, POSTINCREMENT_EXPR))
        note(scalar_named(TREE_OPERAND(node, 0)) == scalar ? PLUS_EXPR
                                                           : MISUSED);
      else if (result && scalar_named(result) == scalar)
        note(classify(TREE_OPERAND(node, 1)));
      else if (result && VAR_P(result) && DECL_ARTIFICIAL(result) &&
               !DECL_HAS_VALUE_EXPR_P(result) &&
               classify(TREE_OPERAND(node, 1)) != MISUSED)
        temporaries[result] = classify(TREE_OPERAND(node, 1));
      else
        note(MISUSED);
    }
  }
};

} // namespace

tree_code accumulation_in(tree code, tree scalar) {
  tree type = TREE_TYPE(value_of(scalar));
  tree_code found = search(scalar).operator_in(code);
  /* The identities of the others need the type to be exactly theirs. */
  bool is_c_boolean = TREE_CODE(type) == BOOLEAN_TYPE && !lang_GNU_Fortran() &&
                      (found == PLUS_EXPR || found == MULT_EXPR);
  return POINTER_TYPE_P(type) || VECTOR_TYPE_P(type) || is_c_boolean
             ? ERROR_MARK
             : found;
}

/* gfortran's MAX takes several statements, so the element goes through the same
   search as a scalar. Returns null if STATEMENT is not one such update. */
static tree as_atomic_update(tree statement, tree array) {
  tree element = NULL_TREE;
  descend(&statement, [&](tree *node) {
    if (TREE_CODE(*node) == MODIFY_EXPR &&
        root_of(TREE_OPERAND(*node, 0)) == array)
      element = TREE_OPERAND(*node, 0);
    return true;
  });
  tree copy = element && is_gimple_reg_type(TREE_TYPE(element)) &&
                      !contains(statement,
                                [](tree node) {
                                  return TREE_CODE(node) == LABEL_EXPR ||
                                         TREE_CODE(node) == GOTO_EXPR;
                                })
                  ? copy_of(statement)
                  : NULL_TREE;
  if (!copy)
    return NULL_TREE;
  tree type = TREE_TYPE(element), term = new_variable(type);
  descend(&copy, [&](tree *node) {
    if (operand_equal_p(*node, element))
      *node = term;
    return true;
  });
  tree_code operation = accumulation_in(copy, term);
  if (operation == ERROR_MARK || mentions(copy, array) ||
      contains(statement, [&](tree node) {
        return TREE_CODE(node) == MODIFY_EXPR &&
               root_of(TREE_OPERAND(node, 0)) != array &&
               (!DECL_P(TREE_OPERAND(node, 0)) ||
                !DECL_ARTIFICIAL(TREE_OPERAND(node, 0)) ||
                mentions(element, TREE_OPERAND(node, 0)));
      }))
    return NULL_TREE;
  tree address = new_variable(build_pointer_type(type));
  tree update = build2_loc(
      input_location, OMP_ATOMIC, void_type_node, address,
      build2(operation, type, build1(INDIRECT_REF, type, address), term));
  OMP_ATOMIC_MEMORY_ORDER(update) = OMP_MEMORY_ORDER_RELAXED;
  return scope(
      {term, address},
      sequence({assignment(term, omp_reduction_init_op(input_location,
                                                       operation, type)),
                copy, assignment(address, address_of(element)), update}));
}

bool make_updates_atomic(tree *code, tree array) {
  std::vector<std::pair<tree *, tree>> updates;
  bool has_other_use = false;
  descend(code, [&](tree *node) {
    has_other_use |= *node == array;
    if ((TREE_CODE(*node) != MODIFY_EXPR && TREE_CODE(*node) != BIND_EXPR) ||
        !mentions(*node, array) || contains(*node, [](tree inner) {
          return TREE_CODE(inner) == COND_EXPR && VOID_TYPE_P(TREE_TYPE(inner));
        }))
      return true;
    tree update = as_atomic_update(*node, array);
    if (update)
      updates.emplace_back(node, update);
    return !update;
  });
  for (auto [place, update] : updates)
    if (!has_other_use)
      *place = update;
  return !has_other_use;
}

} // namespace openacc
