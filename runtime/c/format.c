/* printf's conversions, as glibc does them in the C locale. */
#include "runtime/c/format.h"

#include "runtime/c/arguments.h"
#include "runtime/c/decimal.h"
#include "runtime/stop.h"

/* In the order of flag_characters. */
enum { LEFT = 1, PLUS = 2, SPACE = 4, ALTERNATE = 8, ZEROS = 16 };
static const char flag_characters[] = {'-', '+', ' ', '#', '0', '\'', 'I'};

enum { ABSENT = -1, DEFAULT_PRECISION = 6 };

struct conversion {
  unsigned flags;
  int width;
  int precision;
  int size; /* of an integer argument, in bytes */
  bool is_long_double;
  bool is_upper;
  char letter; /* in lower case */
};

static const char *parse_number(const char *format, const char **arguments,
                                int *number) {
  if (*format == '*') {
    *number = take_int(arguments);
    return format + 1;
  }
  for (*number = 0; *format >= '0' && *format <= '9'; format++)
    *number = *number * 10 + (*format - '0');
  return format;
}

/* FORMAT follows a percent sign. Returns where the conversion's letter is. */
static const char *parse(const char *format, const char **arguments,
                         struct conversion *c) {
  *c = (struct conversion){.precision = ABSENT, .size = sizeof(int)};
  for (const char *flag;
       (flag = memchr(flag_characters, *format, sizeof flag_characters));
       format++)
    c->flags |= 1u << (flag - flag_characters);
  format = parse_number(format, arguments, &c->width);
  if (c->width < 0) {
    c->flags |= LEFT;
    c->width = -c->width;
  }
  if (*format == '.')
    format = parse_number(format + 1, arguments, &c->precision);
  for (; *format == 'h' && c->size > 1; format++)
    c->size /= 2;
  for (; *format && strchr("lLqjzZt", *format); format++) {
    c->size = sizeof(int64_t);
    c->is_long_double = *format == 'L';
  }
  c->is_upper = *format >= 'A' && *format <= 'Z';
  c->letter = (char)(c->is_upper ? *format - 'A' + 'a' : *format);
  return format;
}

static char in_case(const struct conversion *c, char letter) {
  return (char)(c->is_upper && letter >= 'a' ? letter - 'a' + 'A' : letter);
}

static char sign_of(const struct conversion *c, bool is_negative) {
  return is_negative ? '-' : c->flags & PLUS ? '+' : c->flags & SPACE ? ' ' : 0;
}

/* Puts all that precedes a body of LENGTH characters: padding, the SIGN and the
   letter of the RADIX, where those are not 0. */
static OUT_OF_LINE void open_field(struct text *text,
                                   const struct conversion *c, char sign,
                                   char radix, int64_t length) {
  int64_t padding =
      c->flags & LEFT ? 0 : c->width - length - !!sign - 2L * !!radix;
  heddle_text_repeat(text, ' ', c->flags & ZEROS ? 0 : padding);
  heddle_text_repeat(text, sign, !!sign);
  heddle_text_repeat(text, '0', !!radix);
  heddle_text_repeat(text, in_case(c, radix), !!radix);
  heddle_text_repeat(text, '0', c->flags & ZEROS ? padding : 0);
}

static OUT_OF_LINE void put_word(struct text *text, struct conversion *c,
                                 char sign, const char *word, size_t length) {
  c->flags &= ~ZEROS;
  open_field(text, c, sign, 0, (int64_t)length);
  heddle_text_write(text, word, length);
}

static OUT_OF_LINE int count_digits(uint64_t value, unsigned base) {
  int count = 0;
  for (; value; value /= base)
    count++;
  return count;
}

/* Puts at least LEAST digits. */
static OUT_OF_LINE void put_digits(struct text *text,
                                   const struct conversion *c, uint64_t value,
                                   unsigned base, int least) {
  int count = count_digits(value, base);
  uint64_t unit = 1;
  heddle_text_repeat(text, '0', least - count);
  for (int i = 1; i < count; i++)
    unit *= base;
  for (; count && unit; unit /= base)
    text_put(text, in_case(c, "0123456789abcdef"[value / unit % base]));
}

