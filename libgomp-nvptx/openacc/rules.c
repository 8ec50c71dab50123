/* Where OpenACC's data clauses differ from OpenMP's. Its two reference counts
   are in map/exit.c. */
#include "libgomp-nvptx/map/map.h"
#include "libgomp-nvptx/openacc/openacc.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { LARGEST_SCALAR = 16 };

void *__wrap_acc_hostptr(void *address);

static bool is_absent(const struct construct *construct,
                      const struct item *item) {
  return presence_of(construct->device, item->span) == ABSENT;
}

/* OpenACC maps no component by itself. A region that uses an absent one would
   fault, so it may as well have a copy, unless a clause says how to move it. */
static void treat_component(const struct construct *construct,
                            struct item *component) {
  component->flags &= ~MUST_BE_PRESENT;
  component->flags |= IS_IMPLICIT | COPIES_TO | COPIES_FROM;
  for (size_t i = 0; i < construct->slot_count; i++) {
    const struct item *named = &construct->items.items[i];
    if (named->role == OBJECT && spans_overlap(named->span, component->span))
      component->flags &= ~(COPIES_TO | COPIES_FROM);
  }
}

void apply_openacc_rules(struct construct *construct) {
  int word = construct->openacc;
  EACH (item, construct->items) {
    if (item->role != OBJECT || !item->span.size)
      continue;
    if ((size_t)(item - construct->items.items) >= construct->slot_count) {
      /* A type's table is only ever copied in. */
      if (item->bytes)
        treat_component(construct, item);
    } else if (construct->kind == UPDATE) {
      item->flags |= word & HEDDLE_IF_PRESENT ? 0 : MUST_BE_PRESENT;
    } else if (word & HEDDLE_DECLARED) {
      if (construct->kind == ENTER_DATA && !is_absent(construct, item))
        item->role = AS_IS;
    } else if (item->flags & IS_NOT_CREATED) {
      if (is_absent(construct, item))
        item->role = AS_IS;
    } else if (word & HEDDLE_DEFAULT_PRESENT && item->flags & IS_IMPLICIT &&
               item->flags & COPIES_FROM && item->span.size > LARGEST_SCALAR &&
               is_absent(construct, item) &&
               !is_device_address(construct->device, item->bytes) &&
               !is_read_only(item->bytes)) {
      item->flags |= MUST_BE_PRESENT;
    }
  }
}

/* The region's own objects have left the table. Null if it is not found. */
static char *host_address(const struct construct *construct, char *address) {
  EACH (item, construct->items) {
    uintptr_t host = item->origin + (address - item->device);
    if ((item->role == OBJECT || item->role == ADDRESS) && item->device &&
        (address == item->device || is_in_span(item->span, (void *)host)))
      return (char *)host;
  }
  return __wrap_acc_hostptr(address);
}

void return_pointers(const struct construct *construct) {
  EACH (item, construct->items) {
    char **pointer = (char **)item->span.start;
    if (item->role != DETACHED || !*pointer)
      continue;
    char *host = host_address(construct, *pointer);
    /* It may lead to the end of an array. */
    char *last = host ? NULL : host_address(construct, *pointer - 1);
    if (host || last)
      *pointer = host ? host : last + 1;
  }
}

/* It is no error, since an empty array is never present. */
void check_device_addresses(const struct construct *construct) {
  static atomic_flag said = ATOMIC_FLAG_INIT;
  EACH (item, construct->items)
    if (item->flags & IS_ANSWERED && item->role == ADDRESS && !item->storage &&
        !(construct->openacc & HEDDLE_IF_PRESENT) &&
        !is_device_address(construct->device, item->bytes) &&
        !atomic_flag_test_and_set(&said))
      notice("'host_data' names data at %p that is not on the device, and "
             "gives the host's address; map it first, or add 'if_present'",
             item->bytes);
}
