#include "libgomp-nvptx/process.h"

#include "wrapped.h"

#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

uint64_t nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * UINT64_C(1000000000) + now.tv_nsec;
}

bool is_host_memory(const void *address, size_t size) {
  size_t offset = (uintptr_t)address % getpagesize();
  return size <= PTRDIFF_MAX &&
         msync((char *)address - offset, offset + size, MS_ASYNC) == 0;
}

struct span own_stack(void) {
  static _Thread_local struct span stack;
  pthread_attr_t attributes;
  if (!stack.size && pthread_getattr_np(pthread_self(), &attributes) == 0) {
    void *start = NULL;
    pthread_attr_getstack(&attributes, &start, &stack.size);
    stack.start = (uintptr_t)start;
    pthread_attr_destroy(&attributes);
  }
  return stack;
}

#define NAME(function) #function,

static const char *const data_motions[] = {DATA_MOTIONS(NAME) NULL};
static const char *const task_functions[] = {
    TASK_FUNCTIONS(NAME) "GOMP_target_ext", "omp_target_memcpy_async",
    "omp_target_memcpy_rect_async", NULL};

static struct span dynamic_strings(const struct dl_phdr_info *object) {
  struct span strings = {0};
  for (int i = 0; i < object->dlpi_phnum; i++) {
    if (object->dlpi_phdr[i].p_type != PT_DYNAMIC)
      continue;
    const ElfW(Dyn) *entry =
        (const void *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
    for (; entry->d_tag != DT_NULL; entry++)
      if (entry->d_tag == DT_STRTAB)
        strings.start = entry->d_un.d_ptr;
      else if (entry->d_tag == DT_STRSZ)
        strings.size = entry->d_un.d_val;
  }
  if (strings.start < object->dlpi_addr) /* not relocated, if read-only */
    strings.start += object->dlpi_addr;
  return strings;
}

/* A name may be stored as the end of a longer one. */
static bool mentions(struct span strings, const char *name) {
  return memmem((const void *)strings.start, strings.size, name,
                strlen(name) + 1);
}

/* The link step wraps all of an object's calls of a function, or none. */
static bool calls_directly(struct span strings, const char *const *functions) {
  for (; *functions; functions++) {
    char wrapped[64];
    snprintf(wrapped, sizeof wrapped, "__wrap_%s", *functions);
    if (mentions(strings, *functions) && !mentions(strings, wrapped))
      return true;
  }
  return false;
}

static unsigned habits_of(const struct dl_phdr_info *object) {
  struct span strings = dynamic_strings(object);
  if (!strings.start || mentions(strings, "GOMP_PLUGIN_target_task_completion"))
    return 0; /* libgomp itself, and its plugins */
  return (calls_directly(strings, task_functions) ? USES_TASKS_UNSEEN : 0) |
         (calls_directly(strings, data_motions) ? MOVES_DATA_UNSEEN : 0);
}

struct survey {
  unsigned long long loads;
  unsigned habits;
};

static atomic_ullong surveyed_loads;
static atomic_uint surveyed_habits;

static int survey_object(struct dl_phdr_info *object, size_t size, void *data) {
  (void)size;
  struct survey *survey = data;
  survey->loads = object->dlpi_adds;
  if (survey->loads == surveyed_loads)
    return true;
  survey->habits |= habits_of(object);
  return false;
}

unsigned habits_of_program(void) {
  struct survey survey = {0};
  if (!dl_iterate_phdr(survey_object, &survey)) {
    surveyed_habits |= survey.habits;
    surveyed_loads = survey.loads;
  }
  return surveyed_habits;
}
