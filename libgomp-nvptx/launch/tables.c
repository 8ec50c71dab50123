/* Matches an image's regions and variables with the host's, by name. */
#include "libgomp-nvptx/launch/registration.h"

#include "markers.h"

#include <stdlib.h>

struct named_index {
  const char *name;
  uint32_t index;
  bool is_variable;
};

static int compare_names(const void *a, const void *b) {
  const struct named_index *left = a, *right = b;
  return left->is_variable != right->is_variable
             ? left->is_variable - right->is_variable
             : strcmp(left->name, right->name);
}

static int compare_addresses(const void *a, const void *b) {
  uintptr_t left = *(const uintptr_t *)a, right = *(const uintptr_t *)b;
  return (left > right) - (left < right);
}

const struct match *find_match(const struct registration *registration,
                               const void *function) {
  return registration->regions.count
             ? bsearch(&function, registration->regions.items,
                       registration->regions.count, sizeof(struct match),
                       compare_addresses)
             : NULL;
}

/* Those that the image has from LIBRARY, sorted. */
static struct named_index *sort_names(const struct heddle_image *image,
                                      uint32_t library, size_t *count) {
  struct named_index *names = allocate_zeroed(
      (size_t)image->region_count + image->variable_count, sizeof *names);
  for (uint32_t i = 0; i < image->region_count; i++)
    if (image->regions[i].library == library)
      names[(*count)++] =
          (struct named_index){image->regions[i].name, i, false};
  for (uint32_t i = 0; i < image->variable_count; i++)
    if (image->variables[i].library == library)
      names[(*count)++] =
          (struct named_index){image->variables[i].name, i, true};
  qsort(names, *count, sizeof *names, compare_names);
  return names;
}

/* An empty variable does not count. */
static struct heddle_host_entry *sort_entries(const struct registration *home,
                                              size_t *count) {
  struct heddle_host_entry *entries =
      allocate_zeroed(home->table_end - home->table, sizeof *entries);
  for (const struct heddle_host_entry *entry = home->table;
       entry < home->table_end; entry++)
    if (entry->address &&
        (!entry->is_variable || entry->size & ~HEDDLE_LINK_VARIABLE))
      entries[(*count)++] = *entry;
  qsort(entries, *count, sizeof *entries, compare_addresses);
  return entries;
}

void match_table(struct registration *registration, uint32_t library) {
  const struct registration *home = registration->libraries[library];
  size_t name_count = 0, entry_count = 0;
  struct named_index *names =
      sort_names(registration->image, library, &name_count);
  struct heddle_host_entry *entries = sort_entries(home, &entry_count);
  const void *last = NULL;
  for (size_t i = 0; i < entry_count; i++) {
    const struct heddle_host_entry *entry = &entries[i];
    /* An object counts once, but its address may be listed by several names. */
    if (strncmp(entry->name, HEDDLE_HOST_ADDRESS_PREFIX,
                strlen(HEDDLE_HOST_ADDRESS_PREFIX)) != 0) {
      if (entry->address == last)
        continue;
      last = entry->address;
    }
    struct named_index key = {entry->name, 0, entry->is_variable};
    const struct named_index *found =
        bsearch(&key, names, name_count, sizeof key, compare_names);
    if (found && entry->is_variable) {
      registration->host_variables[found->index] = entry->address;
      registration->host_sizes[found->index] = entry->size;
    } else if (found) {
      APPEND(&registration->regions,
             (struct match){entry->address, home, found->index});
    } else if (!entry->is_variable && !library) {
      /* The link step may drop only a variable that no region uses. */
      fail("the target region '%s' is missing from the device code; link the "
           "program again with Heddle",
           entry->name);
    }
  }
  if (registration->regions.count)
    qsort(registration->regions.items, registration->regions.count,
          sizeof(struct match), compare_addresses);
  free(names);
  free(entries);
}
