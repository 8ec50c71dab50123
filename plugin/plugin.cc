/* The plugin's arguments, and where its steps run. */
#include "plugin/twin.h"

#include "plugin/maps/maps.h"
#include "plugin/nests/nests.h"
#include "plugin/openacc/openacc.h"
#include "plugin/variants/variants.h"

static std::string device_flags;
static bool unit_has_device_code, function_has_device_code, has_stdpar;
bool is_checked;

/* A GCC that was configured without offloading folds these for the host. */
static void keep_device_query(void *data, void *) {
  tree decl = static_cast<tree>(data);
  if (!decl || TREE_CODE(decl) != FUNCTION_DECL || !fndecl_built_in_p(decl))
    return;
  for (const char *name : {"omp_is_initial_device", "omp_get_initial_device",
                           "omp_get_num_devices"})
    if (strstr(IDENTIFIER_POINTER(DECL_NAME(decl)), name))
      set_decl_built_in_function(decl, NOT_BUILT_IN, 0);
}

static void before_omplower() {
  for (tree query : device_query_builtins())
    keep_device_query(query, NULL);
  if (lang_GNU_Fortran())
    keep_allocatables_shared(gimple_body(current_function_decl));
  function_has_device_code = !seen_error() && make_twins();
  unit_has_device_code |= function_has_device_code;
  if (function_has_device_code)
    relabel_references();
}

static void after_omplower() {
  finish_references();
  if (function_has_device_code && !seen_error())
    finish_twins();
}

class function_pass : public gimple_opt_pass {
public:
  function_pass(const char *name, void (*action)())
      : gimple_opt_pass({GIMPLE_PASS, name, OPTGROUP_NONE, TV_NONE,
                         PROP_gimple_any, 0, 0, 0, 0},
                        g),
        action(action) {}

  unsigned execute(function *) override {
    location_t saved = input_location;
    input_location = DECL_SOURCE_LOCATION(current_function_decl);
    action();
    input_location = saved;
    return 0;
  }

private:
  void (*action)();
};

static void add_pass(const char *plugin, const char *name, void (*action)(),
                     pass_positioning_ops position, const char *neighbour) {
  register_pass_info pass = {new function_pass(name, action), neighbour, 1,
                             position};
  register_callback(plugin, PLUGIN_PASS_MANAGER_SETUP, NULL, &pass);
}

static void add_device_flag(const char *flag) {
  if (!device_flags.empty())
    device_flags += ' ';
  device_flags += flag;
}

static void before_genericize(void *function, void *) {
  if (seen_error())
    return;
  mark_static_initializers(static_cast<tree>(function));
  note_iterator_bounds(static_cast<tree>(function));
}

/* Every function is lowered and outlined by now, and none is inlined. */
static void before_ipa(void *, void *) {
  if (debug_info_level > DINFO_LEVEL_NONE)
    add_device_flag("-g");
  if (flag_openacc)
    add_device_flag(HEDDLE_OPENACC_FLAG);
  openacc::warn_of_host_loops();
  refuse_lost_selectors(unit_has_device_code);
  export_device_code(device_flags.c_str());
  if (is_checked)
    mark_checked_functions();
}

/* GCC finds new offloadable symbols whenever a pass clones one. */
static void before_any_pass(void *, void *) { suppress_stock_offloading(); }

static bool read_arguments(const plugin_name_args *plugin) {
  for (int index = 0; index < plugin->argc; index++) {
    const plugin_argument &argument = plugin->argv[index];
    if (strcmp(argument.key, "stdpar") == 0) {
      has_stdpar = true;
      continue;
    }
    if (strcmp(argument.key, "flag") != 0 || !argument.value) {
      error("%<-fplugin-arg-%s-%s%> is not understood; the only argument is "
            "%<-fplugin-arg-%s-flag=FLAG%>",
            plugin->base_name, argument.key, plugin->base_name);
      return false;
    }
    add_device_flag(argument.value);
    is_checked |= strcmp(argument.value, "-fheddle-check") == 0;
    if (startswith(argument.value, "-march="))
      set_device_isa(strchr(argument.value, '=') + 1);
  }
  return true;
}

/* loader.cc calls this. Returns whether all is well. */
extern "C" __attribute__((visibility("default"))) bool
heddle_start(const plugin_name_args *plugin) {
  if (!read_arguments(plugin))
    return false;
  bool is_wanted =
      flag_openmp || flag_openacc || (has_stdpar && lang_GNU_Fortran());
  const char *name = plugin->base_name;
  bool is_link = strcmp(lang_hooks.name, "GNU GIMPLE") == 0;
  if (is_wanted || is_link)
    add_pass(name, "heddle_ahead", let_host_run_ahead, PASS_POS_INSERT_BEFORE,
             "tailc");
  if (!is_wanted || is_link)
    return true;

  for (const ggc_root_tab *roots : {marker_roots, combiner_roots})
    register_callback(name, PLUGIN_REGISTER_GGC_ROOTS, NULL,
                      const_cast<ggc_root_tab *>(roots));
  allow_static_members();
  watch_constructs();
  watch_parts();
  watch_selectors();
  openacc::watch_functions(has_stdpar,
                           device_flags.find("-fopt-info") != std::string::npos,
                           is_checked);
  if (flag_openacc && !lang_GNU_Fortran()) {
    register_callback(name, PLUGIN_PRAGMAS, openacc::watch_pragmas, NULL);
    register_callback(name, PLUGIN_START_UNIT,
                      openacc::declare_pragmas_routines, NULL);
  }
  register_callback(name, PLUGIN_FINISH_DECL, keep_device_query, NULL);
  add_pass(name, "heddle_twin", before_omplower, PASS_POS_INSERT_BEFORE,
           "omplower");
  add_pass(name, "heddle_finish", after_omplower, PASS_POS_INSERT_AFTER,
           "omplower");
  if (is_checked)
    add_pass(name, "heddle_check", check_host_code, PASS_POS_INSERT_BEFORE,
             "ssa");
  register_callback(name, PLUGIN_PRE_GENERICIZE, before_genericize, NULL);
  register_callback(name, PLUGIN_ALL_IPA_PASSES_START, before_ipa, NULL);
  register_callback(name, PLUGIN_OVERRIDE_GATE, before_any_pass, NULL);
  return true;
}
