/* Numbers under edit descriptors, laid out as gfortran does. A width of 0 asks
   for the least that serves. */
#include "runtime/fortran/edit.h"

#include "runtime/c/decimal.h"
#include "runtime/stop.h"

static char sign_of(struct edit edit, bool is_negative) {
  return is_negative ? '-' : edit.shows_plus ? '+' : 0;
}

/* Puts the blanks and the SIGN before LENGTH more characters; or fills the
   field with stars and returns false. */
static OUT_OF_LINE bool open_field(struct text *text, int width, char sign,
                                   int length) {
  length += sign != 0;
  if (width > 0 && length > width) {
    heddle_text_repeat(text, '*', width);
    return false;
  }
  heddle_text_repeat(text, ' ', width - length);
  heddle_text_repeat(text, sign, sign != 0);
  return true;
}

/* In 32-bit pieces, since 128-bit division is slow and large. */
static uint32_t divide(uint128 *value, uint32_t divisor) {
  uint128 quotient = 0;
  uint64_t rest = 0;
  for (int shift = 96; shift >= 0; shift -= 32) {
    rest = rest << 32 | (uint32_t)(*value >> shift);
    quotient = quotient << 32 | rest / divisor;
    rest %= divisor;
  }
  *value = quotient;
  return (uint32_t)rest;
}

OUT_OF_LINE void heddle_edit_integer(struct text *text, struct edit edit,
                                     int128 value, int kind) {
  char digits[8 * sizeof value];
  uint32_t base = edit.letter == 'b'   ? 2
                  : edit.letter == 'o' ? 8
                  : edit.letter == 'z' ? 16
                                       : 10;
  int unused_bits = 8 * ((int)sizeof value - kind);
  uint128 rest = base != 10  ? (uint128)value << unused_bits >> unused_bits
                 : value < 0 ? -(uint128)value
                             : (uint128)value;
  int count = 0;
  while (rest)
    digits[sizeof digits - ++count] = "0123456789ABCDEF"[divide(&rest, base)];
  int least = edit.digits == ABSENT || edit.letter == 'g' ? 1 : edit.digits;
  int length = count > least ? count : least;
  char sign = base == 10 && length ? sign_of(edit, value < 0) : 0;
  if (!open_field(text, edit.width || length ? edit.width : 1, sign, length))
    return;
  heddle_text_repeat(text, '0', length - count);
  heddle_text_write(text, digits + sizeof digits - count, count);
}

static void put_special(struct text *text, struct edit edit, double value) {
  bool is_nan = __builtin_isnan(value);
  char sign = is_nan ? 0 : sign_of(edit, value < 0);
  int length = !is_nan && edit.width >= 8 + (sign != 0) ? 8 : 3;
  if (sign == '+' && edit.width == 3)
    sign = 0;
  if (open_field(text, edit.width, sign, length))
    heddle_text_write(text, is_nan ? "NaN" : "Infinity", length);
}

/* A rounded number, with its point after the place POINT. */
struct layout {
  char sign;
  int point, decimals;
  int suffix_length; /* what the caller puts afterwards */
  bool needs_zero;   /* before the point, even with a width of 0 */
  int whole_digits_of_zero;
};

static OUT_OF_LINE bool put_digits(struct text *text, int width,
                                   const struct decimal *number,
                                   struct layout layout) {
  int whole = number->limb_count
                  ? heddle_decimal_exponent(number) - layout.point + 1
                  : layout.whole_digits_of_zero;
  int length = 1 + layout.decimals + layout.suffix_length;
  if (whole <= 0)
    whole = !layout.decimals ||
            (width ? width > length + (layout.sign != 0) : layout.needs_zero);
  if (!open_field(text, width, layout.sign, whole + length))
    return false;
  for (int i = whole - 1; i >= -layout.decimals; i--) {
    heddle_text_repeat(text, '.', i == -1);
    text_put(text,
             (char)('0' + heddle_decimal_digit(number, layout.point + i)));
  }
  heddle_text_repeat(text, '.', !layout.decimals);
  return true;
}

/* How many digits an exponential form has before its point, or minus the zeros
   after it. */
static int leading_digits(struct edit edit, const struct decimal *number) {
  if (edit.variant == 'n')
    return (heddle_decimal_exponent(number) % 3 + 3) % 3 + 1;
  return edit.variant == 's' ? 1 : edit.scale;
}

