#include "libgomp-nvptx/settings.h"

#include "events.h"
#include "libgomp-nvptx/report.h"
#include "setting-names.h"

#include <ctype.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
  DEFAULT_HEAP_BYTES = 256 << 20,
  DEFAULT_JIT_LAUNCHES = 4,
  NAME_BYTES = 64
};

static struct settings values;

static const char *skip_spaces(const char *text) {
  while (*text == ' ' || (*text >= '\t' && *text <= '\r'))
    text++;
  return text;
}

/* An unset variable reads as an empty one. */
static const char *text_of(const char *name) {
  const char *text = getenv(name);
  return text ? skip_spaces(text) : "";
}

static bool is_set_to(const char *name, const char *word) {
  const char *text = text_of(name);
  size_t length = strlen(word);
  return strncasecmp(text, word, length) == 0 && !*skip_spaces(text + length);
}

_Noreturn static void reject(const char *name, const char *expected) {
  fail("%s is '%s'; set it to %s", name, getenv(name), expected);
}

static enum device_choice read_device(const char *name) {
  if (is_set_to(name, "gpu"))
    return CHOOSE_GPU;
  if (is_set_to(name, "emulator"))
    return CHOOSE_EMULATOR;
  if (*text_of(name))
    reject(name, "'gpu' or 'emulator'");
  return CHOOSE_ANY;
}

static enum openacc_type read_openacc_type(const char *name) {
  if (is_set_to(name, "host"))
    return OPENACC_HOST;
  if (is_set_to(name, "nvidia") || is_set_to(name, "not_host"))
    return OPENACC_NVIDIA;
  if (*text_of(name) && !is_set_to(name, "default"))
    reject(name, "'nvidia' or 'host'");
  return OPENACC_ANY;
}

static bool read_switch(const char *name) {
  if (is_set_to(name, "1") || is_set_to(name, "true"))
    return true;
  if (*text_of(name) && !is_set_to(name, "0") && !is_set_to(name, "false"))
    reject(name, "1 or 0");
  return false;
}

static enum tuning_mode read_tuning(const char *name) {
  if (!*text_of(name))
    return TUNE_ON_GPUS;
  if (is_set_to(name, "random"))
    return TUNE_AT_RANDOM;
  if (is_set_to(name, HEDDLE_THOROUGH_TUNING) &&
      secure_getenv(HEDDLE_PROFILE_VARIABLE))
    return TUNE_THOROUGHLY;
  if (is_set_to(name, "0") || is_set_to(name, "false"))
    return TUNE_NEVER;
  if (!is_set_to(name, "1") && !is_set_to(name, "true"))
    reject(name, "1, 0 or 'random'");
  return TUNE_ANYWHERE;
}

static bool take_number(const char **text, size_t *number) {
  if (!isdigit((unsigned char)**text))
    return false;
  char *end;
  errno = 0;
  *number = strtoull(*text, &end, 10);
  *text = skip_spaces(end);
  return errno == 0;
}

static int read_count(const char *name, int usual, int least, int most) {
  const char *text = text_of(name);
  if (!*text)
    return usual;
  size_t count;
  if (!take_number(&text, &count) || *text || count < (size_t)least ||
      count > (size_t)most)
    fail("%s is '%s'; set it to a number from %d to %d", name, getenv(name),
         least, most);
  return (int)count;
}

/* OpenMP's form: a number and B, K, M or G, where K is the default. */
static size_t read_size(const char *name, size_t usual) {
  static const char units[] = "bkmg";
  const char *text = text_of(name);
  if (!*text)
    return usual;
  size_t size = 0;
  bool is_number = take_number(&text, &size);
  const char *unit =
      strchr(units, *text ? tolower((unsigned char)*text++) : 'k');
  int shift = unit ? 10 * (int)(unit - units) : 0;
  if (!is_number || size == 0 || !unit || *skip_spaces(text) ||
      size > SIZE_MAX >> shift)
    reject(name, "a size such as 16K or 512M");
  return size << shift;
}

