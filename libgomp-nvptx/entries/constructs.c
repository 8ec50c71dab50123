/* The target constructs. */
#include "libgomp-nvptx/checks/checks.h"
#include "libgomp-nvptx/devices/recording.h"
#include "libgomp-nvptx/entries/entries.h"
#include "libgomp-nvptx/launch/registry.h"
#include "libgomp-nvptx/openacc/openacc.h"

#include <stdatomic.h>
#include <stdlib.h>

/* A task never leaves its thread, so those of a thread nest. */
struct data_region {
  struct data_region *outer;
  struct construct construct; /* with no device if it is for the host */
  uint64_t nowait_count;
};

static _Thread_local struct data_region *data_regions;
static atomic_bool has_foreign_code;

static void do_nothing(void *data) { (void)data; }

/* A data construct has no REGION, and does nothing there but keep its place
   among the tasks. order/stand-ins.c says why libgomp must defer nothing
   outside a parallel region. */
static void run_on_host(gomp_body *region, struct slots slots, unsigned flags,
                        void **depend, void **arguments) {
  heddle_catch_up(false);
  if (!region && !depend)
    return;
  flags &= omp_get_level() > 0 ? GOMP_NOWAIT : 0;
  if (flags)
    note_host_task(depend, false);
  else
    await_dependences(depend);
  libgomp()->GOMP_target_ext(
      GOMP_HOST_FALLBACK, region ? region : do_nothing,
      region ? slots.count : 0, slots.addresses, (size_t *)slots.sizes,
      (unsigned short *)slots.kinds, flags, depend, arguments);
}

static int64_t find_argument(void **arguments, intptr_t name) {
  while (arguments && *arguments) {
    intptr_t word = (intptr_t)*arguments++;
    intptr_t value = word & ARGUMENT_VALUE_FOLLOWS
                         ? (intptr_t)*arguments++
                         : word >> ARGUMENT_VALUE_SHIFT;
    if ((word & (ARGUMENT_NAME_MASK | ARGUMENT_DEVICE_MASK)) == name)
      return value;
  }
  return 0;
}

/* Null if the region has to run on the host. */
static const struct loaded_region *find_region(struct device *device,
                                               gomp_body *function) {
  if (!use_device(device)) {
    obey_stop(device->stop);
    fall_back_to_host("a region ran after the device had shut down at exit");
    return NULL;
  }
  const struct loaded_region *loaded = region_on(device, function);
  if (!loaded && has_foreign_code)
    fail("the program or one of its libraries has device code from GCC's own "
         "nvptx compiler, which Heddle cannot run; rebuild it with Heddle, or "
         "with -foffload=disable");
  if (!loaded)
    fall_back_to_host("a region has no device code, and does not see the "
                      "device's data; compile and link it with Heddle");
  return loaded;
}

static void start(struct construct *construct, void **depend) {
  if (construct->openacc)
    run_on_queue(construct);
  else
    start_construct(construct, depend);
}

void heddle_target(int number, gomp_body *function, size_t slot_count,
                   void **addresses, size_t *sizes, unsigned short *kinds,
                   unsigned flags, void **depend, void **arguments) {
  static void *on_all_memory[] = {(void *)1, (void *)1, NULL};
  struct slots slots = {slot_count, addresses, sizes, kinds};
  struct construct construct = {.kind = TARGET,
                                .may_run_ahead = take_permission(),
                                .openacc = openacc_word(number),
                                .device = device_for(number, true)};
  const struct loaded_region *loaded =
      construct.device ? find_region(construct.device, function) : NULL;
  /* libgomp 12 cannot make later tasks wait for a region whose dependences are
     not known, so among its tasks that runs at once. */
  bool is_unknown = flags & HEDDLE_DEPENDENCES_LOST && !depend;
  bool follows_all = is_unknown && omp_get_level() > 0;
  if (follows_all) {
    flags &= ~GOMP_NOWAIT;
    heddle_catch_up(false); /* Other tasks run first. */
    watch_wait_since(0);
  } else if (is_unknown) {
    depend = on_all_memory;
  }
  if (!loaded) {
    if (follows_all)
      libgomp()->GOMP_taskwait();
    run_on_host(function, slots, flags, depend, arguments);
    return;
  }

  const struct heddle_region *outer = current_region;
  current_region = construct.region = loaded->region;
  if (slot_count < loaded->region->slot_count)
    fail("the host passes %zu variables to a region that takes %u; rebuild the "
         "program with the same flags for every file",
         slot_count, loaded->region->slot_count);
  construct.loaded = loaded;
  construct.has_nowait = flags & GOMP_NOWAIT;
  construct.maps_bounds = flags & HEDDLE_BOUNDS_ARE_MAPPED;
  construct.num_teams = find_argument(arguments, ARGUMENT_NUM_TEAMS);
  construct.thread_limit = find_argument(arguments, ARGUMENT_THREAD_LIMIT);
  if (flags & HEDDLE_NAMES_FOLLOW_KINDS)
    construct.names = (const char *)(kinds + slot_count);
  read_clauses(&construct, slots);
  if (construct.openacc)
    apply_openacc_rules(&construct);
  current_region = outer;
  if (follows_all) {
    keep_values(&construct);
    libgomp()->GOMP_taskwait();
  }
  start(&construct, depend);
  free_construct(&construct);
}

