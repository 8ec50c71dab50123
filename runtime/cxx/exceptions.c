/* A device cannot unwind, so throwing stops the program with a message. */
#include "runtime/cxx/type-info.h"
#include "runtime/stop.h"

/* std::logic_error, std::runtime_error and what derives from them. */
struct error {
  const void *const *vtable;
  char *message;
};

const struct type_info _ZTISt9exception = {ROOT_CLASS + VTABLE_PREFIX,
                                           "St9exception"};

void _ZNSt9exceptionD1Ev(void *self UNUSED) {}
void _ZNSt9exceptionD2Ev(void *self UNUSED) {}
const char *_ZNKSt9exception4whatEv(const void *self UNUSED) {
  return "std::exception";
}
const void *const _ZTVSt9exception[] = {NULL, &_ZTISt9exception,
                                        _ZNSt9exceptionD1Ev, free,
                                        _ZNKSt9exception4whatEv};

/* The classes that add nothing but a name, which has LENGTH letters. */
#define DEFINE_PLAIN_ERROR(length, name)                                       \
  const struct derived_type_info _ZTISt##length##name = {                      \
      {SINGLE_BASE_CLASS + VTABLE_PREFIX, "St" #length #name},                 \
      &_ZTISt9exception};                                                      \
  void _ZNSt##length##name##D1Ev(void *self UNUSED) {}                         \
  void _ZNSt##length##name##D2Ev(void *self UNUSED) {}                         \
  const char *_ZNKSt##length##name##4whatEv(const void *self UNUSED) {         \
    return "std::" #name;                                                      \
  }                                                                            \
  const void *const _ZTVSt##length##name[] = {NULL, &_ZTISt##length##name,     \
                                              _ZNSt9exceptionD1Ev, free,       \
                                              _ZNKSt##length##name##4whatEv};

DEFINE_PLAIN_ERROR(9, bad_alloc)
DEFINE_PLAIN_ERROR(8, bad_cast)
DEFINE_PLAIN_ERROR(10, bad_typeid)

const char *_ZNKSt11logic_error4whatEv(const struct error *self) {
  return self->message ? self->message : "";
}
const char *_ZNKSt13runtime_error4whatEv(const struct error *self) {
  return _ZNKSt11logic_error4whatEv(self);
}

static void destroy_error(struct error *self) { free(self->message); }

static void delete_error(struct error *self) {
  destroy_error(self);
  free(self);
}

/* A std::string starts with a pointer to its characters. */
#define DEFINE_LIFETIME(name, form)                                              \
  void _ZNSt##name##C##form##EPKc(struct error *self, const char *message) {     \
    *self = (struct error){_ZTVSt##name + VTABLE_PREFIX, strdup(message)};       \
  }                                                                              \
  void                                                                           \
  _ZNSt##name##C##form##ERKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE( \
      struct error *self, const char *const *string) {                           \
    _ZNSt##name##C##form##EPKc(self, *string);                                   \
  }                                                                              \
  void _ZNSt##name##D##form##Ev(struct error *self) { destroy_error(self); }

#define DEFINE_ERROR(name, base)                                               \
  const struct derived_type_info _ZTISt##name = {                              \
      {SINGLE_BASE_CLASS + VTABLE_PREFIX, "St" #name},                         \
      (const void *)&_ZTISt##base};                                            \
  const void *const _ZTVSt##name[] = {NULL, &_ZTISt##name, destroy_error,      \
                                      delete_error,                            \
                                      _ZNKSt11logic_error4whatEv};             \
  DEFINE_LIFETIME(name, 1)                                                     \
  DEFINE_LIFETIME(name, 2)

DEFINE_ERROR(11logic_error, 9exception)
DEFINE_ERROR(12domain_error, 11logic_error)
DEFINE_ERROR(16invalid_argument, 11logic_error)
DEFINE_ERROR(12length_error, 11logic_error)
DEFINE_ERROR(12out_of_range, 11logic_error)
DEFINE_ERROR(13runtime_error, 9exception)
DEFINE_ERROR(11range_error, 13runtime_error)
DEFINE_ERROR(14overflow_error, 13runtime_error)
DEFINE_ERROR(15underflow_error, 13runtime_error)

/* The link step adds PLACE, a file and line, to each call that throws. */
static OUT_OF_LINE void begin_throw(const char *place) {
  heddle_stop_begin();
  heddle_stop_write_string("the device cannot throw C++ exceptions, and ");
  heddle_stop_write_string(place);
  heddle_stop_write_string(" throws ");
}

static OUT_OF_LINE _Noreturn void end_throw(const char *what) {
  if (what) {
    heddle_stop_write_string(": ");
    heddle_stop_write_string(what);
  }
  heddle_stop_end(HEDDLE_STOP_ERROR, 1);
}

