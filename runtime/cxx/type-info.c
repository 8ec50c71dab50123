/* Run-time type information and dynamic_cast. All of an image's objects are
   linked together, so each type has one type_info. */
#include "runtime/cxx/type-info.h"

#define FUNDAMENTAL _ZTVN10__cxxabiv123__fundamental_type_infoE
#define POINTER _ZTVN10__cxxabiv119__pointer_type_infoE

type_info_vtable ROOT_CLASS, SINGLE_BASE_CLASS, GENERAL_CLASS, FUNDAMENTAL,
    POINTER;
type_info_vtable _ZTVN10__cxxabiv116__enum_type_infoE;
type_info_vtable _ZTVN10__cxxabiv117__array_type_infoE;
type_info_vtable _ZTVN10__cxxabiv120__function_type_infoE;
type_info_vtable _ZTVN10__cxxabiv129__pointer_to_member_type_infoE;

/* For T, T * and const T *. */
#define DEFINE_FUNDAMENTAL(code)                                               \
  const struct type_info _ZTI##code = {FUNDAMENTAL + VTABLE_PREFIX, #code};    \
  const struct type_info _ZTIP##code = {POINTER + VTABLE_PREFIX, "P" #code};   \
  const struct type_info _ZTIPK##code = {POINTER + VTABLE_PREFIX, "PK" #code};

#define FOR_EACH_FUNDAMENTAL(X)                                                \
  X(v) X(b) X(c) X(a) X(h) X(s) X(t) X(i) X(j) X(l) X(m) X(x) X(y) X(f) X(d)
FOR_EACH_FUNDAMENTAL(DEFINE_FUNDAMENTAL)

enum { VIRTUAL_BASE = 1, PUBLIC_BASE = 2, OFFSET_SHIFT = 8 };

struct general_type_info {
  struct type_info type;
  uint32_t flags;
  uint32_t base_count;
  struct base {
    const struct type_info *type;
    int64_t offset_and_flags;
  } bases[];
};

/* The distinct subobjects that a search has found. */
struct finds {
  char *object;
  int count; /* exact only up to 1 */
};

struct search {
  char *source;
  const struct type_info *source_type;
  const struct type_info *target_type;
  struct finds targets;
  struct finds holders; /* targets that have the source as a public base */
  bool is_source_public, is_target_public;
};

/* The link step defines it, since an object may have come from the host. */
const void *heddle_virtual_table(const void *pointer);

static const void *table_of(const void *object) {
  return heddle_virtual_table(*(const void *const *)object);
}

static void add_find(struct finds *finds, char *object) {
  finds->count += finds->object != object;
  finds->object = object;
}

/* HOLDER is the target, if any, of which OBJECT is a public base. */
static void visit(struct search *search, const struct type_info *type,
                  char *object, bool is_public, char *holder) {
  if (type == search->target_type) {
    holder = object;
    add_find(&search->targets, object);
    search->is_target_public |= is_public;
  } else if (type == search->source_type && object == search->source) {
    search->is_source_public |= is_public;
    if (holder)
      add_find(&search->holders, holder);
  }
  if (type->vtable == SINGLE_BASE_CLASS + VTABLE_PREFIX)
    visit(search, ((const struct derived_type_info *)type)->base, object,
          is_public, holder);
  if (type->vtable != GENERAL_CLASS + VTABLE_PREFIX)
    return;
  const struct general_type_info *general = (const void *)type;
  for (uint32_t i = 0; i < general->base_count; i++) {
    int64_t flags = general->bases[i].offset_and_flags;
    int64_t offset = flags >> OFFSET_SHIFT;
    if (flags & VIRTUAL_BASE)
      offset = *(const int64_t *)((const char *)table_of(object) + offset);
    visit(search, general->bases[i].type, object + offset,
          is_public && flags & PUBLIC_BASE,
          flags & PUBLIC_BASE ? holder : NULL);
  }
}

void *__dynamic_cast(void *source, const struct type_info *source_type,
                     const struct type_info *target_type,
                     ptrdiff_t hint UNUSED) {
  const void *const *prefix =
      (const void *const *)table_of(source) - VTABLE_PREFIX;
  struct search search = {
      .source = source, .source_type = source_type, .target_type = target_type};
  visit(&search, prefix[1], (char *)source + (ptrdiff_t)prefix[0], true, NULL);
  if (search.holders.count == 1)
    return search.holders.object;
  bool casts_across = search.is_source_public && search.is_target_public &&
                      search.targets.count == 1;
  return casts_across ? search.targets.object : NULL;
}