static void put_integer(struct text *text, struct conversion *c,
                        uint64_t bits) {
  int unused_bits = 64 - 8 * c->size;
  uint64_t value = bits << unused_bits >> unused_bits;
  unsigned base = c->letter == 'o' ? 8 : c->letter == 'b' ? 2 : 10;
  char sign = 0, radix = 0;
  if (c->letter == 'd' || c->letter == 'i') {
    int64_t number = (int64_t)(bits << unused_bits) >> unused_bits;
    sign = sign_of(c, number < 0);
    value = number < 0 ? -(uint64_t)number : (uint64_t)number;
  } else if (c->letter == 'x') {
    base = 16;
  }
  if (c->flags & ALTERNATE && value && (base == 16 || base == 2))
    radix = c->letter;
  int count = count_digits(value, base);
  int least = c->precision < 0 ? 1 : c->precision;
  if (c->flags & ALTERNATE && base == 8 && least <= count)
    least = count + 1;
  if (c->precision >= 0)
    c->flags &= ~ZEROS;
  open_field(text, c, sign, radix, least > count ? least : count);
  put_digits(text, c, value, base, least);
}

static void put_pointer(struct text *text, struct conversion *c,
                        uint64_t address) {
  c->letter = 'x';
  c->flags |= ALTERNATE;
  c->size = sizeof address;
  if (address)
    put_integer(text, c, address);
  else
    put_word(text, c, 0, "(nil)", 5);
}

static int exponent_length(int exponent, int least) {
  int count = count_digits(__builtin_abs(exponent), 10);
  return 2 + (count > least ? count : least);
}

static void put_exponent(struct text *text, const struct conversion *c,
                         char letter, int exponent, int least) {
  text_put(text, in_case(c, letter));
  text_put(text, exponent < 0 ? '-' : '+');
  put_digits(text, c, __builtin_abs(exponent), 10, least);
}

static void put_hexadecimal_real(struct text *text, const struct conversion *c,
                                 char sign, uint64_t bits) {
  enum { DIGITS = 13, BIAS = 1023 };
  uint64_t one = (uint64_t)1 << 4 * DIGITS;
  int biased = (int)(bits << 1 >> 1 >> 4 * DIGITS);
  uint64_t value = bits % one + (biased ? one : 0);
  int exponent = !value ? 0 : (biased ? biased : 1) - BIAS;
  int precision = c->precision >= 0 ? c->precision
                                    : DIGITS - __builtin_ctzl(value | one) / 4;
  int kept = precision < DIGITS ? precision : DIGITS;
  int dropped_bits = 4 * (DIGITS - kept);
  if (dropped_bits)
    value = (value + ((uint64_t)1 << (dropped_bits - 1)) - 1 +
             (value >> dropped_bits & 1)) >>
            dropped_bits;
  bool has_point = precision || c->flags & ALTERNATE;
  open_field(text, c, sign, 'x',
             1L + has_point + precision + exponent_length(exponent, 1));
  put_digits(text, c, value >> 4 * kept, 16, 1);
  heddle_text_repeat(text, '.', has_point);
  put_digits(text, c, value % ((uint64_t)1 << 4 * kept), 16, kept);
  heddle_text_repeat(text, '0', precision - kept);
  put_exponent(text, c, 'p', exponent, 1);
}

