/* std::cout, std::cerr and std::clog, for strings and numbers. All three write
   to the device's one stream. libstdc++'s inline functions, such as std::setw
   and std::endl, reach into the objects, so these have its layout. Each
   insertion is printed in one piece. */
#include "runtime/c/format.h"

enum format_flag {
  BOOLALPHA = 1 << 0,
  DEC = 1 << 1,
  FIXED = 1 << 2,
  HEX = 1 << 3,
  INTERNAL = 1 << 4,
  LEFT = 1 << 5,
  OCT = 1 << 6,
  SCIENTIFIC = 1 << 8,
  SHOWBASE = 1 << 9,
  SHOWPOINT = 1 << 10,
  SHOWPOS = 1 << 11,
  SKIPWS = 1 << 12,
  UPPERCASE = 1 << 14
};

/* std::ctype<char>, as far as widen reads it. */
struct ctype {
  const void *other_members[7];
  char has_widened;
  unsigned char widened[256];
};

/* std::basic_ios<char> */
struct ios {
  const void *vtable;
  int64_t precision, width;
  uint32_t flags, exceptions, state;
  const void *other_members[22], *tie;
  char fill;
  bool has_fill;
  const void *buffer;
  const struct ctype *ctype;
  const void *number_facets[2];
};

struct ostream {
  const int64_t *vtable;
  struct ios ios;
};

#define FOUR(n) n, (n) + 1, (n) + 2, (n) + 3
#define SIXTEEN(n) FOUR(n), FOUR((n) + 4), FOUR((n) + 8), FOUR((n) + 12)
#define SIXTY_FOUR(n)                                                          \
  SIXTEEN(n), SIXTEEN((n) + 16), SIXTEEN((n) + 32), SIXTEEN((n) + 48)

static const struct ctype ctype = {.has_widened = 1,
                                   .widened = {SIXTY_FOUR(0), SIXTY_FOUR(64),
                                               SIXTY_FOUR(128),
                                               SIXTY_FOUR(192)}};

/* Three words before its first function, a table says where the base is. */
static const int64_t vtable[4] = {offsetof(struct ostream, ios)};

#define STREAM                                                                 \
  {                                                                            \
    vtable + 3, {                                                              \
      .precision = 6, .flags = DEC | SKIPWS, .fill = ' ', .has_fill = true,    \
      .ctype = &ctype                                                          \
    }                                                                          \
  }

struct ostream _ZSt4cout = STREAM, _ZSt4cerr = STREAM, _ZSt4clog = STREAM;

/* The padding goes after the first PREFIX bytes under std::internal. */
static OUT_OF_LINE struct ostream *
insert(struct ostream *stream, const char *bytes, size_t count, size_t prefix) {
  struct ios *ios = &stream->ios;
  int64_t padding = ios->width - (int64_t)count;
  size_t before = ios->flags & LEFT       ? count
                  : ios->flags & INTERNAL ? prefix
                                          : 0;
  if (ios->width)
    ios->width = 0;
  char line[LINE_BYTES + 1];
  struct text text = {
      .bytes = line, .capacity = LINE_BYTES, .is_printed = true};
  heddle_text_write(&text, bytes, before);
  heddle_text_repeat(&text, ios->fill, padding);
  heddle_text_write(&text, bytes + before, count - before);
  heddle_text_print(&text);
  return stream;
}

/* CONVERSION is printf's, which takes the precision and the 8 bytes of BITS. */
static OUT_OF_LINE struct ostream *
insert_number(struct ostream *stream, bool is_alternate, int64_t precision,
              const char *conversion, uint64_t bits) {
  char format[sizeof "%+#.*ld"] = "%", *end = format + 1,
                     digits[LINE_BYTES + 1];
  if (stream->ios.flags & SHOWPOS)
    *end++ = '+';
  if (is_alternate)
    *end++ = '#';
  memcpy(mempcpy(end, ".*", 2), conversion, strlen(conversion) + 1);
  struct text text = {.bytes = digits, .capacity = LINE_BYTES};
  heddle_format(&text, format, (const char *)(uint64_t[]){precision, bits});
  size_t prefix = *digits == '-' || *digits == '+'             ? 1
                  : text.used > 1 && tolower(digits[1]) == 'x' ? 2
                                                               : 0;
  return insert(stream, digits, text.used, prefix);
}

static struct ostream *insert_integer(struct ostream *stream, uint64_t number,
                                      bool is_signed) {
  uint32_t flags = stream->ios.flags;
  const char *conversion = flags & OCT   ? "lo"
                           : flags & HEX ? (flags & UPPERCASE ? "lX" : "lx")
                           : is_signed   ? "ld"
                                         : "lu";
  return insert_number(stream, flags & SHOWBASE && flags & (OCT | HEX), -1,
                       conversion, number);
}

