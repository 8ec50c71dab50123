#include "libgomp-nvptx/nowait/forecast.h"

#include "dependences.h"
#include "libgomp-nvptx/libgomp.h"
#include "libgomp-nvptx/nowait/hazards.h"
#include "libgomp-nvptx/process.h"

#include <sys/param.h>

enum {
  MOST_MAPS = 32,
  MOST_DEPENDENCES = 8,
  PLACES = 13,
  AT_ONCE_NANOSECONDS = 10000,
  FIRST_STREAK = 2, /* It doubles with each sign of overlap. */
  MOST_DOUBLINGS = 10,
  SURE = 4
};

/* Of the last construct with nowait. What does not fit orders nothing. */
struct sketch {
  struct construct construct;
  void *addresses[MOST_MAPS];
  size_t sizes[MOST_MAPS];
  unsigned short kinds[MOST_MAPS];
  struct dependence dependences[MOST_DEPENDENCES];
  size_t dependence_count;
  struct place *place;
  uint64_t time; /* 0 once the next step has come */
};

struct place {
  const void *code;
  int impatience; /* up to SURE */
};

static _Thread_local struct sketch last;
static _Thread_local struct place places[PLACES];
static _Thread_local uint64_t streak;
static _Thread_local unsigned doublings;

/* GCC makes a table of kinds for each construct in the source. */
static struct place *place_of(const struct construct *construct) {
  const void *code = construct->maps.kinds;
  struct place *place = &places[(uintptr_t)code % PLACES];
  if (place->code != code)
    *place = (struct place){code, 0};
  return place;
}

static bool follows_last(const struct construct *construct, void **depend) {
  for (size_t i = 0; i < dependence_count(depend); i++)
    for (size_t j = 0; j < last.dependence_count; j++)
      if (are_ordered(dependence_at(depend, i), last.dependences[j]))
        return true;
  return !depend && (!construct || is_hazard(&last.construct, construct));
}

void note_step(const struct construct *construct, void **depend) {
  if (!last.time)
    return;
  bool follows = follows_last(construct, depend);
  bool waits = follows && !(construct && construct->flags & GOMP_NOWAIT);
  struct place *place = last.place;
  if (waits && nanoseconds() - last.time < AT_ONCE_NANOSECONDS)
    place->impatience = MIN(place->impatience + 1, SURE);
  else
    place->impatience /= 2;
  streak = follows ? streak + 1 : 0;
  doublings += !follows && doublings < MOST_DOUBLINGS;
  last.time = 0;
}

void note_nowait(const struct construct *construct, void **depend) {
  const struct maps *maps = &construct->maps;
  size_t count = MIN(maps->count, MOST_MAPS);
  last.construct = *construct;
  last.construct.described = NULL; /* Its library may be unloaded. */
  last.construct.maps =
      (struct maps){count, last.addresses, last.sizes, last.kinds};
  for (size_t i = 0; i < count; i++) {
    last.addresses[i] = maps->host_addresses[i];
    last.sizes[i] = maps->sizes[i];
    last.kinds[i] = maps->kinds[i];
  }
  last.dependence_count = MIN(dependence_count(depend), MOST_DEPENDENCES);
  for (size_t i = 0; i < last.dependence_count; i++)
    last.dependences[i] = dependence_at(depend, i);
  last.place = place_of(construct);
  last.time = nanoseconds();
}

bool keeps_to_one_order(void) {
  return streak >= (uint64_t)FIRST_STREAK << doublings;
}

bool is_awaited_at_once(const struct construct *construct) {
  return place_of(construct)->impatience >= SURE / 2;
}
