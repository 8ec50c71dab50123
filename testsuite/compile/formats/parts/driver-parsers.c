/* The parsers of the driver, for the mutator. */
#include "driver/heddle/profile.h"
#include "driver/link/device-image.h"
#include "driver/link/section.h"
#include "driver/response.h"
#include "markers.h"
#include "mutator.h"

#include <assert.h>
#include <string.h>

/* The link step gets the wrapper's options in this way. */
static void response_file(char *bytes, size_t size) {
  struct list words = parse_response(bytes);
  char *printed = print_response(words);
  assert(strcmp(print_response(parse_response(printed)), printed) == 0);
  struct options options = parse_options(words);
  struct options again =
      parse_options(parse_response(print_response(options.ours)));
  assert(again.targets == options.targets &&
         again.device_flags.count == options.device_flags.count);
}

static void object(char *bytes, size_t size) {
  struct bytes file = {bytes, size};
  struct bytes units = find_section(file, HEDDLE_IR_SECTION);
  if (units.size)
    with_stored_choices((struct options){0}, units);
  imports(file, "GOMP_target_ext");
}

static void events(char *bytes, size_t size) {
  struct profile profile = read_profile((struct bytes){bytes, size});
  print_report(&profile);
  write_timeline(&profile, "/dev/null");
}

int main(int count, char **arguments) {
  static const struct target targets[] = {
      {"response-file", response_file}, {"object", object}, {"events", events}};
  return mutate_for(targets, arguments + 1);
}
