/* 'declare'. GCC marks a global variable as it does for 'declare target', so
   what remains is a local one, and Fortran's allocatable arrays. */
#include "plugin/openacc/openacc.h"

namespace openacc {

void expand_declares(tree *code) {
  descend(code, [](tree *node) {
    trees all =
        TREE_CODE(*node) == STATEMENT_LIST ? statements_in(*node) : trees();
    auto place = std::find_if(all.begin(), all.end(), [](tree each) {
      return TREE_CODE(essence(each)) == OACC_DECLARE;
    });
    if (TREE_CODE(*node) == OACC_DECLARE)
      *node = build_empty_stmt(input_location);
    if (place == all.end())
      return true;
    tree declare = essence(*place), clauses = OACC_DECLARE_CLAUSES(declare);
    remove_clauses(&clauses, [](tree clause) {
      tree variable = root_of(OMP_CLAUSE_DECL(clause));
      if (DECL_P(variable) && !is_global_var(variable))
        DECL_ATTRIBUTES(variable) =
            remove_attribute("omp declare target", DECL_ATTRIBUTES(variable));
      return DECL_P(variable) && is_global_var(variable);
    });
    tree rest = sequence({place + 1, all.end()});
    all.erase(place, all.end());
    all.push_back(clauses ? new_construct(OACC_DATA, EXPR_LOCATION(declare),
                                          clauses, rest)
                          : rest);
    *node = sequence(all);
    return true;
  });
}

void convert_declare(tree *construct) {
  tree body = OMP_BODY(*construct);
  input_location = EXPR_LOCATION(*construct);
  tree clauses = convert_clauses(OMP_CLAUSES(*construct), OMP_TARGET_ENTER_DATA,
                                 HEDDLE_OPENS_REGION);
  tree end = build_call_expr_loc(
      input_location, builtin_decl_explicit(BUILT_IN_GOMP_TARGET_END_DATA), 0);
  *construct = sequence(
      {new_construct(OMP_TARGET_ENTER_DATA, input_location, clauses, NULL_TREE),
       build2(TRY_FINALLY_EXPR, void_type_node, body, end)});
}

/* Creates or deletes the device's copy of what DESCRIPTOR has. */
static tree mirror(tree descriptor, bool creates) {
  tree data = member_named(descriptor, "data");
  tree elements = build1(
      INDIRECT_REF, element_type_of(TREE_TYPE(descriptor)),
      fold_convert(build_pointer_type(element_type_of(TREE_TYPE(descriptor))),
                   data));
  tree construct =
      new_construct(creates ? OACC_ENTER_DATA : OACC_EXIT_DATA, input_location,
                    new_map(creates ? GOMP_MAP_ALLOC : GOMP_MAP_DELETE,
                            elements, size_zero_node),
                    NULL_TREE);
  convert_data_construct(&construct, HEDDLE_DECLARED);
  return construct;
}

/* The declared array whose descriptor has PART as its field of that NAME. */
static tree array_with(tree part, const char *name, const trees &locals) {
  part = bare(part);
  tree array = whole_of(part);
  return is_descriptor_field(part, name) && VAR_P(array) &&
                 is_allocatable(array) &&
                 (has_tag(array, "omp declare target") || has(locals, array))
             ? array
             : NULL_TREE;
}

/* Under -fopenmp a declared array may be OpenMP's, which must not be mapped
   unasked. So there it waits for an OpenACC CONSTRUCT to use it. */
static tree with_mirrors(tree construct) {
  trees code;
  bool is_host_data = TREE_CODE(construct) == OACC_HOST_DATA;
  for (tree variable :
       outer_variables(is_host_data ? OMP_CLAUSES(construct) : construct))
    if (is_descriptor(TREE_TYPE(variable)) &&
        array_with(member_named(variable, "data"), "data", {}))
      code.push_back(mirror(variable, true));
  code.push_back(construct);
  return code.size() == 1 ? construct : sequence(code);
}

namespace {

/* gfortran has made a data construct of a procedure's 'declare'. */
class allocations {
public:
  explicit allocations(bool has_openmp) : has_openmp(has_openmp) {}

  /* DECLARED has the local variables that data constructs around CODE name. */
  void follow(tree *code, const trees &declared) {
    descend(code, [&](tree *node) {
      tree statement = *node;
      tree_code kind = TREE_CODE(statement);
      input_location = EXPR_LOC_OR_LOC(statement, input_location);
      if (kind == OACC_DATA) {
        trees inner = declared;
        for (tree variable : outer_variables(OMP_CLAUSES(statement)))
          if (!is_global_var(variable) ||
              DECL_CONTEXT(variable) == current_function_decl)
            inner.push_back(variable);
        follow(&OMP_BODY(statement), inner);
      } else if (is_compute(statement) || kind == OACC_UPDATE ||
                 kind == OACC_HOST_DATA) {
        if (has_openmp && origin_of(statement) != CONCURRENT)
          *node = with_mirrors(statement);
      } else if (calls(statement, BUILT_IN_FREE)) {
        /* That at the procedure's end comes after the data construct. */
        trees locals = declared;
        locals.insert(locals.end(), allocated.begin(), allocated.end());
        if (tree array =
                array_with(CALL_EXPR_ARG(statement, 0), "data", locals))
          *node = sequence({mirror(array, false), statement});
      } else if (kind == MODIFY_EXPR) {
        follow_assignment(node, declared);
      } else {
        return kind != OMP_TARGET;
      }
      return false;
    });
  }

private:
  bool has_openmp;
  trees allocated;

  /* 'allocate' sets the offset last. */
  void follow_assignment(tree *statement, const trees &declared) {
    tree result = TREE_OPERAND(*statement, 0);
    if (calls(bare(TREE_OPERAND(*statement, 1)), BUILT_IN_MALLOC))
      allocated.push_back(array_with(result, "data", declared));
    tree array = array_with(result, "offset", declared);
    if (array && has(allocated, array) && (!has_openmp || has(declared, array)))
      *statement = sequence({*statement, mirror(array, true)});
  }
};

} // namespace

void follow_allocations(tree *code, bool has_openmp) {
  allocations(has_openmp).follow(code, {});
}

} // namespace openacc
