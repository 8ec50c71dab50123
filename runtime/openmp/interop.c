/* The routines for interop objects and device identifiers. Only the host has
   the answers. libgomp-nvptx/entries/interop.c has the same numbers. */
#include "runtime/c/libc.h"

enum { PROPERTIES = 9, INVALID_DEVICE = -4 };
enum { NO_VALUE = 1, EMPTY = -1, OUT_OF_RANGE = -2, OTHER = -6 };

static bool is_property(int32_t id) { return id < 0 && id >= -PROPERTIES; }

int32_t omp_get_num_interop_properties(void *object UNUSED) { return 0; }

void *omp_get_interop_ptr(void *object, int32_t id, int32_t *outcome) {
  if (outcome)
    *outcome = !is_property(id) ? OUT_OF_RANGE : object ? OTHER : EMPTY;
  return NULL;
}

intptr_t omp_get_interop_int(void *object, int32_t id, int32_t *outcome) {
  return (intptr_t)omp_get_interop_ptr(object, id, outcome);
}

const char *omp_get_interop_str(void *object, int32_t id, int32_t *outcome) {
  return omp_get_interop_ptr(object, id, outcome);
}

const char *omp_get_interop_name(void *object UNUSED, int32_t id) {
  static const char *const names[PROPERTIES] = {
      "fr_id",    "fr_name", "vendor",         "vendor_name", "device_num",
      "platform", "device",  "device_context", "targetsync"};
  return is_property(id) ? names[-1 - id] : NULL;
}

const char *omp_get_interop_type_desc(void *object UNUSED, int32_t id UNUSED) {
  return NULL;
}

/* Programs compare those that a device can cause with libgomp's. */
const char *omp_get_interop_rc_desc(void *object UNUSED, int32_t outcome) {
  static const char *const texts[] = {
      "the property has no value",
      "success",
      "provided interoperability object is equal to omp_interop_none",
      "property ID is out of range",
      "the property is an integer",
      "the property is a pointer",
      "the property is a string",
      "obtaining properties is only supported on the initial device"};
  return outcome <= NO_VALUE && outcome >= OTHER ? texts[NO_VALUE - outcome]
                                                 : NULL;
}

const char *omp_get_uid_from_device(int32_t device UNUSED) { return NULL; }
int32_t omp_get_device_from_uid(const char *uid UNUSED) {
  return INVALID_DEVICE;
}

/* Fortran's names, which return a string through their first two arguments. */

static void give(const char **to, size_t *length, const char *text) {
  *to = text;
  *length = text ? strlen(text) : 0;
}

#define RESULT const char **to, size_t *length

void omp_get_interop_str_(RESULT, void *object, int32_t id, int32_t *outcome) {
  give(to, length, omp_get_interop_str(object, id, outcome));
}

void omp_get_interop_name_(RESULT, void *object, int32_t id) {
  give(to, length, omp_get_interop_name(object, id));
}

void omp_get_interop_type_desc_(RESULT, void *object, int32_t id) {
  give(to, length, omp_get_interop_type_desc(object, id));
}

void omp_get_interop_rc_desc_(RESULT, void *object, int32_t outcome) {
  give(to, length, omp_get_interop_rc_desc(object, outcome));
}

void omp_get_uid_from_device_(RESULT, int32_t device) {
  give(to, length, omp_get_uid_from_device(device));
}

int32_t omp_get_device_from_uid_(const char *uid, size_t length UNUSED) {
  return omp_get_device_from_uid(uid);
}
