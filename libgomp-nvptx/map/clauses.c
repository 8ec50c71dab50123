/* Reads GCC's slots, and our facts about them, into items. Only this file knows
   the map kinds. gfortran passes an allocatable dummy argument as four slots:

     tofrom   the data                   OBJECT
     to_pset  the descriptor             DESCRIPTOR
     pointer  its first word             POINTER, in 1, to 0
     pointer  the dummy's own pointer    POINTER, in itself, to 1

   Objects of neutral IR 1, and those of plain GCC, have no facts. */
#include "libgomp-nvptx/libgomp.h"
#include "libgomp-nvptx/map/construct.h"
#include "libgomp-nvptx/map/map.h"

#include <stdlib.h>

/* GCC puts the slots of one variable together. */
enum { SLOTS_OF_A_VARIABLE = 4 };

static const struct heddle_facts *facts_in(size_t size) {
  return size >> HEDDLE_FACTS_SHIFT == HEDDLE_FACTS_TAG
             ? (void *)(size & ((UINT64_C(1) << HEDDLE_FACTS_SHIFT) - 1))
             : NULL;
}

static void set_role(struct item *item, enum item_role role, unsigned flags) {
  item->role = role;
  item->flags = flags;
}

static void read_kind(const struct construct *construct, struct item *item,
                      unsigned kind) {
  unsigned directions = kind & MAP_TOFROM;
  bool maps = construct->kind == TARGET || construct->kind == ENTER_DATA;
  switch (kind) {
  case MAP_ALLOC ... MAP_TOFROM:
    set_role(item, OBJECT, directions);
    break;
  case MAP_IMPLICIT ... MAP_IMPLICIT + MAP_TOFROM:
    set_role(item, OBJECT, directions | IS_IMPLICIT);
    break;
  case MAP_ALWAYS_TO ... MAP_ALWAYS_TOFROM:
    set_role(item, OBJECT, directions | ALWAYS);
    break;
  case MAP_ALWAYS_PRESENT_TO ... MAP_ALWAYS_PRESENT_TOFROM:
    set_role(item, OBJECT, directions | ALWAYS | MUST_BE_PRESENT);
    break;
  case MAP_FORCE_PRESENT:
    set_role(item, OBJECT, MUST_BE_PRESENT);
    break;
  case MAP_IF_PRESENT:
    set_role(item, OBJECT, IS_NOT_CREATED);
    break;
  case MAP_RELEASE:
    set_role(item, OBJECT, 0);
    break;
  case MAP_DELETE:
    set_role(item, OBJECT, DELETES);
    break;
  case MAP_ZERO_LEN_ARRAY_SECTION:
    set_role(item, ADDRESS, 0);
    break;
  case MAP_DELETE_ZERO_LEN_ARRAY_SECTION:
    set_role(item, ADDRESS, DELETES);
    break;
  case MAP_USE_DEVICE_PTR:
  case MAP_USE_DEVICE_PTR_IF_PRESENT:
    set_role(item, ADDRESS, IS_ANSWERED);
    break;
  case MAP_FIRSTPRIVATE:
    set_role(item, PRIVATE, 0);
    break;
  case MAP_TO_PSET:
    set_role(item, DESCRIPTOR, 0);
    break;
  case MAP_POINTER:
  case MAP_ALWAYS_POINTER:
    set_role(item, maps ? POINTER : AS_IS, IS_FORTRAN);
    break;
  case MAP_ATTACH:
    set_role(item, maps ? POINTER : AS_IS, 0);
    break;
  case MAP_POINTER_TO_ZERO_LENGTH_ARRAY_SECTION:
  case MAP_ATTACH_ZERO_LENGTH_ARRAY_SECTION:
    set_role(item, maps ? POINTER : AS_IS, IS_OPTIONAL);
    break;
  case MAP_STRUCT:
  case MAP_STRUCT_UNORD:
    set_role(item, CONTAINER, IS_BOUND);
    break;
  case MAP_DETACH: /* OpenMP's attachments last while the pointer is mapped. */
    set_role(item, construct->openacc ? DETACHED : AS_IS, 0);
    break;
  case MAP_FIRSTPRIVATE_INT:
    set_role(item, AS_IS, 0);
    break;
  default:
    fail("a clause has GCC's map kind %#x, which Heddle does not know; it "
         "serves GCC 12 to 16",
         kind);
  }
}