/* Slurm's comes last, since mpirun's ranks inherit it from their daemon. */
static int read_local_rank(void) {
  static const char *const names[] = {
      "OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID",
      "MV2_COMM_WORLD_LOCAL_RANK", "PALS_LOCAL_RANKID", "SLURM_LOCALID"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (*text_of(names[i]))
      return read_count(names[i], 0, 0, INT32_MAX);
  return 0;
}

/* OpenMP has a name for one device, for any device, and for the host too. */
static const char *name_for(char name[static NAME_BYTES], const char *stem,
                            int device) {
  snprintf(name, NAME_BYTES, "%s_DEV_%d", stem, device);
  if (!*text_of(name))
    snprintf(name, NAME_BYTES, "%s_DEV", stem);
  if (!*text_of(name))
    snprintf(name, NAME_BYTES, "%s_ALL", stem);
  return name;
}

struct device_settings settings_for(int device) {
  char name[NAME_BYTES];
  struct device_settings own = {
      .stack_bytes = read_size(name_for(name, "OMP_STACKSIZE", device), 0)};
  own.teams =
      read_count(name_for(name, "OMP_NUM_TEAMS", device), 0, 1, INT32_MAX);
  own.teams_thread_limit = read_count(
      name_for(name, "OMP_TEAMS_THREAD_LIMIT", device), 0, 1, INT32_MAX);
  own.thread_limit =
      read_count(name_for(name, "OMP_THREAD_LIMIT", device), 0, 1, INT32_MAX);
  /* Only the outermost level has several threads. */
  const char *list = text_of(name_for(name, "OMP_NUM_THREADS", device));
  size_t threads = 0;
  if (*list && (!take_number(&list, &threads) || !threads ||
                threads > INT32_MAX || (*list && *list != ',')))
    reject(name, "a number of threads");
  own.threads = (int)threads;
  static const char *const fixed[] = {"OMP_SCHEDULE", "OMP_DYNAMIC",
                                      "OMP_MAX_ACTIVE_LEVELS", "OMP_PROC_BIND",
                                      "OMP_WAIT_POLICY"};
  for (size_t i = 0; i < sizeof fixed / sizeof *fixed; i++)
    if (*text_of(name_for(name, fixed[i], device)) && !strstr(name, "_ALL"))
      notice("%s has no effect: each region starts with the device's default",
             name);
  return own;
}

static void read_settings(void) {
  for (char **entry = environ; entry && *entry; entry++)
    if (meant_setting(*entry))
      notice(MISSPELT_SETTING, (int)strcspn(*entry, "="), *entry,
             meant_setting(*entry));
  values = (struct settings){
      .device = read_device("HEDDLE_DEVICE"),
      .offload_is_mandatory = is_set_to("OMP_TARGET_OFFLOAD", "mandatory"),
      .trace = read_switch("HEDDLE_TRACE"),
      .tuning = read_tuning("HEDDLE_TUNE"),
      .ignores_nowait = read_switch("HEDDLE_IGNORE_NOWAIT"),
      .always_waits = read_switch("HEDDLE_ALWAYS_WAIT"),
      .allows_stale_reads = read_switch("HEDDLE_ALLOW_STALE_READS"),
      .shares_registered_memory = read_switch("HEDDLE_SHARE_REGISTERED"),
      .emulated_devices =
          read_count("HEDDLE_EMULATOR_DEVICES", 1, 1, MOST_DEVICES),
      .emulator_seed = read_count("HEDDLE_EMULATOR_SEED", 0, 0, INT32_MAX),
      .local_rank = read_switch("HEDDLE_GPU_PER_RANK") ? read_local_rank() : -1,
      .jit_launches =
          read_count("HEDDLE_JIT_LAUNCHES", DEFAULT_JIT_LAUNCHES, 0, INT32_MAX),
      .spin_seconds = read_count("HEDDLE_SPIN_SECONDS", -1, 0, INT32_MAX),
      .openacc_type = read_openacc_type("ACC_DEVICE_TYPE"),
      .openacc_number = read_count("ACC_DEVICE_NUM", -1, 0, INT32_MAX),
      .events_path = secure_getenv(HEDDLE_PROFILE_VARIABLE),
      .heap_bytes = read_size("HEDDLE_HEAP_SIZE", DEFAULT_HEAP_BYTES)};
}

const struct settings *settings(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_settings);
  return &values;
}

bool offload_is_disabled(void) {
  return is_set_to("OMP_TARGET_OFFLOAD", "disabled");
}
