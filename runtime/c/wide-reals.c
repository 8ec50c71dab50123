/* Arithmetic on long double and __float128, which a GPU lacks. A real is passed
   as its bits, and PRECISION, the bits of its significand, names its format.
   Results are rounded to the nearest, and so are the host's. */
#include "runtime/c/libc.h"

/* A leading bit at TOP leaves room for a sum, and for rounding a quotient. */
enum { HALF = 11, SINGLE = 24, DOUBLE = 53, EXTENDED = 64, TOP = 125 };
enum { EXPONENT_OF_ZERO = -(1 << 20) };

/* A finite one is SIGNIFICAND times 2 to the EXPONENT. */
struct real {
  enum { FINITE, INFINITE, NOT_A_NUMBER } kind;
  bool is_negative;
  int exponent;
  uint128 significand;
};

static const struct real invalid = {NOT_A_NUMBER, true, 0, 0};

static uint128 bit(int number) { return (uint128)1 << number; }

static int leading_bit(uint128 value) {
  uint64_t high = (uint64_t)(value >> 64);
  return high ? 127 - __builtin_clzl(high) : 63 - __builtin_clzl(value);
}

/* To the right, and odd if it drops a set bit, so that it rounds alike. */
static uint128 shifted(uint128 value, int count) {
  if (count <= 0)
    return value << (-count & 127);
  if (count > 127)
    return value != 0;
  return value >> count | ((value & (bit(count) - 1)) != 0);
}

static int exponent_bits(int precision) {
  return precision == HALF     ? 5
         : precision == SINGLE ? 8
         : precision == DOUBLE ? 11
                               : 15;
}

/* Only the extended format stores its leading bit. */
static int stored_bits(int precision) {
  return precision - (precision != EXTENDED);
}

static struct real unpack(uint128 bits, int precision) {
  int largest = (1 << exponent_bits(precision)) - 1;
  int upper = (int)(bits >> stored_bits(precision));
  int biased = upper & largest;
  uint128 fraction = bits & (bit(precision - 1) - 1);
  struct real real = {FINITE, upper & (largest + 1), EXPONENT_OF_ZERO, 0};
  if (biased == largest) {
    real.kind = fraction ? NOT_A_NUMBER : INFINITE;
  } else if (biased || fraction) {
    uint128 significand = fraction | (biased ? bit(precision - 1) : 0);
    int shift = TOP - leading_bit(significand);
    real.significand = significand << shift;
    real.exponent =
        (biased ? biased : 1) - largest / 2 - (precision - 1) - shift;
  }
  return real;
}

static uint128 pack(struct real real, int precision) {
  int largest = (1 << exponent_bits(precision)) - 1;
  int biased = 0;
  uint128 digits = 0;
  if (real.kind == FINITE && real.significand) {
    biased = real.exponent + leading_bit(real.significand) + largest / 2;
    biased = biased < 1 ? 1 : biased;
    int last_digit = biased - largest / 2 - (precision - 1);
    uint128 quarters =
        shifted(real.significand, last_digit - 2 - real.exponent);
    digits = (quarters + 1 + (quarters >> 2 & 1)) >> 2;
    int carry = (int)(digits >> precision);
    digits >>= carry;
    biased = digits >> (precision - 1) ? biased + carry : 0;
  }
  if (real.kind != FINITE || biased >= largest) {
    biased = largest;
    digits = (uint128)(real.kind == NOT_A_NUMBER ? 3 : 2) << (precision - 2);
  }
  int upper = biased | (real.is_negative ? largest + 1 : 0);
  return (uint128)upper << stored_bits(precision) |
         (digits & (bit(stored_bits(precision)) - 1));
}

static bool is_zero(struct real real) {
  return real.kind == FINITE && !real.significand;
}

static bool has_less_magnitude(struct real a, struct real b) {
  if (a.kind != b.kind)
    return a.kind < b.kind;
  return a.exponent != b.exponent ? a.exponent < b.exponent
                                  : a.significand < b.significand;
}

