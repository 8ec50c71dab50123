/* Random numbers. All but rand and random give the host's. */
#include "runtime/c/libc.h"

/* Takes 11, 10 and 10 bits from three steps of the C standard's example. */
int rand_r(unsigned *seed) {
  unsigned result = 0;
  for (int round = 0; round < 3; round++) {
    *seed = *seed * 1103515245 + 12345;
    result = result << 10 ^ (*seed >> 16 & (round ? 1023 : 2047));
  }
  return (int)result;
}

/* POSIX's 48-bit generator. */
static const uint64_t FACTOR = 0x5deece66d, TERM = 0xb, MASK = 0xffffffffffff;

static uint64_t advance(uint16_t state[3]) {
  uint64_t bits =
      (uint64_t)state[2] << 32 | (uint64_t)state[1] << 16 | state[0];
  bits = (bits * FACTOR + TERM) & MASK;
  for (int part = 0; part < 3; part++)
    state[part] = (uint16_t)(bits >> 16 * part);
  return bits;
}

double erand48(uint16_t state[3]) { return (double)advance(state) * 0x1p-48; }
long nrand48(uint16_t state[3]) { return (long)(advance(state) >> 17); }
long jrand48(uint16_t state[3]) { return (int32_t)(advance(state) >> 16); }

/* All threads draw from one sequence. Each takes a position and works out the
   number there, so none waits for another. */
struct sequence {
  uint64_t start, drawn;
};

static uint64_t draw(struct sequence *sequence) {
  uint64_t steps = __atomic_add_fetch(&sequence->drawn, 1, __ATOMIC_RELAXED);
  uint64_t bits = __atomic_load_n(&sequence->start, __ATOMIC_RELAXED);
  for (uint64_t factor = FACTOR, term = TERM; steps; steps /= 2) {
    if (steps % 2)
      bits = bits * factor + term;
    term *= factor + 1;
    factor *= factor;
  }
  return bits & MASK;
}

#define START(seed) ((uint64_t)(seed) << 16 | 0x330e)

static void restart(struct sequence *sequence, uint32_t seed) {
  __atomic_store_n(&sequence->start, START(seed), __ATOMIC_RELAXED);
  __atomic_store_n(&sequence->drawn, 0, __ATOMIC_RELAXED);
}

static struct sequence of_drand48, of_rand = {.start = START(1)};

void srand48(long seed) { restart(&of_drand48, (uint32_t)seed); }
double drand48(void) { return (double)draw(&of_drand48) * 0x1p-48; }
long lrand48(void) { return (long)(draw(&of_drand48) >> 17); }
long mrand48(void) { return (int32_t)(draw(&of_drand48) >> 16); }

void srand(unsigned seed) { restart(&of_rand, seed); }
int rand(void) { return (int)(draw(&of_rand) >> 17); }
void srandom(unsigned seed) { srand(seed); }
long random(void) { return rand(); }
