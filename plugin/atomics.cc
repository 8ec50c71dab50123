/* Keeps atomic updates that a GPU has an instruction for, and the host has
   not, from becoming compare-and-swap loops. */
#include "plugin/twin.h"

/* MARKER_COUNT if there is none. */
static marker native_update(tree_code operation, tree type) {
  unsigned bits = TYPE_PRECISION(type);
  if (!(SCALAR_FLOAT_TYPE_P(type) || TREE_CODE(type) == INTEGER_TYPE) ||
      DECIMAL_FLOAT_TYPE_P(type) || (bits != 32 && bits != 64))
    return MARKER_COUNT;
  bool is_wide = bits == 64;
  if (SCALAR_FLOAT_TYPE_P(type)) {
    if (operation != PLUS_EXPR && operation != MINUS_EXPR)
      return MARKER_COUNT;
    return is_wide ? MARKER_ADD_F64 : MARKER_ADD_F32;
  }
  static const marker least[2][2] = {{MARKER_MIN_I32, MARKER_MIN_U32},
                                     {MARKER_MIN_I64, MARKER_MIN_U64}};
  static const marker greatest[2][2] = {{MARKER_MAX_I32, MARKER_MAX_U32},
                                        {MARKER_MAX_I64, MARKER_MAX_U64}};
  if (operation == MIN_EXPR)
    return least[is_wide][TYPE_UNSIGNED(type)];
  if (operation == MAX_EXPR)
    return greatest[is_wide][TYPE_UNSIGNED(type)];
  return MARKER_COUNT;
}

static memmodel memory_model(const gimple *atomic) {
  switch (gimple_omp_atomic_memory_order(atomic) & OMP_MEMORY_ORDER_MASK) {
  case OMP_MEMORY_ORDER_RELAXED:
    return MEMMODEL_RELAXED;
  case OMP_MEMORY_ORDER_ACQUIRE:
    return MEMMODEL_ACQUIRE;
  case OMP_MEMORY_ORDER_RELEASE:
    return MEMMODEL_RELEASE;
  case OMP_MEMORY_ORDER_ACQ_REL:
    return MEMMODEL_ACQ_REL;
  case OMP_MEMORY_ORDER_SEQ_CST:
    return MEMMODEL_SEQ_CST;
  default:
    gcc_unreachable();
  }
}

/* X, if UPDATE is OLD op X, or X op OLD and the order does not matter. */
static tree other_operand(const gassign *update, tree old) {
  if (gimple_assign_rhs_class(update) != GIMPLE_BINARY_RHS)
    return NULL_TREE;
  tree left = gimple_assign_rhs1(update);
  tree right = gimple_assign_rhs2(update);
  if (left == right)
    return NULL_TREE;
  if (left == old)
    return right;
  return right == old && commutative_tree_code(gimple_assign_rhs_code(update))
             ? left
             : NULL_TREE;
}

static gimple_seq device_update(gomp_atomic_load *read, tree_code operation,
                                tree operand) {
  tree old = gimple_omp_atomic_load_lhs(read);
  gimple_seq code = NULL;
  open_scope();
  tree address = load(&code, gimple_omp_atomic_load_rhs(read));
  tree value = load(&code, operand);
  if (operation == MINUS_EXPR)
    value = fold_build1(NEGATE_EXPR, TREE_TYPE(value), value);
  store(&code, old,
        call(&code, native_update(operation, TREE_TYPE(old)),
             {address, value, size_int(memory_model(read))}));
  return close_scope(code);
}

/* Like the device's, it yields only the old value. */
static gimple_seq host_update(gomp_atomic_load *read, gassign *update,
                              gomp_atomic_store *write) {
  if (gimple_omp_atomic_need_value_p(write))
    gimple_omp_atomic_set_need_value(read);
  open_scope();
  tree result = create_tmp_var(TREE_TYPE(gimple_assign_lhs(update)));
  gimple_seq code = read;
  gimple_seq_add_stmt(&code, gimple_build_assign(result,
                                                 gimple_assign_rhs_code(update),
                                                 gimple_assign_rhs1(update),
                                                 gimple_assign_rhs2(update)));
  gimple_seq_add_stmt(&code,
                      gimple_build_omp_atomic_store(
                          result, gimple_omp_atomic_memory_order(write)));
  return close_scope(code);
}

/* An update is three statements: load OLD; NEW = OLD op X; store NEW. The
   second stays behind, for a capture of the new value. */
void use_native_atomic(gimple_stmt_iterator *place) {
  auto *read = as_a<gomp_atomic_load *>(gsi_stmt(*place));
  auto *update = dyn_cast<gassign *>(read->next);
  auto *write = update ? dyn_cast<gomp_atomic_store *>(update->next) : NULL;
  if (!write || gimple_omp_atomic_store_val(write) != gimple_assign_lhs(update))
    return;
  tree old = gimple_omp_atomic_load_lhs(read);
  tree operand = other_operand(update, old);
  tree_code operation = gimple_assign_rhs_code(update);
  if (!operand || native_update(operation, TREE_TYPE(old)) == MARKER_COUNT)
    return;

  gimple_stmt_iterator end = *place;
  gsi_next(&end);
  gsi_next(&end);
  detach(&end);
  detach(place);
  gimple_seq device = device_update(read, operation, operand);
  gsi_set_stmt(place, on_device(device, host_update(read, update, write)));
}
