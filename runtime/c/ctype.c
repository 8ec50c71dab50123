/* ctype.h in the C locale, with the tables that glibc's macros index. */
#include "runtime/c/libc.h"

#define WITHIN(c, first, last) ((c) >= (first) && (c) <= (last))
#define IS_upper(c) WITHIN(c, 'A', 'Z')
#define IS_lower(c) WITHIN(c, 'a', 'z')
#define IS_alpha(c) (IS_upper(c) || IS_lower(c))
#define IS_digit(c) WITHIN(c, '0', '9')
#define IS_xdigit(c) (IS_digit(c) || WITHIN(c, 'A', 'F') || WITHIN(c, 'a', 'f'))
#define IS_space(c) ((c) == ' ' || WITHIN(c, '\t', '\r'))
#define IS_print(c) WITHIN(c, ' ', '~')
#define IS_graph(c) WITHIN(c, '!', '~')
#define IS_blank(c) ((c) == ' ' || (c) == '\t')
#define IS_cntrl(c) (WITHIN(c, 0, 0x7f) && !IS_print(c))
#define IS_punct(c) (IS_graph(c) && !IS_alnum(c))
#define IS_alnum(c) (IS_alpha(c) || IS_digit(c))
#define LOWER(c) (IS_upper(c) ? (c) - 'A' + 'a' : (c))
#define UPPER(c) (IS_lower(c) ? (c) - 'a' + 'A' : (c))

/* Each class with its bit in glibc's table, on a little-endian host. */
#define FOR_EACH_CLASS(X, c)                                                   \
  X(upper, 8, c)                                                               \
  X(lower, 9, c)                                                               \
  X(alpha, 10, c)                                                              \
  X(digit, 11, c)                                                              \
  X(xdigit, 12, c)                                                             \
  X(space, 13, c)                                                              \
  X(print, 14, c)                                                              \
  X(graph, 15, c)                                                              \
  X(blank, 0, c)                                                               \
  X(cntrl, 1, c)                                                               \
  X(punct, 2, c)                                                               \
  X(alnum, 3, c)

#define DEFINE_TEST(name, bit, c)                                              \
  int is##name(int c) { return IS_##name(c); }
FOR_EACH_CLASS(DEFINE_TEST, character)

int isascii(int character) { return WITHIN(character, 0, 0x7f); }
int toascii(int character) { return character & 0x7f; }
int tolower(int character) { return LOWER(character); }
int toupper(int character) { return UPPER(character); }

#define CLASS_BIT(name, bit, c) | IS_##name(c) << (bit)
#define CLASSES(c) (0 FOR_EACH_CLASS(CLASS_BIT, c))

#define ROWS_4(row, c) row(c), row((c) + 1), row((c) + 2), row((c) + 3)
#define ROWS_16(row, c)                                                        \
  ROWS_4(row, c), ROWS_4(row, (c) + 4), ROWS_4(row, (c) + 8),                  \
      ROWS_4(row, (c) + 12)
#define ROWS_64(row, c)                                                        \
  ROWS_16(row, c), ROWS_16(row, (c) + 16), ROWS_16(row, (c) + 32),             \
      ROWS_16(row, (c) + 48)
#define ROWS_128(row, c) ROWS_64(row, c), ROWS_64(row, (c) + 64)

/* A table is indexed by a signed or an unsigned char. */
#define DEFINE_TABLE(T, name, row)                                             \
  const T *const *name(void) {                                                 \
    static const T table[] = {ROWS_128(row, -128), ROWS_128(row, 0),           \
                              ROWS_128(row, 128)};                             \
    static const T *const origin = table + 128;                                \
    return &origin;                                                            \
  }

DEFINE_TABLE(uint16_t, __ctype_b_loc, CLASSES)
DEFINE_TABLE(int32_t, __ctype_tolower_loc, LOWER)
DEFINE_TABLE(int32_t, __ctype_toupper_loc, UPPER)
