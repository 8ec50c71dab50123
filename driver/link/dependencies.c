/* The first link has chosen the libraries, and its DT_NEEDED entries name them.
   We find their files again, and those that they need in turn, where GNU ld
   would look. The other linkers do not look at all. */
#include "driver/link/dependencies.h"

#include "driver/link/arguments.h"
#include "driver/link/libraries.h"
#include "driver/link/section.h"
#include "driver/locate.h"
#include "markers.h"

#include <elf.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

/* Null unless PATH is a shared library. */
static struct library *open_library(const char *path) {
  struct bytes file = map_file(path);
  if (!find_section(file, ".dynamic").size)
    return NULL;
  struct library *library = NEW(struct library);
  struct list sonames = dynamic_strings(file, DT_SONAME);
  *library = (struct library){
      .name = basename(sonames.count ? (char *)sonames.items[0] : path),
      .path = path,
      .file = file,
      .units = find_section(file, HEDDLE_CONSTANTS_SECTION)};
  struct bytes section = find_section(file, HEDDLE_LIBRARY_SECTION);
  size_t start = sizeof library->header;
  if (section.size < start)
    return library;
  memcpy(&library->header, section.data, start);
  if (library->header.version != HEDDLE_IMAGE_VERSION)
    refuse_other_release(path);
  library->units = (struct bytes){section.data + start, section.size - start};
  return library;
}

static struct library *library_named(struct list libraries, const char *name) {
  FOR_EACH (struct library *, library, libraries)
    if (strcmp(library->name, basename(name)) == 0)
      return library;
  return NULL;
}

/* Where to look for what the library USER needs. */
static struct list search_path(const struct library *user,
                               struct list arguments) {
  struct list paths = option_values(arguments, "-rpath-link"), folders = {0};
  append_all(&paths, dynamic_strings(user->file, DT_RUNPATH));
  append_all(&paths, dynamic_strings(user->file, DT_RPATH));
  if (setting("LD_LIBRARY_PATH"))
    APPEND(&paths, setting("LD_LIBRARY_PATH"));
  append_all(&paths, option_values(arguments, "-rpath"));
  FOR_EACH (const char *, path, paths)
    append_all(&folders, split(path, ":"));
  append_all(&folders, library_folders(arguments));
  return folders;
}

/* A USER with no path is the output. */
static struct library *search_for(const char *name, const struct library *user,
                                  struct list arguments) {
  if (strchr(name, '/'))
    return open_library(name);
  struct list folders =
      user->path ? search_path(user, arguments) : library_folders(arguments);
  FOR_EACH (const char *, folder, folders) {
    const char *rest = after(folder, "$ORIGIN");
    if (!rest)
      rest = after(folder, "${ORIGIN}");
    if (rest && user->path)
      folder = text("%s%s", directory_of(user->path), rest);
    struct library *library = open_library(text("%s/%s", folder, name));
    if (library)
      return library;
  }
  return NULL;
}

/* Adds to ALL what USER needs, breadth first. GIVEN are on the command line. */
static void add_needed(struct list *all, const struct library *user,
                       struct list given, struct list arguments) {
  for (size_t next = all->count; user; user = list_at(all, next++)) {
    struct list names = dynamic_strings(user->file, DT_NEEDED);
    FOR_EACH (const char *, name, names) {
      if (library_named(*all, name))
        continue;
      struct library *library = library_named(given, name);
      if (!library && !(library = search_for(name, user, arguments)))
        continue;
      library->name = basename(name);
      library->is_dropped = user->is_dropped;
      list_add(all, library);
    }
  }
}

struct dependencies find_dependencies(struct bytes draft, struct list arguments,
                                      bool is_library) {
  struct list given = {0}, inputs = inputs_among(arguments);
  FOR_EACH (const struct input *, input, inputs) {
    struct library *library =
        input->library ? open_library(input->library) : NULL;
    if (library) {
      library->argument = input->argument;
      list_add(&given, library);
    }
  }
  struct dependencies found = {.draft = draft, .is_library = is_library};
  add_needed(&found.all, &(struct library){.file = draft}, given, arguments);
  FOR_EACH (struct library *, library, given) {
    if (library_named(found.all, library->name))
      continue;
    library->is_dropped = true;
    list_add(&found.all, library);
    add_needed(&found.all, library, given, arguments);
  }
  FOR_EACH (struct library *, library, found.all)
    if (library->units.size || library->header.version)
      list_add(&found.libraries, library);
  return found;
}

bool must_join_libraries(const struct dependencies *dependencies) {
  struct image_traits all = {0};
  FOR_EACH (const struct library *, library, dependencies->libraries)
    if (!library->is_dropped)
      add_image_traits(&all, library->header.traits);
  return all.traits & HEDDLE_IS_INCOMPLETE || all.pointers_may_cross;
}

static void write_exports(FILE *file, struct bytes object) {
  struct list symbols = dynamic_symbols(object);
  FOR_EACH (const struct symbol *, symbol, symbols)
    if (symbol->is_defined)
      fprintf(file, "%c%s\n",
              symbol->is_looked_up ? LINE_PREEMPTIBLE : LINE_EXPORT,
              symbol->name);
}

static int compare_names(const void *a, const void *b) { return strcmp(a, b); }

/* A library may leave symbols for the program or another library to define. */
static void write_unresolved(FILE *file,
                             const struct dependencies *dependencies) {
  struct list wanted = {0}, symbols = dynamic_symbols(dependencies->draft);
  FOR_EACH (const struct library *, library, dependencies->all)
    append_all(&symbols, dynamic_symbols(library->file));
  void *defined = NULL;
  FOR_EACH (const struct symbol *, symbol, symbols)
    if (symbol->is_defined)
      checked(tsearch(symbol->name, &defined, compare_names));
    else if (!symbol->is_weak)
      APPEND(&wanted, symbol->name);
  FOR_EACH (const char *, name, wanted)
    if (!tfind(name, &defined, compare_names))
      fprintf(file, "%c%s\n", LINE_UNRESOLVED, name);
}

void write_dependencies(const struct dependencies *dependencies,
                        const char *scratch) {
  const char *path = text("%s/" LIBRARIES_FILE, scratch);
  FILE *file = create_file(path);
  fprintf(file, "%c\n",
          dependencies->is_library ? LINE_LIBRARY : LINE_EXECUTABLE);
  write_exports(file, dependencies->draft);
  if (dependencies->is_library)
    write_unresolved(file, dependencies);
  FOR_EACH (const struct library *, library, dependencies->libraries) {
    fprintf(file, "%c%s\n", library->is_dropped ? LINE_DROPPED : LINE_LIBRARY,
            library->name);
    if (library->header.version)
      fprintf(file, "%c%u\n", LINE_TRAITS, library->header.traits);
    write_exports(file, library->file);
    write_file(text(LIBRARY_UNITS_FILE, scratch, library_index + 1),
               library->units);
  }
  close_file(file, path);
}

void read_outcome(struct dependencies *dependencies, const char *scratch) {
  struct bytes answer = read_file(text("%s/" OUTCOME_FILE, scratch));
  size_t start = sizeof dependencies->outcome;
  if (answer.size != start + dependencies->libraries.count)
    bug("heddle-lower has not said which libraries it used");
  memcpy(&dependencies->outcome, answer.data, start);
  FOR_EACH (struct library *, library, dependencies->libraries)
    library->is_needed = answer.data[start + library_index];
}
