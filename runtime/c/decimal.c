/* The exact decimal digits of a double. */
#include "runtime/c/decimal.h"

#include "runtime/c/libc.h"

enum { LIMB_DIGITS = 9, LIMB_BASE = 1000000000 };
enum { FRACTION_BITS = 52, EXPONENT_MASK = 0x7ff, EXPONENT_BIAS = 1023 };

static const uint32_t powers_of_ten[LIMB_DIGITS] = {
    1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};

/* Multiplies the limbs from FIRST on by FACTOR, and adds CARRY there. */
static OUT_OF_LINE void multiply_add(struct decimal *number, int first,
                                     uint32_t factor, uint64_t carry) {
  int i = first;
  for (; i < number->limb_count || carry; i++) {
    if (i < number->limb_count)
      carry += (uint64_t)number->limbs[i] * factor;
    number->limbs[i] = carry % LIMB_BASE;
    carry /= LIMB_BASE;
  }
  number->limb_count = i;
}

OUT_OF_LINE void heddle_decimal_set(struct decimal *number, double value) {
  uint64_t bits;
  __builtin_memcpy(&bits, &value, sizeof bits);
  uint64_t unit = (uint64_t)1 << FRACTION_BITS;
  int biased = (int)(bits >> FRACTION_BITS) & EXPONENT_MASK;
  uint64_t integer = bits % unit + (biased ? unit : 0);
  int twos = (biased ? biased : 1) - EXPONENT_BIAS - FRACTION_BITS;

  number->limb_count = 0;
  number->scale = twos < 0 && integer ? twos : 0;
  multiply_add(number, 0, 1, integer);
  /* Halving is multiplying by five and moving the point. */
  uint32_t base = twos < 0 ? 5 : 2;
  for (int left = twos < 0 ? -twos : twos; left && integer;) {
    uint32_t factor = 1;
    for (; left && factor < LIMB_BASE / 5; left--)
      factor *= base;
    multiply_add(number, 0, factor, 0);
  }
}

OUT_OF_LINE int heddle_decimal_digit(const struct decimal *number, int place) {
  uint32_t index = (uint32_t)place - number->scale;
  if (index / LIMB_DIGITS >= (uint32_t)number->limb_count)
    return 0;
  return (int)(number->limbs[index / LIMB_DIGITS] /
               powers_of_ten[index % LIMB_DIGITS] % 10);
}

OUT_OF_LINE int heddle_decimal_exponent(const struct decimal *number) {
  if (!number->limb_count)
    return 0;
  int place = number->scale + number->limb_count * LIMB_DIGITS - 1;
  while (!heddle_decimal_digit(number, place))
    place--;
  return place;
}

OUT_OF_LINE void heddle_decimal_round(struct decimal *number, int place) {
  if (place <= number->scale)
    return;
  if (place > number->scale + number->limb_count * LIMB_DIGITS) {
    number->limb_count = 0;
    return;
  }
  bool breaks_tie = heddle_decimal_digit(number, place) % 2;
  for (int i = place - 2; i >= number->scale && !breaks_tie; i--)
    breaks_tie = heddle_decimal_digit(number, i);
  bool goes_up = heddle_decimal_digit(number, place - 1) + breaks_tie > 5;

  int limb = (place - number->scale) / LIMB_DIGITS;
  uint32_t unit = powers_of_ten[(place - number->scale) % LIMB_DIGITS];
  for (int i = 0; i < limb; i++)
    number->limbs[i] = 0;
  if (limb < number->limb_count)
    number->limbs[limb] -= number->limbs[limb] % unit;
  multiply_add(number, limb, 1, goes_up ? unit : 0);
  while (number->limb_count && !number->limbs[number->limb_count - 1])
    number->limb_count--;
}
