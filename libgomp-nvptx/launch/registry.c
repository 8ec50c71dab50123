#include "libgomp-nvptx/launch/registry.h"

#include "libgomp-nvptx/devices/streams.h"
#include "libgomp-nvptx/launch/modules.h"
#include "libgomp-nvptx/launch/registration.h"
#include "libgomp-nvptx/map/map.h"

#include <dlfcn.h>
#include <stdlib.h>

/* The dynamic loader holds its own lock while images come and go, and loading
   one may need that. So loading holds only the second of these. */
static pthread_mutex_t registry_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_mutex_t load_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t load_ended = PTHREAD_COND_INITIALIZER;
static struct registration *registrations; /* the oldest first */
static _Atomic unsigned allowed_code;
static _Atomic bool is_exiting;
/* It changes whenever the list does. */
static _Atomic uint64_t version = 1, loaded_versions[MOST_DEVICES];

/* Needs the registry's lock. */
static struct registration **link_to(const struct heddle_image *image) {
  struct registration **link = &registrations;
  while (*link && (*link)->image != image)
    link = &(*link)->next;
  return link;
}

void heddle_register(const struct heddle_image *image,
                     const struct heddle_host_entry *table,
                     const struct heddle_host_entry *table_end) {
  if (image->magic != HEDDLE_IMAGE_MAGIC)
    fail("the program's device code is damaged or was not made by Heddle; "
         "link it again");
  if (image->version != HEDDLE_IMAGE_VERSION)
    fail("the device code of the program or a library has format %u, but this "
         "run-time library reads format %d; link them all with one Heddle, and "
         "run them with its library",
         image->version, HEDDLE_IMAGE_VERSION);
  struct registration *registration = allocate_zeroed(1, sizeof *registration);
  *registration = (struct registration){
      .image = image,
      .table = table,
      .table_end = table_end,
      .place = place_in_process(image),
      .libraries = allocate_zeroed(image->library_count + 1, sizeof(void *)),
      .host_variables = allocate_zeroed(image->variable_count, sizeof(void *)),
      .host_sizes = allocate_zeroed(image->variable_count, sizeof(uint64_t))};
  registration->libraries[0] = registration;
  for (uint32_t i = 0; i < image->variable_count; i++) {
    const struct heddle_variable *variable = &image->variables[i];
    if (variable->host_symbol)
      registration->host_variables[i] =
          image->look_up(dlsym, variable->host_symbol);
    /* A source with only types and constants has no host table. */
    if (variable->flags & HEDDLE_IS_TYPE_TABLE)
      registration->host_sizes[i] = variable->size;
  }
  match_table(registration, 0);
  registration->changed_constant = find_changed_constant(image);
  pthread_mutex_lock(&registry_lock);
  *link_to(NULL) = registration;
  version++;
  pthread_mutex_unlock(&registry_lock);
}

static bool has_adopted(const struct heddle_image *image) {
  for (uint32_t i = 0; i < image->library_count; i++)
    if (image->libraries[i].is_adopted)
      return true;
  return false;
}

void heddle_unregister(const struct heddle_image *image) {
  /* One that has adopted others goes only at exit, and their destructors may
     still run regions. */
  if (is_exiting || has_adopted(image))
    return;
  pthread_mutex_lock(&registry_lock);
  struct registration *registration = *link_to(image);
  while (registration && registration->is_loading)
    pthread_cond_wait(&load_ended, &registry_lock);
  if (registration)
    *link_to(image) = registration->next;
  version++;
  pthread_mutex_unlock(&registry_lock);
  if (!registration)
    return;
  await_own_streams();
  for (int number = 0; number < MOST_DEVICES; number++) {
    struct device *device = device_numbered(number);
    if (!registration->is_loaded[number])
      continue;
    struct loaded_image *loaded = &registration->loaded[number];
    run_destructors(device, loaded);
    keep_tunings(device, loaded);
    forget_histories(device, loaded);
    if (!release_variables(device, registration) && loaded->module)
      unload_modules(device, loaded);
    free_loaded(loaded);
  }
  free(registration->libraries);
  free(registration->regions.items);
  free(registration->host_variables);
  free(registration->host_sizes);
  free(registration);
}

void heddle_allow(uint32_t kind) { allowed_code |= 1U << kind; }

unsigned code_of_program(void) {
  enum { GPU = 1U << HEDDLE_CODE_PTX, EMULATOR = 1U << HEDDLE_CODE_EMULATOR };
  pthread_mutex_lock(&registry_lock);
  unsigned code = registrations ? GPU | EMULATOR : allowed_code;
  for (struct registration *each = registrations; each; each = each->next) {
    if (!code_of_kind(each->image, GPU | 1U << HEDDLE_CODE_CUBIN))
      code &= ~GPU;
    if (!code_of_kind(each->image, EMULATOR))
      code &= ~EMULATOR;
  }
  pthread_mutex_unlock(&registry_lock);
  return code;
}

/* The images that a device loads together. */
struct batch {
  struct device *device;
  VECTOR(struct registration *) oldest_first, as_searched;
};

