# The GCC plugin. GCC's headers are C++.
tools_PROGRAMS += lib/heddle/heddle.so
lib_heddle_heddle_so_SOURCES = plugin/gcc.h plugin/plugin.cc \
  plugin/atomics.cc plugin/build.cc plugin/build.h plugin/combiners.cc \
  plugin/copy.cc plugin/elements.cc plugin/elements.h plugin/export.cc \
  plugin/finish.cc plugin/iteration.cc plugin/iteration.h plugin/loops.cc \
  plugin/reductions.cc plugin/twin.cc plugin/twin.h plugin/variants.cc
lib_heddle_heddle_so_CPPFLAGS = $(AM_CPPFLAGS) -isystem $(GCC_PLUGIN_DIR)/include
lib_heddle_heddle_so_CXXFLAGS = $(AM_CXXFLAGS) -fPIC -fvisibility=hidden
lib_heddle_heddle_so_LDFLAGS = -shared
