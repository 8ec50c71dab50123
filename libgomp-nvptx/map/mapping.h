/* The steps of map_construct, which holds the table's lock. */
#ifndef HEDDLE_MAPPING_H
#define HEDDLE_MAPPING_H

#include "directives.h"
#include "libgomp-nvptx/map/map.h"
#include "libgomp-nvptx/map/table.h"

/* No larger is worth sharing a copy with a kernel's other arguments. */
enum { LARGEST_SMALL_OBJECT = 4096 };

struct planned {
  struct storage *storage; /* null for the host's memory */
  struct span span;
  unsigned flags;
};

struct mapping {
  struct construct *construct;
  struct operation *operation;
  struct device *device;
  struct client *client;
  struct table *table;
  uint64_t serial;
  /* Those that it makes, takes entries from, and leaves empty. */
  VECTOR(struct storage *) new_storages, losers, dead;
  /* To be noted once the operation has its event. */
  VECTOR(struct planned) accesses;
  VECTOR(struct link *) links;
  bool changes_table;     /* in a way that its accesses do not show */
  bool has_host_accesses; /* other operations have, which may not have ended */
  /* The block of what a kernel gets besides mapped objects: the slots, private
     copies, descriptors, and small objects that were not present. */
  struct arguments {
    char *image, *device;
  } arguments;
  size_t argument_bytes;
};

static inline struct item *item_at(const struct mapping *mapping, int index) {
  return index == NO_ITEM ? NULL : &mapping->construct->items.items[index];
}

/* Whether it has entries, and holds references to them. */
static inline bool is_object(const struct item *item) {
  return item->span.size &&
         (item->role == OBJECT ||
          (item->role == DESCRIPTOR && item->flags & IS_MEMBER));
}

/* Whether OpenACC counts its references apart from those of regions. */
static inline bool is_dynamic(const struct construct *construct) {
  return construct->kind != TARGET && !construct->is_structured &&
         !(construct->openacc & HEDDLE_DECLARED);
}

static inline const char *why_present(const struct construct *construct) {
  return construct->openacc
             ? "must be present, but is not on the device"
             : "has the modifier 'present', but is not on the device";
}

/* enter.c */
/* Finds or makes a storage for each object, and counts a reference to it. New
   storages have no memory yet. */
void enter_objects(struct mapping *mapping);

/* exit.c */
void exit_objects(struct mapping *mapping);

/* pointers.c */
/* Finds what each address and pointer leads to. */
void find_targets(struct mapping *mapping);
/* Once all has its memory: gives each item its device address, and attaches. */
void translate_items(struct mapping *mapping);
void detach_pointers(struct mapping *mapping);
/* After a copy to the device has left out an attachment. */
void refresh_attachment(struct mapping *mapping, struct storage *storage,
                        struct attachment *attachment);

/* memory.c */
/* Gives memory to the new storages, and to a region's arguments. */
void place_objects(struct mapping *mapping);
/* Makes the pointer of each link variable that is mapped lead to its copy. */
void point_links(struct mapping *mapping);
/* Once their image is complete. */
void upload_arguments(struct mapping *mapping);

/* copies.c. PART is within an entry of STORAGE. Only ITEM's own elements are
   copied, and no attachment. */
void copy_item(struct mapping *mapping, const struct item *item,
               struct storage *storage, struct span part,
               enum direction direction);
/* Of bytes that need not last. */
void write_storage(struct mapping *mapping, struct storage *storage,
                   struct span part, const void *bytes);

/* repeats.c */
/* Where the construct may be remembered, or null. */
struct repeat *find_repeat(struct mapping *mapping);
/* If this returns false, the construct must be mapped in full. */
bool map_as_before(struct mapping *mapping, struct repeat *repeat);
/* After that, if it has left the table as it was. */
void note_repeat(const struct mapping *mapping, struct repeat *repeat);

/* hazards.c */
/* Makes the operation wait for the earlier accesses that it must follow. */
void access_storage(struct mapping *mapping, struct storage *storage,
                    struct span span, unsigned flags);
void access_host(struct mapping *mapping, struct span span, unsigned flags);
/* Whether an operation has yet to copy to the host there. */
bool is_being_written(struct mapping *mapping, struct span span);
void begin_accesses(struct mapping *mapping);
void note_accesses(struct mapping *mapping);

#endif
