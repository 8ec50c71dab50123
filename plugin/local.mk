# The GCC plugin: a loader, and the passes that it loads. GCC's headers are C++.
tools_PROGRAMS += lib/heddle/heddle.so lib/heddle/heddle-passes.so
PLUGIN_INCLUDES = $(AM_CPPFLAGS) -isystem $(GCC_PLUGIN_DIR)/include

lib_heddle_heddle_so_SOURCES = plugin/loader.cc
lib_heddle_heddle_so_CPPFLAGS = $(PLUGIN_INCLUDES)
lib_heddle_heddle_so_CXXFLAGS = $(AM_CXXFLAGS) -fPIC
lib_heddle_heddle_so_LDFLAGS = -shared -Wl,-z,defs
lib_heddle_heddle_so_LDADD = -ldl

lib_heddle_heddle_passes_so_SOURCES = \
  plugin/atomics.cc \
  plugin/build.cc \
  plugin/build.h \
  plugin/cancellation.cc \
  plugin/combiners.cc \
  plugin/copy.cc \
  plugin/dead-variables.cc \
  plugin/dependences.cc \
  plugin/detour.cc plugin/detour.h \
  plugin/directive-text.cc \
  plugin/directive-text.h \
  plugin/elements.cc \
  plugin/elements.h \
  plugin/export.cc \
  plugin/finish.cc \
  plugin/gcc.h \
  plugin/host-checks.cc \
  plugin/iteration.cc \
  plugin/iteration.h \
  plugin/loops.cc \
  plugin/map-names.cc \
  plugin/maps/allocators.cc \
  plugin/maps/clauses.cc \
  plugin/maps/closures.cc \
  plugin/maps/constants.cc \
  plugin/maps/construct.cc \
  plugin/maps/descriptors.cc \
  plugin/maps/facts.cc \
  plugin/maps/functions.cc \
  plugin/maps/items.cc \
  plugin/maps/layouts.cc \
  plugin/maps/lost-items.cc \
  plugin/maps/maps.h \
  plugin/maps/parts.cc \
  plugin/maps/paths.cc \
  plugin/maps/privates.cc \
  plugin/maps/references.cc \
  plugin/maps/sections.cc \
  plugin/maps/selectors.cc \
  plugin/maps/thread-limit.cc \
  plugin/nests/box.cc \
  plugin/nests/flatten.cc \
  plugin/nests/iterators.cc \
  plugin/nests/last.cc \
  plugin/nests/nests.cc \
  plugin/nests/nests.h \
  plugin/openacc/accumulations.cc \
  plugin/openacc/allocations.cc \
  plugin/openacc/concurrent.cc \
  plugin/openacc/data.cc \
  plugin/openacc/declare.cc \
  plugin/openacc/defaults.cc \
  plugin/openacc/flow.cc \
  plugin/openacc/intrinsics.cc \
  plugin/openacc/kernels.cc \
  plugin/openacc/loops.cc \
  plugin/openacc/openacc.h \
  plugin/openacc/parts.cc \
  plugin/openacc/pointers.cc \
  plugin/openacc/pragmas.cc \
  plugin/openacc/raise.cc \
  plugin/openacc/regions.cc \
  plugin/openacc/scratch.cc \
  plugin/openacc/subscripts.cc \
  plugin/openacc/temporaries.cc \
  plugin/openacc/translate.cc \
  plugin/openacc/trees.cc \
  plugin/plugin.cc \
  plugin/reductions.cc \
  plugin/relays.cc plugin/relays.h \
  plugin/run-ahead.cc \
  plugin/schedules.cc \
  plugin/static-objects.cc \
  plugin/trampolines.cc \
  plugin/twin.cc \
  plugin/twin.h \
  plugin/variants/calls.cc \
  plugin/variants/metadirectives.cc \
  plugin/variants/selectors.cc \
  plugin/variants/variants.h
lib_heddle_heddle_passes_so_CPPFLAGS = $(PLUGIN_INCLUDES)
lib_heddle_heddle_passes_so_CXXFLAGS = $(AM_CXXFLAGS) -fPIC -fvisibility=hidden
lib_heddle_heddle_passes_so_LDFLAGS = -shared
