/* Each variable has one copy on a device, however many images use it. Two
   images mean the same one if it has the same name and the same address on the
   host. A static local has no such address, and its library stands for that. */
#include "libgomp-nvptx/checks/checks.h"
#include "libgomp-nvptx/launch/modules.h"
#include "libgomp-nvptx/launch/registration.h"
#include "libgomp-nvptx/map/map.h"

#include <search.h>
#include <stdlib.h>

struct device_copy {
  const void *identity;
  const char *name;
  void *module, *memory;
  size_t size;
  unsigned users;
  bool is_mapped;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *copies[MOST_DEVICES]; /* search trees */

static int compare_copies(const void *a, const void *b) {
  const struct device_copy *left = a, *right = b;
  if (left->identity != right->identity)
    return (uintptr_t)left->identity < (uintptr_t)right->identity ? -1 : 1;
  return strcmp(left->name, right->name);
}

static struct device_copy key_of(const struct registration *registration,
                                 uint32_t index) {
  const struct heddle_variable *variable =
      &registration->image->variables[index];
  const void *identity = registration->host_variables[index];
  if (!identity)
    identity = registration->libraries[variable->library];
  return (struct device_copy){.identity = identity ? identity : registration,
                              .name = variable->name};
}

static struct device_copy *find_copy(const struct device *device,
                                     const struct registration *registration,
                                     uint32_t index) {
  struct device_copy key = key_of(registration, index);
  pthread_mutex_lock(&lock);
  struct device_copy **found =
      tfind(&key, &copies[device->openmp_number], compare_copies);
  struct device_copy *copy = found ? *found : NULL;
  pthread_mutex_unlock(&lock);
  return copy;
}

/* Whether the code uses the host's own, so that the device has no copy. A link
   variable is a pointer to that. */
static bool stays_on_host(const struct device *device,
                          const struct registration *registration,
                          uint32_t index) {
  unsigned flags = registration->image->variables[index].flags;
  return flags & HEDDLE_IS_HOST_ADDRESS ||
         (uses_host_variables(device, registration->image) &&
          flags & HEDDLE_IS_BOUND && !(flags & HEDDLE_IS_TYPE_TABLE) &&
          registration->host_variables[index] &&
          !(registration->host_sizes[index] & HEDDLE_LINK_VARIABLE));
}

void offer_variables(struct device *device, struct registration *registration,
                     bool are_bound) {
  const struct heddle_image *image = registration->image;
  void *module = registration->loaded[device->openmp_number].module;
  for (uint32_t i = 0; module && i < image->variable_count; i++) {
    const struct heddle_variable *variable = &image->variables[i];
    if (variable->flags & HEDDLE_IS_IMPORTED ||
        stays_on_host(device, registration, i) ||
        !(variable->flags & HEDDLE_IS_BOUND) == are_bound ||
        find_copy(device, registration, i))
      continue;
    struct device_copy copy = key_of(registration, i);
    copy.name = format_text("%s", copy.name);
    copy.module = module;
    copy.memory = device->backend->find_variable(device, module,
                                                 variable->symbol, &copy.size);
    pthread_mutex_lock(&lock);
    void *node = tsearch(duplicate(&copy, sizeof copy),
                         &copies[device->openmp_number], compare_copies);
    pthread_mutex_unlock(&lock);
    if (!node)
      fail("the host has no memory left");
  }
}

static void check_copy(const struct registration *registration, uint32_t index,
                       const struct device_copy *copy, const void *module) {
  const struct heddle_image *image = registration->image;
  const struct heddle_variable *variable = &image->variables[index];
  if (!copy)
    fail(
        "%s uses the variable '%s' on the device, but no executable or library "
        "has it there; define it under 'declare target', and build that with "
        "Heddle",
        registration->place.path, variable->name);
  uint64_t host_size = registration->host_sizes[index];
  size_t needed = host_size & HEDDLE_LINK_VARIABLE ? sizeof(void *)
                  : host_size > variable->size     ? host_size
                                                   : variable->size;
  if (!copy->memory || copy->size < needed)
    fail("the variable '%s' has %zu bytes on the device, not %zu; declare it "
         "alike in every file, and rebuild the program",
         variable->name, copy->size, needed);
  if (module && copy->module != module &&
      variable->flags & HEDDLE_IS_CALLED_THROUGH &&
      image->traits & HEDDLE_CALLS_POINTERS)
    fail("%s cannot call through '%s' on the device, since that holds the "
         "functions of another executable or library; name both when Heddle "
         "links the program",
         registration->place.path, variable->name);
}

static void map_copy(struct device *device, struct device_copy *copy,
                     void *address, uint64_t size) {
  if (copy->is_mapped || !address || !size)
    return;
  struct span host = {(uintptr_t)address, size & ~HEDDLE_LINK_VARIABLE};
  if (size & HEDDLE_LINK_VARIABLE && device->sharing == SHARES_ALL)
    fill_unused_memory(device, copy->memory, &address, sizeof address);
  else if (size & HEDDLE_LINK_VARIABLE)
    add_link(device, host, copy->memory);
  else if (!add_permanent(device, host, copy->memory, false))
    fail("the variable '%s' was mapped before its device code was loaded",
         copy->name);
  else
    watch_variable(device, host, copy->memory, copy->name);
  copy->is_mapped = true;
}

void bind_variables(struct device *device, struct registration *registration) {
  const struct heddle_image *image = registration->image;
  struct loaded_image *loaded = &registration->loaded[device->openmp_number];
  loaded->addresses = allocate_zeroed(image->variable_count, sizeof(void *));
  bool has_bound = false;
  for (uint32_t i = 0; i < image->variable_count; i++) {
    if (stays_on_host(device, registration, i)) {
      /* What the host lacks must not be taken for a null pointer. */
      void *address = registration->host_variables[i];
      loaded->addresses[i] = address ? address : loaded->addresses;
      has_bound = true;
      continue;
    }
    struct device_copy *copy = find_copy(device, registration, i);
    /* The image that has adopted this one may have no use for it. */
    if (!copy && !loaded->module)
      continue;
    check_copy(registration, i, copy, loaded->module);
    pthread_mutex_lock(&lock);
    copy->users++;
    pthread_mutex_unlock(&lock);
    map_copy(device, copy, registration->host_variables[i],
             registration->host_sizes[i]);
    loaded->addresses[i] = copy->memory;
    has_bound |= (image->variables[i].flags & HEDDLE_IS_BOUND) != 0;
  }
  if (has_bound && loaded->module)
    store_addresses(device, loaded);
  bind_modules(device, loaded);
}

bool release_variables(struct device *device,
                       struct registration *registration) {
  const struct loaded_image *loaded =
      &registration->loaded[device->openmp_number];
  bool has_lent = false;
  for (uint32_t i = 0; i < registration->image->variable_count; i++) {
    if (!loaded->addresses[i] || stays_on_host(device, registration, i))
      continue;
    struct device_copy *copy = find_copy(device, registration, i);
    pthread_mutex_lock(&lock);
    bool is_last = --copy->users == 0;
    if (is_last)
      tdelete(copy, &copies[device->openmp_number], compare_copies);
    else
      has_lent |= copy->module == loaded->module;
    pthread_mutex_unlock(&lock);
    if (!is_last)
      continue;
    if (copy->is_mapped) {
      remove_permanent(device, copy->identity, false);
      unwatch_memory(device, copy->memory, copy->size);
    }
    free((char *)copy->name);
    free(copy);
  }
  return has_lent;
}