static OUT_OF_LINE _Noreturn void
throw_named(const char *type, const char *what, const char *place) {
  begin_throw(place);
  heddle_stop_write_string(type);
  end_throw(what);
}

/* Demangles a class's qualified name, without any template arguments. */
static void write_type_name(const char *name) {
  const char *separator = "";
  name += *name == '*';
  name += *name == 'N';
  if (name[0] == 'S' && name[1] == 't') {
    separator = "std::";
    name += 2;
  }
  if (*name < '0' || *name > '9') {
    heddle_stop_write_string("a value whose mangled type is ");
    heddle_stop_write_string(name);
  }
  for (; *name >= '0' && *name <= '9'; separator = "::") {
    size_t length = 0;
    while (*name >= '0' && *name <= '9')
      length = length * 10 + (*name++ - '0');
    heddle_stop_write_string(separator);
    heddle_stop_write(name, length);
    name += length;
  }
}

void *__cxa_allocate_exception(size_t size) {
  void *memory = malloc(size);
  if (!memory)
    throw_named("one", NULL, "this region");
  return memory;
}

void __cxa_free_exception(void *exception) { free(exception); }

OUT_OF_LINE _Noreturn void __cxa_throw(void *exception,
                                       const struct type_info *type,
                                       void (*destroy)(void *) UNUSED,
                                       const char *place) {
  begin_throw(place);
  write_type_name(type->name);
  const struct type_info *base = type;
  while (base && base != &_ZTISt11logic_error.type &&
         base != &_ZTISt13runtime_error.type)
    base = single_base(base);
  end_throw(base ? ((struct error *)exception)->message : NULL);
}

/* libstdc++'s headers call std::__throw_NAME, whose name has LENGTH letters. */
#define DEFINE_THROW(length, name)                                             \
  _Noreturn void _ZSt##length##__throw_##name##v(const char *place) {          \
    throw_named("std::" #name, NULL, place);                                   \
  }
#define DEFINE_THROW_WITH_MESSAGE(length, name)                                \
  _Noreturn void _ZSt##length##__throw_##name##PKc(const char *what,           \
                                                   const char *place) {        \
    throw_named("std::" #name, what, place);                                   \
  }

DEFINE_THROW(17, bad_alloc)
DEFINE_THROW(28, bad_array_new_length)
DEFINE_THROW(16, bad_cast)
DEFINE_THROW(21, bad_exception)
DEFINE_THROW(25, bad_function_call)
DEFINE_THROW(18, bad_typeid)
DEFINE_THROW_WITH_MESSAGE(20, domain_error)
DEFINE_THROW_WITH_MESSAGE(24, invalid_argument)
DEFINE_THROW_WITH_MESSAGE(20, length_error)
DEFINE_THROW_WITH_MESSAGE(19, logic_error)
DEFINE_THROW_WITH_MESSAGE(20, out_of_range)
DEFINE_THROW_WITH_MESSAGE(22, overflow_error)
DEFINE_THROW_WITH_MESSAGE(19, range_error)
DEFINE_THROW_WITH_MESSAGE(21, runtime_error)
DEFINE_THROW_WITH_MESSAGE(23, underflow_error)

OUT_OF_LINE _Noreturn void
_ZSt24__throw_out_of_range_fmtPKcz(const char *format, const char *arguments,
                                   const char *place) {
  begin_throw(place);
  heddle_stop_write_string("std::out_of_range: ");
  heddle_stop_write_format(format, arguments);
  end_throw(NULL);
}

_Noreturn void __cxa_bad_cast(const char *place) {
  _ZSt16__throw_bad_castv(place);
}
_Noreturn void __cxa_bad_typeid(const char *place) {
  _ZSt18__throw_bad_typeidv(place);
}
_Noreturn void __cxa_throw_bad_array_new_length(const char *place) {
  _ZSt28__throw_bad_array_new_lengthv(place);
}

_Noreturn void _ZSt9terminatev(void) {
  heddle_abort("terminate called without an active exception");
}
_Noreturn void __cxa_rethrow(void) { _ZSt9terminatev(); }
_Noreturn void __cxa_pure_virtual(void) {
  heddle_abort("pure virtual method called");
}
_Noreturn void __cxa_deleted_virtual(void) {
  heddle_abort("deleted virtual method called");
}

_Noreturn void _ZSt21__glibcxx_assert_failPKciS0_S0_(const char *file, int line,
                                                     const char *function,
                                                     const char *condition) {
  __assert_fail(condition ? condition : "", file ? file : "", line, function);
}
