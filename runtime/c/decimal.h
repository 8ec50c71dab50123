/* The exact decimal digits of a double. */
#ifndef HEDDLE_RUNTIME_DECIMAL_H
#define HEDDLE_RUNTIME_DECIMAL_H

#include <stdint.h>

/* A double has up to 767 significant digits, and a limb holds nine. */
enum { DECIMAL_LIMBS = 87 };

/* An integer times ten to the power SCALE. A digit's place is the power of ten
   that it counts. */
struct decimal {
  int scale;
  int limb_count;                /* 0 for zero */
  uint32_t limbs[DECIMAL_LIMBS]; /* least significant first */
};

/* Takes the magnitude of a finite VALUE. */
void heddle_decimal_set(struct decimal *number, double value);
/* Rounds so that PLACE is the last, with ties to even. */
void heddle_decimal_round(struct decimal *number, int place);
/* The place of the leading digit; 0 for zero. */
int heddle_decimal_exponent(const struct decimal *number);
int heddle_decimal_digit(const struct decimal *number, int place);

#endif