static void put_decimal_real(struct text *text, const struct conversion *c,
                             char sign, double value) {
  struct decimal number;
  int precision = c->precision < 0 ? DEFAULT_PRECISION : c->precision;
  bool is_general = c->letter == 'g', is_fixed = c->letter == 'f';
  if (is_general && precision)
    precision--;
  heddle_decimal_set(&number, value);
  heddle_decimal_round(
      &number, (is_fixed ? 0 : heddle_decimal_exponent(&number)) - precision);
  int exponent = heddle_decimal_exponent(&number);
  int last = (is_fixed ? 0 : exponent) - precision;
  if (is_general)
    is_fixed = exponent >= -4 && exponent <= precision;
  int point = is_fixed ? 0 : exponent;
  int first = exponent > point ? exponent : point;
  if (is_general && !(c->flags & ALTERNATE))
    while (last < point && !heddle_decimal_digit(&number, last))
      last++;

  bool has_point = last < point || c->flags & ALTERNATE;
  open_field(text, c, sign, 0,
             1L + first - last + has_point +
                 (is_fixed ? 0 : exponent_length(exponent, 2)));
  for (int place = first; place >= last; place--) {
    text_put(text, (char)('0' + heddle_decimal_digit(&number, place)));
    heddle_text_repeat(text, '.', place == point && has_point);
  }
  if (!is_fixed)
    put_exponent(text, c, 'e', exponent, 2);
}

static OUT_OF_LINE void put_real(struct text *text, struct conversion *c,
                                 double value) {
  char sign = sign_of(c, __builtin_signbit(value));
  if (c->is_long_double)
    heddle_fail("printf cannot convert long double on the device");
  if (__builtin_isnan(value))
    put_word(text, c, sign, c->is_upper ? "NAN" : "nan", 3);
  else if (__builtin_isinf(value))
    put_word(text, c, sign, c->is_upper ? "INF" : "inf", 3);
  else if (c->letter == 'a')
    put_hexadecimal_real(text, c, sign, __builtin_bit_cast(uint64_t, value));
  else
    put_decimal_real(text, c, sign, value);
}

static void put_string(struct text *text, struct conversion *c,
                       const char *string) {
  static const char null[] = "(null)";
  size_t limit = c->precision < 0 ? SIZE_MAX : (size_t)c->precision;
  if (!string)
    string = limit < sizeof null - 1 ? "" : null;
  put_word(text, c, 0, string, strnlen(string, limit));
}

/* The C locale has a form for ASCII only. */
static char narrow(int32_t wide) {
  return (char)((uint32_t)wide < 0x80 ? wide : '?');
}

static void put_wide_string(struct text *text, struct conversion *c,
                            const int32_t *string) {
  int length = 0;
  while ((c->precision < 0 || length < c->precision) && string[length])
    length++;
  c->flags &= ~ZEROS;
  open_field(text, c, 0, 0, length);
  for (int i = 0; i < length; i++)
    text_put(text, narrow(string[i]));
}

static void convert(struct text *text, struct conversion *c,
                    const char **arguments) {
  bool is_wide = c->size == sizeof(int64_t);
  switch (c->letter) {
  case 'b':
  case 'd':
  case 'i':
  case 'o':
  case 'u':
  case 'x':
    put_integer(text, c,
                is_wide ? (uint64_t)take_long(arguments)
                        : (uint64_t)take_int(arguments));
    break;
  case 'a':
  case 'e':
  case 'f':
  case 'g':
    put_real(text, c, take_double(arguments));
    break;
  case 'c': {
    int32_t code = take_int(arguments);
    char character = (char)(is_wide ? narrow(code) : code);
    put_word(text, c, 0, &character, 1);
    break;
  }
  case 's': {
    const void *string = take_pointer(arguments);
    if (string && (is_wide || c->is_upper))
      put_wide_string(text, c, string);
    else
      put_string(text, c, string);
    break;
  }
  case 'p':
    put_pointer(text, c, (uint64_t)take_long(arguments));
    break;
  case 'n':
    memcpy(take_pointer(arguments), &text->total, c->size);
    break;
  case '%':
    c->width = 0;
    text_put(text, '%');
    break;
  default:
    heddle_fail("printf: the device does not know a conversion in this format");
  }
}

OUT_OF_LINE void heddle_format(struct text *text, const char *format,
                               const char *arguments) {
  for (; *format; format++) {
    if (*format != '%') {
      text_put(text, *format);
      continue;
    }
    struct conversion c;
    size_t start = text->total;
    format = parse(format + 1, &arguments, &c);
    convert(text, &c, &arguments);
    /* Only a field that is set to the left can still be short. */
    heddle_text_repeat(text, ' ', c.width - (int64_t)(text->total - start));
  }
}
