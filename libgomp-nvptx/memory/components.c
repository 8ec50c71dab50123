#include "libgomp-nvptx/memory/components.h"

#include "libgomp-nvptx/libgomp.h"
#include "libgomp-nvptx/process.h"
#include "libgomp-nvptx/report.h"

#include <stdlib.h>

struct component {
  struct component *next;
  int device;
  unsigned depth;      /* of the 'target data' that mapped it */
  void **pointer;      /* the start of its descriptor, if it has one */
  size_t pointer_size; /* with the bounds */
  void *host_value;
  void *data; /* the mapped section, which starts at host_value + bias */
  size_t data_size, bias;
  bool is_copied_back; /* as part of a larger object */
};

/* Those of the thread's open data regions, the innermost first. */
static _Thread_local struct component *held;
static _Thread_local unsigned depth;

static void add(struct component **list, struct component component) {
  component.next = *list;
  *list = allocate_zeroed(1, sizeof **list);
  **list = component;
}

/* The size of the smallest object that starts at POINTER, or 0. */
static size_t size_mapped_at(const struct maps *maps, const void *pointer) {
  size_t size = 0;
  for (size_t i = 0; i < maps->count; i++)
    if (maps->host_addresses[i] == pointer && is_plain_map(maps->kinds[i]) &&
        (!size || maps->sizes[i] < size))
      size = maps->sizes[i];
  return size;
}

static bool is_copied_back(const struct maps *maps, const void *pointer) {
  for (size_t i = 0; i < maps->count; i++)
    if (is_plain_map(maps->kinds[i]) && maps->kinds[i] & MAP_FROM_BIT &&
        lies_in_object(maps, i, pointer))
      return true;
  return false;
}

/* GCC drops the descriptor of a pointer that a region maps but does not use. */
static bool is_stray(const struct construct *construct, const void *pointer) {
  const struct maps *maps = &construct->maps;
  for (size_t i = 0; i < maps->count; i++)
    if (kind_of(maps, i) != MAP_ALWAYS_POINTER &&
        lies_in_object(maps, i, pointer))
      return false;
  return !omp_target_is_present(pointer, construct->device);
}

static struct component *find_mapped(const struct construct *construct) {
  const struct maps *maps = &construct->maps;
  bool enters = construct->kind == TARGET_ENTER_OR_EXIT_DATA;
  struct component *list = NULL;
  for (size_t i = 1; i < maps->count; i++) {
    void **pointer = maps->host_addresses[i];
    if (kind_of(maps, i) != MAP_ALWAYS_POINTER || !pointer ||
        !is_plain_map(maps->kinds[i - 1]))
      continue;
    if (is_stray(construct, pointer)) {
      maps->host_addresses[i] = NULL; /* which libgomp skips */
      continue;
    }
    size_t size = size_mapped_at(maps, pointer);
    bool has_bounds = is_descriptor(pointer, size);
    if (!enters && !has_bounds)
      continue;
    add(&list,
        (struct component){.device = construct->device,
                           .depth = depth,
                           .pointer = pointer,
                           .pointer_size = has_bounds ? size : sizeof *pointer,
                           .host_value = *pointer,
                           .data = maps->host_addresses[i - 1],
                           .data_size = maps->sizes[i - 1],
                           .bias = maps->sizes[i],
                           .is_copied_back = is_copied_back(maps, pointer)});
    if (enters)
      maps->host_addresses[i] = NULL;
  }
  return list;
}

/* Its data comes after it, while a variable's descriptor follows the data. */
static bool is_components_descriptor(const struct maps *maps, size_t i) {
  void *const *descriptor = maps->host_addresses[i];
  /* The program may have freed what it releases. */
  if (i + 1 == maps->count || !is_descriptor_size(maps->sizes[i]) ||
      !is_host_memory(descriptor, maps->sizes[i]) ||
      !is_descriptor(descriptor, maps->sizes[i]))
    return false;
  for (size_t j = 0; j < maps->count; j++)
    if (maps->host_addresses[j] == *descriptor)
      return j > i;
  return false;
}