static struct ostream *insert_real(struct ostream *stream, double number) {
  uint32_t flags = stream->ios.flags;
  bool is_hex = flags & FIXED && flags & SCIENTIFIC;
  const char *both = is_hex               ? "aA"
                     : flags & FIXED      ? "ff"
                     : flags & SCIENTIFIC ? "eE"
                                          : "gG";
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  return insert_number(stream, flags & SHOWPOINT,
                       is_hex ? -1 : stream->ios.precision,
                       (char[]){both[(flags & UPPERCASE) != 0], '\0'}, bits);
}

/* Optimised code calls _M_insert, and the rest calls operator<<. */
#define INSERTER(code, type, result)                                           \
  struct ostream *_ZNSolsE##code(struct ostream *stream, type x) {             \
    return result;                                                             \
  }                                                                            \
  struct ostream *_ZNSo9_M_insertI##code##EERSoT_(struct ostream *stream,      \
                                                  type x) {                    \
    return _ZNSolsE##code(stream, x);                                          \
  }

/* In base 8 or 16, a negative number shows the bits of its own type. */
#define NARROW(x, unsigned_type)                                               \
  (stream->ios.flags & (OCT | HEX) ? (int64_t)(unsigned_type)(x) : (int64_t)(x))

INSERTER(s, short, insert_integer(stream, NARROW(x, uint16_t), true))
INSERTER(i, int, insert_integer(stream, NARROW(x, uint32_t), true))
INSERTER(l, int64_t, insert_integer(stream, x, true))
INSERTER(x, int64_t, insert_integer(stream, x, true))
INSERTER(t, uint16_t, insert_integer(stream, x, false))
INSERTER(j, uint32_t, insert_integer(stream, x, false))
INSERTER(m, uint64_t, insert_integer(stream, x, false))
INSERTER(y, uint64_t, insert_integer(stream, x, false))
INSERTER(f, float, insert_real(stream, x))
INSERTER(d, double, insert_real(stream, x))
INSERTER(PKv, const void *, insert_number(stream, true, -1, "lx", (uintptr_t)x))
INSERTER(b, uint8_t,
         stream->ios.flags &BOOLALPHA
             ? insert(stream, x ? "true" : "false", x ? 4 : 5, 0)
             : insert_integer(stream, x, true))

struct ostream *
_ZSt16__ostream_insertIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_PKS3_l(
    struct ostream *stream, const char *bytes, int64_t count) {
  return insert(stream, bytes, count, 0);
}

/* std::operator<<, on characters and strings of each sign. */
#define FREE_INSERTER(code)                                                    \
  _ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_##code
#define CHARACTER_INSERTERS(code)                                              \
  struct ostream *FREE_INSERTER(code)(struct ostream * stream, char x) {       \
    return insert(stream, &x, 1, 0);                                           \
  }                                                                            \
  struct ostream *FREE_INSERTER(PK##code)(struct ostream * stream,             \
                                          const char *x) {                     \
    return insert(stream, x, strlen(x), 0);                                    \
  }
CHARACTER_INSERTERS(c)
CHARACTER_INSERTERS(a)
CHARACTER_INSERTERS(h)

/* On a std::string, which starts with its characters' address and count. */
struct ostream *
_ZStlsIcSt11char_traitsIcESaIcEERSt13basic_ostreamIT_T0_ES7_RKNSt7__cxx1112basic_stringIS4_S5_T1_EE(
    struct ostream *stream, const uintptr_t *string) {
  return insert(stream, (const char *)string[0], string[1], 0);
}

struct ostream *_ZNSo5writeEPKcl(struct ostream *stream, const char *bytes,
                                 int64_t count) {
  heddle_print(bytes, count, false);
  return stream;
}

struct ostream *_ZNSo3putEc(struct ostream *stream, char character) {
  return _ZNSo5writeEPKcl(stream, &character, 1);
}

struct ostream *_ZNSo5flushEv(struct ostream *stream) { return stream; }

/* Manipulators. */

struct ostream *_ZSt4endlIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_(
    struct ostream *stream) {
  return _ZNSo3putEc(stream, '\n');
}

struct ostream *_ZSt5flushIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_(
    struct ostream *stream) {
  return stream;
}

/* std::setw, std::setprecision and std::setfill come by address, as every
   structure does. */
struct ostream *_ZStlsIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_St5_Setw(
    struct ostream *stream, const int *width) {
  stream->ios.width = *width;
  return stream;
}

struct ostream *
_ZStlsIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_St13_Setprecision(
    struct ostream *stream, const int *precision) {
  stream->ios.precision = *precision;
  return stream;
}

struct ostream *
_ZStlsIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_St8_SetfillIS3_E(
    struct ostream *stream, const char *fill) {
  stream->ios.fill = *fill;
  return stream;
}

/* The inline forms name these on paths that the objects above never take. */
void _ZNKSt5ctypeIcE13_M_widen_initEv(const struct ctype *facet UNUSED) {}

void _ZNSt9basic_iosIcSt11char_traitsIcEE5clearESt12_Ios_Iostate(
    struct ios *ios, uint32_t state) {
  ios->state = state;
}