struct item item_of_kind(unsigned kind) {
  struct item item = {0};
  read_kind(&(struct construct){.kind = TARGET}, &item, kind & MAP_KIND_MASK);
  return item;
}

static struct item read_slot(struct construct *construct, void *address,
                             size_t size, unsigned kind) {
  struct item item = {.alignment_log = kind >> MAP_ALIGNMENT_SHIFT,
                      .span = {(uintptr_t)address, size},
                      .origin = (uintptr_t)address,
                      .bytes = address,
                      .holder = NO_ITEM,
                      .target = NO_ITEM};
  read_kind(construct, &item, kind & MAP_KIND_MASK);
  const struct heddle_facts *facts =
      item.role != POINTER ? facts_in(size) : NULL;
  if (facts) {
    item.span.size = facts->size;
    item.name = facts->name;
    item.root = facts->root;
    item.value = (char *)facts->base;
    if (facts->flags & HEDDLE_FACT_PRESENT)
      item.flags |= MUST_BE_PRESENT;
    if (facts->flags & HEDDLE_FACT_SPANS)
      item.flags |= MAY_BE_UNDEFINED;
    if (facts->flags & HEDDLE_FACT_SECTION && !facts->size)
      set_role(&item, ADDRESS, HAS_BASE | (item.flags & DELETES));
    if (facts->flags & HEDDLE_FACT_CONTAINER)
      set_role(&item, CONTAINER,
               item.flags & IS_IMPLICIT ? IS_IMPLICIT | IS_BOUND : 0);
    if (facts->flags & HEDDLE_FACT_DESCRIPTOR && item.role != DESCRIPTOR)
      set_role(&item, DESCRIPTOR, IS_MEMBER | (item.flags & DELETES));
    if (facts->flags & HEDDLE_FACT_PRIVATE ||
        (facts->flags & HEDDLE_FACT_DESCRIBED && !facts->descriptor))
      item.role = AS_IS;
    else if (facts->flags & HEDDLE_FACT_DESCRIBED && address)
      describe(construct, &item, facts);
  }
  if (!address)
    item.role = AS_IS;
  if (construct->maps_bounds && size <= sizeof(int64_t) &&
      (kind & MAP_KIND_MASK) == (MAP_IMPLICIT | MAP_TO))
    item.flags |= IS_TEMPORARY;
  if (item.role == POINTER) {
    item.bias = (intptr_t)size;
    item.span.size = sizeof(void *);
    item.value = *(char **)address;
  }
  if (item.role == ADDRESS)
    item.span.size = 0;
  return item;
}

/* Its size is the count of its members, which come next. */
static void read_structure(struct item *items, struct slots slots, size_t i) {
  uintptr_t end = items[i].span.start;
  for (size_t j = i + 1; j <= i + slots.sizes[i] && j < slots.count; j++) {
    if (items[j].role == DESCRIPTOR)
      items[j].flags |= IS_MEMBER;
    if (items[j].role != AS_IS && end_of(items[j].span) > end)
      end = end_of(items[j].span);
  }
  items[i].span = span_between(items[i].span.start, end);
}

static bool is_descriptor_size(size_t size) {
  size_t dimension = descriptor_size(1) - descriptor_size(0);
  return size > descriptor_size(0) &&
         size <= descriptor_size(HEDDLE_HIGHEST_RANK) &&
         (size - descriptor_size(0)) % dimension == 0;
}

/* Before 14, gfortran maps a component's descriptor as a plain object. It is
   the smallest that starts at the pointer. */
static int find_plain_descriptor(struct construct *construct, int pointer) {
  struct item *items = construct->items.items, *found = NULL;
  for (struct item *item = items; item < items + construct->slot_count; item++)
    if (item->role == OBJECT && item->span.start == items[pointer].span.start &&
        (!found || item->span.size < found->span.size))
      found = item;
  if (!found || !is_descriptor_size(found->span.size))
    return NO_ITEM;
  set_role(found, DESCRIPTOR, IS_MEMBER);
  return (int)(found - items);
}