/* The first entry at or after an array's START is the section of it. */
static void *section_from(const struct maps *maps, const void *start) {
  void *section = NULL;
  for (size_t i = 0; start && i < maps->count; i++) {
    uintptr_t address = (uintptr_t)maps->host_addresses[i];
    if (address >= (uintptr_t)start &&
        (!section || address < (uintptr_t)section))
      section = maps->host_addresses[i];
  }
  return section;
}

/* To delete a descriptor would delete the whole variable around it. */
static struct component *find_released(const struct construct *construct) {
  const struct maps *maps = &construct->maps;
  struct component *list = NULL;
  for (size_t i = 0; i < maps->count; i++) {
    unsigned kind = kind_of(maps, i);
    if (!maps->host_addresses[i] || maps->sizes[i] < sizeof(void *) ||
        !(kind == MAP_ALLOC || kind == MAP_TO_BIT ||
          (kind == MAP_DELETE && is_components_descriptor(maps, i))))
      continue;
    maps->kinds[i] = MAP_RELEASE;
    void **pointer = maps->host_addresses[i];
    add(&list,
        (struct component){.device = construct->device,
                           .pointer = pointer,
                           .host_value = *pointer,
                           .data = section_from(maps, *pointer),
                           .is_copied_back = is_copied_back(maps, pointer)});
  }
  return list;
}

static bool is_exit(const struct construct *construct) {
  return construct->kind == TARGET_ENTER_OR_EXIT_DATA &&
         construct->flags & GOMP_EXIT_DATA;
}

struct component *prepare_components(const struct construct *construct) {
  return is_exit(construct) ? find_released(construct) : find_mapped(construct);
}

/* Copies BOUNDS_SIZE bytes of the descriptor, and points it at its data on the
   device. If that has no size, it gets the host's address. */
static void point(const struct component *component, size_t bounds_size) {
  bool follows = component->data && component->data_size;
  void *addresses[] = {bounds_size ? component->pointer + 1 : NULL,
                       follows ? component->data : component->host_value,
                       component->pointer};
  size_t sizes[] = {bounds_size, component->data_size,
                    follows ? component->bias : 0};
  unsigned short kinds[] = {MAP_ALWAYS_BIT | MAP_TO_BIT,
                            follows ? MAP_ALLOC : MAP_FIRSTPRIVATE_INTEGER,
                            MAP_ALWAYS_POINTER};
  GOMP_target_data_ext(component->device, 3, addresses, sizes, kinds);
  GOMP_target_end_data();
}

/* 'update' and 'exit data' skip a pointer that has ever been attached. */
static void protect(const struct component *component) {
  if (!component->data || !component->data_size)
    return;
  void *address = component->pointer;
  size_t bias = component->bias;
  unsigned short kind = MAP_ATTACH;
  GOMP_target_enter_exit_data(component->device, 1, &address, &bias, &kind, 0,
                              NULL);
}

/* Leaves no device address in either copy once the data has gone. */
static void let_go(struct component *component) {
  if (component->is_copied_back)
    *component->pointer = component->host_value;
  if (component->data &&
      omp_target_is_present(component->pointer, component->device) &&
      !omp_target_is_present(component->data, component->device)) {
    component->data_size = 0;
    point(component, 0);
  }
}

void settle_components(const struct construct *construct,
                       struct component *components) {
  for (struct component *each = components, *next; each; each = next) {
    next = each->next;
    if (construct->kind == TARGET || is_exit(construct)) {
      let_go(each);
    } else {
      protect(each);
      if (construct->kind == TARGET_DATA)
        add(&held, *each);
      else
        point(each, each->pointer_size - sizeof *each->pointer);
    }
    free(each);
  }
}

void open_data_scope(void) { depth++; }

void close_data_scope(void) {
  /* The host may have swapped its pointers meanwhile. */
  for (struct component *each = held; each && each->depth == depth;
       each = each->next)
    if (each->is_copied_back)
      each->host_value = *each->pointer;
  GOMP_target_end_data();
  while (held && held->depth == depth) {
    struct component *each = held;
    held = each->next;
    let_go(each);
    free(each);
  }
  depth--;
}