/* Only code that plain GCC compiled calls these two. */
ENTRY(void, GOMP_target_ext, int number, gomp_body *function, size_t slot_count,
      void **addresses, size_t *sizes, unsigned short *kinds, unsigned flags,
      void **depend, void **arguments) {
  heddle_target(number, function, slot_count, addresses, sizes, kinds, flags,
                depend, arguments);
}

void GOMP_offload_register_ver(unsigned version, const void *table, int type,
                               const void *data) {
  enum { NVPTX = 5 };
  (void)version, (void)table, (void)data;
  has_foreign_code |= type == NVPTX;
}

void GOMP_offload_unregister_ver(unsigned version, const void *table, int type,
                                 const void *data) {
  (void)version, (void)table, (void)type, (void)data;
}

/* Returns it with no device if there is nothing to do. */
static struct construct read_data_construct(enum construct_kind kind,
                                            bool is_structured, int number,
                                            struct slots slots) {
  struct construct construct = {.kind = kind,
                                .is_structured = is_structured,
                                .may_run_ahead = take_permission(),
                                .openacc = openacc_word(number),
                                .device = device_for(number, false),
                                .call = programs_call()};
  if (construct.device && use_device(construct.device))
    read_clauses(&construct, slots);
  else
    construct.device = NULL;
  if (construct.openacc)
    apply_openacc_rules(&construct);
  return construct;
}

static void move_data(enum construct_kind kind, int number, struct slots slots,
                      unsigned flags, void **depend) {
  struct construct construct = read_data_construct(kind, false, number, slots);
  construct.has_nowait = flags & GOMP_NOWAIT;
  if (construct.device)
    start(&construct, depend);
  else
    run_on_host(NULL, slots, flags, depend, NULL);
  free_construct(&construct);
}

ENTRY(void, GOMP_target_update_ext, int number, size_t count, void **addresses,
      size_t *sizes, unsigned short *kinds, unsigned flags, void **depend) {
  move_data(UPDATE, number, (struct slots){count, addresses, sizes, kinds},
            flags, depend);
}

ENTRY(void, GOMP_target_data_ext, int number, size_t count, void **addresses,
      size_t *sizes, unsigned short *kinds) {
  struct data_region region = {
      data_regions,
      read_data_construct(ENTER_DATA, true, number,
                          (struct slots){count, addresses, sizes, kinds}),
      count_nowaits()};
  data_regions = duplicate(&region, sizeof region);
  struct construct *construct = &data_regions->construct;
  if (!construct->device) {
    heddle_catch_up(false);
    return;
  }
  start(construct, NULL);
  if (construct->openacc)
    check_device_addresses(construct);
  for (size_t i = 0; i < count; i++)
    if (construct->items.items[i].flags & IS_ANSWERED)
      addresses[i] = construct->items.items[i].device;
}

ENTRY(void, GOMP_target_enter_exit_data, int number, size_t count,
      void **addresses, size_t *sizes, unsigned short *kinds, unsigned flags,
      void **depend) {
  if (openacc_word(number) & HEDDLE_OPENS_REGION)
    __wrap_GOMP_target_data_ext(number, count, addresses, sizes, kinds);
  else
    move_data(flags & GOMP_EXIT_DATA ? EXIT_DATA : ENTER_DATA, number,
              (struct slots){count, addresses, sizes, kinds}, flags, depend);
}

ENTRY(void, GOMP_target_end_data, void) {
  struct data_region *region = data_regions;
  struct construct *construct = &region->construct;
  data_regions = region->outer;
  construct->kind = EXIT_DATA;
  construct->may_run_ahead = take_permission();
  if (construct->device && use_device(construct->device)) {
    if (!construct->openacc)
      await_nowaits_since(region->nowait_count);
    start(construct, NULL);
  } else {
    heddle_catch_up(construct->may_run_ahead);
  }
  free_construct(construct);
  free(region);
}