static void link_pointer(struct construct *construct, struct slots slots,
                         int index) {
  struct item *items = construct->items.items, *pointer = &items[index];
  unsigned kind = slots.kinds[index] & MAP_KIND_MASK;
  /* Since 13, a firstprivate array's data follows its descriptor, and then an
     attachment of that descriptor's own slot. */
  size_t slot = (void **)pointer->span.start - slots.addresses;
  if (kind == MAP_ATTACH && slot < (size_t)index) {
    pointer->span.start = items[slot].span.start + pointer->bias;
    pointer->value = (char *)items[index - 1].span.start;
    pointer->bias = 0;
    pointer->holder = (int)slot;
    pointer->target = index - 1;
    if (items[slot].role != PRIVATE)
      pointer->role = AS_IS;
    return;
  }
  for (int i = index - 1; i >= 0 && i > index - SLOTS_OF_A_VARIABLE; i--)
    if (items[i].role != AS_IS &&
        (items[i].role != CONTAINER || !(pointer->flags & IS_OPTIONAL)) &&
        items[i].role != PRIVATE && pointer->target == NO_ITEM &&
        items[i].origin == (uintptr_t)pointer->value + pointer->bias &&
        (items[i].role != POINTER || items[i].holder == i))
      pointer->target = i;
  if (pointer->target != NO_ITEM && kind == MAP_ALWAYS_POINTER)
    items[pointer->target].flags |= MAY_BE_UNDEFINED;
  if (pointer->holder == NO_ITEM && kind == MAP_ALWAYS_POINTER)
    pointer->holder = find_plain_descriptor(construct, index);
  if (pointer->holder == NO_ITEM && kind == MAP_POINTER)
    pointer->holder = index;
}

static void link_descriptor(struct construct *construct, int index) {
  struct item *items = construct->items.items;
  /* Its pointer is nearly always the next slot. */
  for (size_t k = 1; k < construct->slot_count; k++) {
    struct item *pointer = &items[(index + k) % construct->slot_count];
    if (pointer->role == POINTER && pointer->holder == NO_ITEM &&
        pointer->span.start == items[index].span.start) {
      pointer->holder = index;
      pointer->flags |= IS_FORTRAN;
      /* One region may allocate the array, and leave it for the next. */
      if (construct->is_structured && !pointer->value &&
          !(items[index].flags & IS_MEMBER)) {
        items[index].flags |= IS_MEMBER;
        pointer->flags |= MAY_DIFFER;
      }
      return;
    }
  }
}

static void read_layout(struct construct *construct, int index,
                        const struct heddle_facts *facts) {
  struct item *items = construct->items.items;
  size_t element = facts->layout->size;
  if (facts->flags & HEDDLE_FACT_PRIVATE) {
    for (size_t i = 0; i < construct->slot_count; i++)
      if (items[i].role == PRIVATE &&
          items[i].span.start == items[index].span.start) {
        add_components(construct, (int)i, facts->layout, element, false);
        break;
      }
    return;
  }
  /* OpenACC's data constructs leave components to the program. */
  if (items[index].role != OBJECT ||
      (construct->openacc && construct->kind != TARGET))
    return;
  if (facts->flags & HEDDLE_FACT_DESCRIBED)
    element = facts->size ? facts->size : facts->descriptor->element_bytes;
  enum presence presence =
      construct->kind == TARGET && !(items[index].flags & ALWAYS)
          ? presence_of(construct->device, items[index].span)
          : ABSENT;
  /* To look through a long array at each launch would only find the same. */
  if (presence != HAS_ATTACHMENTS || items[index].span.size == element)
    add_components(construct, index, facts->layout, element,
                   presence != ABSENT && presence != IS_PERMANENT);
}

