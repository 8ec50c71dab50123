/* Fortran allocatables that are private or firstprivate to a target region. */
#include "plugin/maps/maps.h"

#include "plugin/directive-text.h"
#include "plugin/elements.h"

/* GCC leaves the descriptor undefined, and LLVM deletes code that branches on
   such a value. */
static void clear(gimple_seq *start, tree variable) {
  tree type = TREE_TYPE(variable);
  if (VAR_P(variable) && !DECL_HAS_VALUE_EXPR_P(variable) &&
      (TREE_CODE(type) == RECORD_TYPE || TREE_CODE(type) == POINTER_TYPE))
    gimple_seq_add_stmt(start,
                        gimple_build_assign(variable, build_zero_cst(type)));
}

static void add_firstprivate(gimple *region, tree variable) {
  OMP_CLAUSE_DECL(add_clause(gimple_omp_target_clauses_ptr(region),
                             OMP_CLAUSE_FIRSTPRIVATE)) = variable;
}

/* Passes REGION a copy of the BYTES at ADDRESS, which there points to the copy.
   omplower does that for what looks like a variable-length array. */
static void pass_bytes(gimple *region, tree address, tree bytes) {
  tree type = build_distinct_type_copy(
      build_array_type(unsigned_char_type_node, build_index_type(bytes)));
  TYPE_SIZE(type) = TYPE_SIZE_UNIT(type) = bytes;
  SET_TYPE_ALIGN(type, 16 * BITS_PER_UNIT);
  tree array = create_tmp_var(unsigned_char_type_node);
  TREE_TYPE(array) = type;
  relayout_decl(array);
  DECL_SIZE(array) = DECL_SIZE_UNIT(array) = bytes;
  SET_DECL_VALUE_EXPR(array, build1(INDIRECT_REF, type, address));
  DECL_HAS_VALUE_EXPR_P(array) = 1;
  add_firstprivate(region, array);
  add_firstprivate(region, bytes);
}

/* A handle is the descriptor of an array, or the pointer to a scalar. */
static tree handle_type(tree variable) {
  tree type = TREE_TYPE(variable);
  return omp_privatize_by_reference(variable) ? TREE_TYPE(type) : type;
}

/* gfortran turns has_device_addr of an array into firstprivate. */
static bool has_device_address(const std::string &directive, tree variable) {
  std::string word;
  bool is_in_clause = false;
  int depth = 0;
  for (char c : directive) {
    if (ISIDNUM(c)) {
      word += c;
      continue;
    }
    if (depth == 0 && !word.empty())
      is_in_clause = word == "has_device_addr";
    if (depth == 1 && is_in_clause && DECL_NAME(variable) &&
        id_equal(DECL_NAME(variable), word.c_str()))
      return true;
    word.clear();
    depth += (c == '(') - (c == ')');
  }
  return false;
}

static bool can_copy(tree variable) {
  tree type = handle_type(variable);
  return lang_hooks.decls.omp_allocatable_p(variable) &&
         !omp_check_optional_argument(variable, false) &&
         (POINTER_TYPE_P(type) ? int_size_in_bytes(TREE_TYPE(type)) >= 0
                               : described_array(variable) != NULL_TREE);
}

static tree if_allocated(tree address, tree value) {
  return fold_build3(COND_EXPR, TREE_TYPE(value), is_nonzero(address), value,
                     build_zero_cst(TREE_TYPE(value)));
}

/* GCC 12 copies only the handle, which points to the host's memory. So the
   variable becomes private, and is put together from copies of both parts. */
static void copy_in(gimple_seq *before, gimple_seq *start, gimple *region,
                    tree clause) {
  tree variable = OMP_CLAUSE_DECL(clause);
  OMP_CLAUSE_SET_CODE(clause, OMP_CLAUSE_PRIVATE);
  OMP_CLAUSE_PRIVATE_DEBUG(clause) = OMP_CLAUSE_PRIVATE_OUTER_REF(clause) = 0;
  tree handle = load(before, object_of(before, variable));
  tree address = create_tmp_var(ptr_type_node);
  store(before, address, load(before, data_pointer(handle)));
  tree bytes = create_tmp_var(sizetype);
  store(before, bytes, if_allocated(address, allocated_bytes(before, handle)));
  add_firstprivate(region, handle);
  pass_bytes(region, address, bytes);

  gimple_seq code = NULL;
  open_scope();
  tree own = object_of(&code, variable);
  gimple_seq_add_stmt(&code, gimple_build_assign(own, handle));
  store(&code, data_pointer(own),
        if_allocated(load(&code, data_pointer(handle)), load(&code, address)));
  gimple_seq_add_stmt(start, close_scope(code));
}

/* A private one is allocated if the original is, with the same bounds. It may
   be deallocated, so it goes on the heap. */
static void allocate_alike(gimple_seq *before, gimple_seq *start,
                           gimple *region, tree variable) {
  tree handle = load(before, object_of(before, variable));
  add_firstprivate(region, handle);

  gimple_seq code = NULL;
  open_scope();
  tree own = object_of(&code, variable);
  gimple_seq_add_stmt(&code, gimple_build_assign(own, handle));
  tree bytes =
      size_binop(MAX_EXPR, allocated_bytes(&code, handle), size_one_node);
  store(&code, data_pointer(own),
        if_allocated(
            load(&code, data_pointer(handle)),
            build_call_expr(builtin_decl_explicit(BUILT_IN_MALLOC), 1, bytes)));
  gimple_seq_add_stmt(start, close_scope(code));

  code = NULL;
  open_scope();
  tree data = load(&code, data_pointer(object_of(&code, variable)));
  gimple_seq_add_stmt(
      &code, gimple_build_call(builtin_decl_explicit(BUILT_IN_FREE), 1, data));
  gimple_bind_add_stmt(gimple_seq_first_stmt_as_a_bind(gimple_omp_body(region)),
                       close_scope(code));
}

static void make_firstprivate(gimple_seq *before, gimple_seq *start,
                              gimple *region, tree clause) {
  tree variable = OMP_CLAUSE_DECL(clause);
  std::string directive = target_directive_at(input_location);
  if (has_device_address(directive, variable))
    return;
  if (can_copy(variable) && !directive.empty())
    copy_in(before, start, region, clause);
  else
    warning_at(input_location, 0,
               "the device cannot reach what firstprivate %qD has allocated; "
               "map that, and put the clause on an inner construct",
               variable);
}

void privatize_allocatables(gimple_seq *before, gimple *region) {
  if (!lang_GNU_Fortran())
    return;
  gimple_seq start = NULL;
  for (tree clause = gimple_omp_target_clauses(region); clause;
       clause = OMP_CLAUSE_CHAIN(clause)) {
    bool is_private = OMP_CLAUSE_CODE(clause) == OMP_CLAUSE_PRIVATE;
    if ((!is_private && OMP_CLAUSE_CODE(clause) != OMP_CLAUSE_FIRSTPRIVATE) ||
        !lang_hooks.decls.omp_private_outer_ref(OMP_CLAUSE_DECL(clause)))
      continue;
    if (!is_private)
      make_firstprivate(before, &start, region, clause);
    else if (can_copy(OMP_CLAUSE_DECL(clause)))
      allocate_alike(before, &start, region, OMP_CLAUSE_DECL(clause));
    else
      clear(&start, OMP_CLAUSE_DECL(clause));
  }
  if (start)
    start_region_with(region, start);
}
