/* What GCC loads. It binds every symbol of a plugin at once, so another version
   would stumble over one that it lacks before we could say why. This file uses
   none, and loads the rest once the versions agree. */
#define INCLUDE_STRING
#include <gcc-plugin.h>

#include <dlfcn.h>
#include <plugin-version.h>

int plugin_is_GPL_compatible;

int plugin_init(plugin_name_args *plugin, plugin_gcc_version *version) {
  /* Distributions differ in the other fields, and share the interface. */
  if (strcmp(version->basever, gcc_version.basever) != 0) {
    fprintf(stderr,
            "heddle: error: the plugin was built for GCC %s, but this is GCC "
            "%s; rebuild Heddle with this compiler\n",
            gcc_version.basever, version->basever);
    return 1;
  }
  std::string path = plugin->full_name;
  path.replace(path.rfind('/') + 1, std::string::npos, "heddle-passes.so");
  void *passes = dlopen(path.c_str(), RTLD_NOW);
  void *start = passes ? dlsym(passes, "heddle_start") : NULL;
  if (!start) {
    fprintf(stderr, "heddle: error: %s; rebuild Heddle with this compiler\n",
            dlerror());
    return 1;
  }
  return !reinterpret_cast<bool (*)(const plugin_name_args *)>(start)(plugin);
}
