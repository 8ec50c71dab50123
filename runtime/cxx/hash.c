/* std::hash of bytes, and the bucket counts of the unordered containers. */
#include "runtime/c/libc.h"

#define MULTIPLIER 0xc6a4a7935bd1e995U

static uint64_t fold(uint64_t word) { return word ^ word >> 47; }

static uint64_t word_of(const unsigned char *bytes, size_t count) {
  uint64_t word = 0;
  while (count--)
    word = word << 8 | bytes[count];
  return word;
}

/* MurmurHash64A, which gives the host's values. */
size_t _ZSt11_Hash_bytesPKvmm(const unsigned char *bytes, size_t size,
                              size_t seed) {
  uint64_t hash = seed ^ size * MULTIPLIER;
  for (; size >= sizeof hash; size -= sizeof hash, bytes += sizeof hash) {
    hash ^= fold(word_of(bytes, sizeof hash) * MULTIPLIER) * MULTIPLIER;
    hash *= MULTIPLIER;
  }
  if (size)
    hash = (hash ^ word_of(bytes, size)) * MULTIPLIER;
  return fold(fold(hash) * MULTIPLIER);
}

#define MEMBER(name) _ZNKSt8__detail20_Prime_rehash_policy##name

struct policy {
  float most_load;
  size_t capacity; /* the elements that the present buckets may hold */
};

struct verdict {
  uint8_t must_grow;
  size_t buckets;
};

static bool is_prime(size_t number) {
  for (size_t divisor = 2; divisor * divisor <= number; divisor++)
    if (number % divisor == 0)
      return false;
  return true;
}

static size_t capacity_of(const struct policy *policy, size_t buckets) {
  return (size_t)((double)buckets * policy->most_load);
}

OUT_OF_LINE size_t MEMBER(11_M_next_bktEm)(struct policy *self, size_t least) {
  size_t buckets = larger(least, 1);
  while (!is_prime(buckets))
    buckets++;
  self->capacity = capacity_of(self, buckets);
  return buckets;
}

void MEMBER(14_M_need_rehashEmmm)(struct verdict *result, struct policy *self,
                                  size_t buckets, size_t present,
                                  size_t added) {
  enum { FEWEST_GROWN = 11 };
  *result = (struct verdict){0};
  size_t wanted = present + added;
  if (wanted <= self->capacity)
    return;
  self->capacity = capacity_of(self, buckets);
  if (wanted <= self->capacity)
    return;
  size_t needed = (size_t)((double)wanted / self->most_load) + 1;
  *result = (struct verdict){
      true, MEMBER(11_M_next_bktEm)(
                self, larger(larger(needed, 2 * buckets), FEWEST_GROWN))};
}