static void put_exponential(struct text *text, struct edit edit, char sign,
                            struct decimal *number) {
  int leading = leading_digits(edit, number);
  int decimals = edit.digits - (!edit.variant && leading > 0 ? leading - 1 : 0);
  if (decimals < 0 || leading + decimals <= 0)
    heddle_fail("the scale factor in a Fortran format is out of range");
  heddle_decimal_round(number, heddle_decimal_exponent(number) + 1 - leading -
                                   decimals);
  int exponent = number->limb_count ? heddle_decimal_exponent(number) + 1 -
                                          leading_digits(edit, number)
                                    : 0;
  int magnitude = __builtin_abs(exponent);
  int needed = magnitude > 99 ? 3 : magnitude > 9 ? 2 : 1;
  bool is_default = edit.exponent_digits == ABSENT;
  int digits = edit.exponent_digits > 0                 ? edit.exponent_digits
               : is_default && needed < 2 && edit.width ? 2
                                                        : needed;
  bool has_letter = !(is_default && digits > 2 && edit.width);
  if (needed > digits) {
    heddle_text_repeat(text, '*', edit.width);
    return;
  }
  if (!put_digits(text, edit.width, number,
                  (struct layout){sign, exponent, decimals,
                                  has_letter + 1 + digits, true, leading}))
    return;
  heddle_text_repeat(text, edit.letter == 'd' ? 'D' : 'E', has_letter);
  heddle_edit_integer(
      text, (struct edit){.shows_plus = true, .digits = (int16_t)digits},
      exponent, sizeof exponent);
}

/* Puts the fixed form of G editing, if the number is in its range. */
static bool put_general(struct text *text, struct edit edit, char sign,
                        struct decimal *number) {
  heddle_decimal_round(number,
                       heddle_decimal_exponent(number) + 1 - edit.digits);
  int exponent = heddle_decimal_exponent(number);
  if (exponent < -1 || exponent >= edit.digits)
    return false;
  int blanks = !edit.width                ? 0
               : edit.exponent_digits > 0 ? edit.exponent_digits + 2
                                          : 4;
  if (put_digits(text, edit.width, number,
                 (struct layout){sign, 0, edit.digits - 1 - exponent, blanks,
                                 true, 0}))
    heddle_text_repeat(text, ' ', blanks);
  return true;
}

static struct edit list_edit(int kind) {
  bool is_single = kind == sizeof(float);
  return (struct edit){.letter = 'g',
                       .scale = 1,
                       .width = is_single ? 16 : 25,
                       .digits = is_single ? 9 : 17,
                       .exponent_digits = is_single ? 2 : 3};
}

/* With SAME_DIGITS, both forms of 1P G editing have as many digits. */
static OUT_OF_LINE void put_real(struct text *text, struct edit edit,
                                 double value, bool same_digits) {
  struct decimal number;
  char sign = sign_of(edit, __builtin_signbit(value));
  if (!__builtin_isfinite(value)) {
    put_special(text, edit, value);
    return;
  }
  heddle_decimal_set(&number, value);
  if (edit.letter == 'f') {
    number.scale += edit.scale;
    heddle_decimal_round(&number, -edit.digits);
    put_digits(text, edit.width, &number,
               (struct layout){sign, 0, edit.digits, 0, false, 0});
    return;
  }
  if (edit.letter == 'g') {
    if (put_general(text, edit, sign, &number))
      return;
    heddle_decimal_set(&number, value);
    edit.digits = (int16_t)(edit.digits - same_digits);
  }
  put_exponential(text, edit, sign, &number);
}

void heddle_edit_real(struct text *text, struct edit edit, double value,
                      int kind) {
  bool is_free = edit.digits == ABSENT;
  if (is_free)
    edit.digits = list_edit(kind).digits;
  put_real(text, edit, value, is_free && edit.scale > 0);
}

void heddle_list_real(struct text *text, double value, int kind) {
  put_real(text, list_edit(kind), value, true);
}

static OUT_OF_LINE void put_pair(struct text *text, double real,
                                 double imaginary, int kind) {
  struct edit edit = list_edit(kind);
  edit.width = 0;
  for (int i = 0; i < 2; i++) {
    text_put(text, i ? ',' : '(');
    put_real(text, edit, i ? imaginary : real, false);
  }
  text_put(text, ')');
}

void heddle_list_complex(struct text *text, double real, double imaginary,
                         int kind) {
  struct text counter = {0};
  put_pair(&counter, real, imaginary, kind);
  heddle_text_repeat(text, ' ',
                     2L * list_edit(kind).width + 3 - (int64_t)counter.total);
  put_pair(text, real, imaginary, kind);
}