static struct real sum(struct real a, struct real b) {
  struct real large = has_less_magnitude(a, b) ? b : a;
  struct real small = has_less_magnitude(a, b) ? a : b;
  bool cancels = a.is_negative != b.is_negative;
  if (large.kind != FINITE)
    return small.kind == INFINITE && cancels ? invalid : large;
  uint128 addend = shifted(small.significand, large.exponent - small.exponent);
  large.significand += cancels ? -addend : addend;
  large.is_negative &= large.significand || !cancels;
  return large;
}

/* Odd if the lower half is not zero. */
static uint128 upper_product(uint128 a, uint128 b) {
  uint128 low = (uint128)(uint64_t)a * (uint64_t)b;
  uint128 across = (a >> 64) * (uint64_t)b + (low >> 64);
  uint128 middle = (b >> 64) * (uint64_t)a + (uint64_t)across;
  uint128 high = (a >> 64) * (b >> 64) + (across >> 64) + (middle >> 64);
  return high | ((uint64_t)middle || (uint64_t)low);
}

static struct real product(struct real a, struct real b) {
  if ((a.kind == INFINITE && is_zero(b)) || (b.kind == INFINITE && is_zero(a)))
    return invalid;
  return (struct real){a.kind > b.kind ? a.kind : b.kind,
                       a.is_negative != b.is_negative,
                       a.exponent + b.exponent + 128,
                       upper_product(a.significand, b.significand)};
}

static struct real quotient(struct real a, struct real b, int precision) {
  if (a.kind == NOT_A_NUMBER || b.kind == NOT_A_NUMBER ||
      (a.kind == INFINITE && b.kind == INFINITE) || (is_zero(a) && is_zero(b)))
    return invalid;
  int steps = precision + 3;
  struct real result = {is_zero(b) ? INFINITE : a.kind,
                        a.is_negative != b.is_negative,
                        a.exponent - b.exponent - steps, 0};
  if (result.kind == INFINITE || b.kind == INFINITE)
    return result;
  uint128 rest = a.significand;
  for (int step = 0; step < steps; step++) {
    bool fits = rest >= b.significand;
    rest = (rest - (fits ? b.significand : 0)) << 1;
    result.significand = (result.significand | fits) << 1;
  }
  result.significand |= rest != 0;
  return result;
}

uint128 __wide_add(uint128 a, uint128 b, int precision) {
  return pack(sum(unpack(a, precision), unpack(b, precision)), precision);
}

uint128 __wide_multiply(uint128 a, uint128 b, int precision) {
  return pack(product(unpack(a, precision), unpack(b, precision)), precision);
}

uint128 __wide_divide(uint128 a, uint128 b, int precision) {
  return pack(quotient(unpack(a, precision), unpack(b, precision), precision),
              precision);
}

/* A number that compares with 0 as LEFT does with RIGHT. */
float __wide_compare(uint128 left, uint128 right, int precision) {
  struct real a = unpack(left, precision);
  struct real b = unpack(right, precision);
  if (a.kind == NOT_A_NUMBER || b.kind == NOT_A_NUMBER)
    return __builtin_nanf("");
  int order = a.is_negative != b.is_negative
                  ? !is_zero(a) || !is_zero(b)
                  : has_less_magnitude(b, a) - has_less_magnitude(a, b);
  return (float)(a.is_negative ? -order : order);
}

uint128 __wide_convert(uint128 bits, int from, int to) {
  return pack(unpack(bits, from), to);
}

uint128 __wide_from_integer(uint128 value, int is_signed, int precision) {
  bool is_negative = is_signed && (int128)value < 0;
  return pack(
      (struct real){FINITE, is_negative, 0, is_negative ? -value : value},
      precision);
}

uint128 __wide_to_integer(uint128 bits, int precision) {
  struct real real = unpack(bits, precision);
  if (real.exponent < -TOP || real.exponent > 127 - TOP)
    return 0;
  uint128 whole = real.exponent < 0 ? real.significand >> -real.exponent
                                    : real.significand << real.exponent;
  return real.is_negative ? -whole : whole;
}