static void read_class(struct construct *construct, int index,
                       const struct heddle_facts *facts) {
  const struct item *items = construct->items.items;
  int holder = NO_ITEM;
  for (int i = index;
       i < index + SLOTS_OF_A_VARIABLE && (size_t)i < construct->slot_count;
       i++)
    if (items[i].role == POINTER && items[i].target == index &&
        items[i].holder != NO_ITEM &&
        !(items[items[i].holder].flags & IS_MEMBER))
      holder = items[i].holder;
  int64_t rank = facts->rank;
  if (rank != HEDDLE_ASSUMED_RANK)
    add_type_tables(construct, holder,
                    (char *)facts->descriptor +
                        (rank ? descriptor_size(rank) : sizeof(void *)));
}

/* Since 16, an iterator's slot has a count, and that many addresses and sizes.
   An older GCC means a bias of -1. */
static bool is_iterator(struct slots slots, size_t i) {
  return slots.sizes[i] == SIZE_MAX && libgomp()->has_iterators &&
         slots.addresses[i];
}

void read_clauses(struct construct *construct, struct slots slots) {
  construct->slot_count = construct->items.count = construct->items.room =
      slots.count;
  struct item *items = construct->items.items =
      reallocate(NULL, slots.count, sizeof *items);
  for (size_t i = 0; i < slots.count; i++) {
    uintptr_t *list = slots.addresses[i];
    items[i] = !is_iterator(slots, i)
                   ? read_slot(construct, list, slots.sizes[i], slots.kinds[i])
                   : read_slot(construct, list[0] ? (void *)list[1] : NULL,
                               list[0] ? list[2] : 0, slots.kinds[i]);
  }
  bool maps = construct->kind == TARGET || construct->kind == ENTER_DATA;
  for (size_t i = 0; i < slots.count; i++)
    if (items[i].role == CONTAINER && !facts_in(slots.sizes[i]))
      read_structure(items, slots, i);
    else if (items[i].role == DESCRIPTOR && maps)
      link_descriptor(construct, (int)i);
  for (size_t i = 0; i < slots.count; i++)
    if (items[i].role == POINTER)
      link_pointer(construct, slots, (int)i);

  for (size_t i = 0; i < slots.count; i++) {
    const struct heddle_facts *facts = construct->items.items[i].role != POINTER
                                           ? facts_in(slots.sizes[i])
                                           : NULL;
    uintptr_t *list = slots.addresses[i];
    if (facts && facts->layout && list)
      read_layout(construct, (int)i, facts);
    if (facts && facts->flags & HEDDLE_FACT_CLASS && list)
      read_class(construct, (int)i, facts);
    for (size_t k = 1; is_iterator(slots, i) && k < list[0]; k++)
      APPEND(&construct->items, read_slot(construct, (void *)list[1 + 2 * k],
                                          list[2 + 2 * k], slots.kinds[i]));
  }
}

bool returns_pointers(const struct construct *construct) {
  if (!construct->openacc || construct->kind != TARGET)
    return false;
  EACH (item, construct->items)
    if (item->role == DETACHED)
      return true;
  return false;
}

void keep_values(struct construct *construct) {
  if (construct->kind != TARGET && construct->kind != ENTER_DATA)
    return;
  EACH (item, construct->items)
    if (item->role == PRIVATE || item->role == DESCRIPTOR ||
        (item->role == OBJECT && item->flags & IS_TEMPORARY))
      item->bytes =
          *APPEND(&construct->buffers, duplicate(item->bytes, item->span.size));
}

void free_construct(const struct construct *construct) {
  EACH (buffer, construct->buffers)
    free(*buffer);
  free(construct->buffers.items);
  free(construct->items.items);
  free(construct->copies.items);
}

char *name_of(const struct construct *construct, const struct item *item) {
  if (item->name)
    return format_text("%s", item->name);
  /* An array's data has no name, but what points to it has. */
  const struct item *items = construct->items.items;
  size_t index = item - items;
  for (size_t i = index + 1; i < construct->slot_count; i++)
    if (items[i].role == POINTER && items[i].target == (int)index &&
        items[i].holder != NO_ITEM) {
      index = items[i].holder;
      break;
    }
  const char *name = index < construct->slot_count ? construct->names : NULL;
  for (; name && index; index--)
    name += strlen(name) + 1;
  return name && *name ? format_text("'%s'", name) : format_text("an object");
}