/* Needs the registry's lock. Returns null, or why an image cannot be loaded. */
static char *start_batch(struct batch *batch) {
  for (struct registration *each = registrations; each; each = each->next) {
    if (each->is_loaded[batch->device->openmp_number])
      continue;
    char *fault =
        each->has_found_libraries ? NULL : find_libraries(each, registrations);
    if (fault)
      return fault;
    each->has_found_libraries = each->is_loading = true;
    APPEND(&batch->oldest_first, each);
    size_t index = batch->as_searched.count;
    while (index &&
           batch->as_searched.items[index - 1]->place.rank > each->place.rank)
      index--;
    INSERT(&batch->as_searched, index, each);
  }
  return NULL;
}

/* The first of the batch that is to be loaded and has adopted LIBRARY, if any.
 */
static struct registration *adopter_of(const struct batch *batch,
                                       const struct registration *library) {
  EACH (each, batch->as_searched)
    if ((*each)->runner[batch->device->openmp_number] == *each &&
        adopted_number(*each, library))
      return *each;
  return NULL;
}

static void load_batch(const struct batch *batch) {
  struct device *device = batch->device;
  int number = device->openmp_number;
  /* A library is older than those that were linked with it. */
  for (size_t i = batch->oldest_first.count; i-- > 0;) {
    struct registration *each = batch->oldest_first.items[i];
    struct registration *adopter = adopter_of(batch, each);
    each->runner[number] = adopter ? adopter : each;
  }
  EACH (each, batch->oldest_first)
    if ((*each)->image->traits & HEDDLE_SHARES_MEMORY)
      start_sharing(device, (*each)->place.path);
  EACH (each, batch->oldest_first)
    if ((*each)->runner[number] == *each)
      load_onto(device, &(*each)->loaded[number], (*each)->image,
                (*each)->host_variables);
  /* As on the host, the first definition that the loader finds is the one. Code
     that does not look a variable up must keep its own, though. */
  EACH (each, batch->as_searched)
    offer_variables(device, *each, false);
  EACH (each, batch->as_searched)
    offer_variables(device, *each, true);
  EACH (each, batch->oldest_first)
    bind_variables(device, *each);
  EACH (each, batch->oldest_first) {
    const struct registration *runner = (*each)->runner[number];
    run_constructors(device, &runner->loaded[number],
                     adopted_number(runner, *each));
  }
}

/* A library that the device had already may have stored the addresses of its
   own functions. */
static bool can_change_runner(const struct registration *library, int number) {
  unsigned traits = library->image->traits;
  return library->runner[number] == library &&
         (traits & HEDDLE_IS_INCOMPLETE || !(traits & HEDDLE_TAKES_POINTERS));
}

/* Needs the registry's lock. */
static void end_batch(const struct batch *batch) {
  int number = batch->device->openmp_number;
  for (struct registration *each = registrations; each; each = each->next)
    if (can_change_runner(each, number) && adopter_of(batch, each))
      each->runner[number] = adopter_of(batch, each);
  EACH (each, batch->oldest_first) {
    (*each)->is_loading = false;
    (*each)->is_loaded[number] = true;
  }
  pthread_cond_broadcast(&load_ended);
}

void load_images(struct device *device) {
  int number = device->openmp_number;
  if (loaded_versions[number] == version)
    return;
  open_device(device);
  pthread_mutex_lock(&load_lock);
  pthread_mutex_lock(&registry_lock);
  uint64_t reached = version;
  struct batch batch = {.device = device};
  char *fault = start_batch(&batch);
  pthread_mutex_unlock(&registry_lock);
  if (fault)
    fail("%s", fault);
  load_batch(&batch);
  pthread_mutex_lock(&registry_lock);
  end_batch(&batch);
  loaded_versions[number] = reached;
  pthread_mutex_unlock(&registry_lock);
  pthread_mutex_unlock(&load_lock);
  free(batch.oldest_first.items);
  free(batch.as_searched.items);
}

const struct loaded_region *region_on(const struct device *device,
                                      void (*function)(void *)) {
  const struct loaded_region *region = NULL;
  int number = device->openmp_number;
  pthread_mutex_lock(&registry_lock);
  for (struct registration *each = registrations; each && !region;
       each = each->next) {
    const struct match *match =
        each->is_loaded[number] ? find_match(each, function) : NULL;
    if (match && match->home->runner[number] == each)
      region = &each->loaded[number].regions[match->index];
  }
  pthread_mutex_unlock(&registry_lock);
  return region;
}

void destroy_objects(struct device *device) {
  is_exiting = true;
  if (device->is_lost || device->stop->kind != HEDDLE_RUNNING)
    return;
  VECTOR(struct registration *) loaded = {0};
  pthread_mutex_lock(&registry_lock);
  for (struct registration *each = registrations; each; each = each->next)
    if (each->is_loaded[device->openmp_number])
      INSERT(&loaded, 0, each);
  pthread_mutex_unlock(&registry_lock);
  EACH (each, loaded) {
    run_destructors(device, &(*each)->loaded[device->openmp_number]);
    keep_tunings(device, &(*each)->loaded[device->openmp_number]);
  }
  free(loaded.items);
}
