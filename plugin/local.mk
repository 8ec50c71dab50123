# The GCC plugin. GCC's headers are C++.
tools_PROGRAMS += lib/heddle/heddle.so
lib_heddle_heddle_so_SOURCES = plugin/gcc.h plugin/plugin.cc
lib_heddle_heddle_so_CPPFLAGS = $(AM_CPPFLAGS) -isystem $(GCC_PLUGIN_DIR)/include
lib_heddle_heddle_so_CXXFLAGS = $(AM_CXXFLAGS) -fPIC -fvisibility-inlines-hidden
lib_heddle_heddle_so_LDFLAGS = -shared
