/* std::type_info and its subclasses, as the Itanium C++ ABI lays them out. */
#ifndef HEDDLE_RUNTIME_TYPE_INFO_H
#define HEDDLE_RUNTIME_TYPE_INFO_H

#include "runtime/c/libc.h"

/* A vtable pointer points past the offset to the top and the type. */
enum { VTABLE_PREFIX = 2 };

struct type_info {
  const void *const *vtable;
  const char *name;
};

struct derived_type_info {
  struct type_info type;
  const struct type_info *base;
};

/* These vtables only tell the subclasses apart. */
typedef const void *const type_info_vtable[VTABLE_PREFIX + 1];
#define ROOT_CLASS _ZTVN10__cxxabiv117__class_type_infoE
#define SINGLE_BASE_CLASS _ZTVN10__cxxabiv120__si_class_type_infoE
#define GENERAL_CLASS _ZTVN10__cxxabiv121__vmi_class_type_infoE
extern type_info_vtable ROOT_CLASS, SINGLE_BASE_CLASS, GENERAL_CLASS;

/* The base of a class that has just one, public and at its start; or null. */
static inline const struct type_info *
single_base(const struct type_info *type) {
  return type->vtable == SINGLE_BASE_CLASS + VTABLE_PREFIX
             ? ((const struct derived_type_info *)type)->base
             : NULL;
}

#endif
