#include "libgomp-nvptx/memory/shadow.h"

#include "libgomp-nvptx/libgomp.h"

#include <string.h>

bool is_in_block(const struct shadow *shadow, uintptr_t address) {
  return shadow->block && address - (uintptr_t)shadow->block < shadow->size;
}

bool mentions_block(const struct shadow *shadow, const void *bytes,
                    size_t size) {
  uintptr_t word;
  for (size_t offset = 0; offset + sizeof word <= size; offset++) {
    memcpy(&word, (const char *)bytes + offset, sizeof word);
    if (is_in_block(shadow, word))
      return true;
  }
  return false;
}

/* A kind that we do not know may do anything. */
static bool may_store_pointer(unsigned kind) {
  return !is_plain_map(kind) && kind != MAP_DESCRIPTOR &&
         kind != MAP_FIRSTPRIVATE && kind != MAP_FIRSTPRIVATE_INTEGER &&
         kind != MAP_EMPTY_SECTION && kind != MAP_STRUCT;
}

/* Whether the kernel can come by a pointer into the block other than a slot. */
static bool has_stored_pointers(const struct shadow *shadow,
                                const struct maps *maps,
                                const uint64_t *slots) {
  bool any = false;
  for (size_t slot = 0; slot < maps->count; slot++)
    if (may_store_pointer(kind_of(maps, slot))) {
      /* The size is a bias, which can take the pointer out of the block. */
      if (maps->sizes[slot])
        return true;
      any = true;
    }
  const char *objects = (const char *)(slots + maps->count);
  return shadow->escaped ||
         (any && mentions_block(shadow, objects,
                                shadow->bytes + shadow->size - objects));
}

/* Only a struct's mapped members have memory, so it may start before the block.
   The next slot is its first member. */
static bool leads_into_block(const struct shadow *shadow,
                             const struct maps *maps, const uint64_t *slots,
                             size_t slot) {
  return is_in_block(shadow, slots[slot + (kind_of(maps, slot) == MAP_STRUCT)]);
}

/* Pointers into one mapped object are as far apart as on the host. */
static bool is_also_read(const struct heddle_region *region,
                         const struct maps *maps, const uint64_t *slots,
                         size_t result) {
  uint64_t shift = slots[result] - (uintptr_t)maps->host_addresses[result];
  for (size_t slot = 0; slot < region->slot_count; slot++)
    if (region->slot_uses[slot] == HEDDLE_SLOT_READ &&
        kind_of(maps, slot) != MAP_FIRSTPRIVATE &&
        slots[slot] - (uintptr_t)maps->host_addresses[slot] == shift)
      return true;
  return false;
}

struct shadow_plan plan_shadow(const struct shadow *shadow,
                               const struct heddle_region *region,
                               const struct maps *maps, const uint64_t *slots) {
  struct shadow_plan plan = {.upload = region->traits & HEDDLE_READS_SLOTS};
  bool returns_data = false;
  for (size_t slot = 0; slot < maps->count; slot++) {
    if (!leads_into_block(shadow, maps, slots, slot))
      continue;
    unsigned kind = kind_of(maps, slot);
    unsigned use =
        slot < region->slot_count ? region->slot_uses[slot] : HEDDLE_SLOT_ANY;
    if (kind == MAP_FIRSTPRIVATE) { /* Nobody sees it after the kernel. */
      plan.upload |= use != HEDDLE_SLOT_UNUSED;
      continue;
    }
    plan.has_mappings = true;
    returns_data |= is_plain_map(kind) && kind & MAP_FROM_BIT;
    if (use == HEDDLE_SLOT_READ)
      plan.upload = true;
    else if (use == HEDDLE_SLOT_RESULT && kind != MAP_STRUCT &&
             !is_also_read(region, maps, slots, slot))
      plan.redirect = true;
    else if (use != HEDDLE_SLOT_UNUSED)
      plan.device_writes = true;
  }
  if (plan.has_mappings && has_stored_pointers(shadow, maps, slots))
    plan.device_writes = true;
  if (plan.device_writes) {
    plan.upload = true;
    plan.download = returns_data;
    plan.redirect = false;
  }
  return plan;
}

void redirect_results(const struct shadow *shadow,
                      const struct heddle_region *region, uint64_t *slots) {
  for (size_t slot = 0; slot < region->slot_count; slot++)
    if (region->slot_uses[slot] == HEDDLE_SLOT_RESULT &&
        is_in_block(shadow, slots[slot]))
      slots[slot] += (uintptr_t)shadow->bytes - (uintptr_t)shadow->block;
}
