# The libgomp plugin, with the emulator in it. The unit tests use the archive.
include emulator/local.mk

noinst_LIBRARIES += libgomp-nvptx/libdevices.a
libgomp_nvptx_libdevices_a_CFLAGS = $(AM_CFLAGS) -fPIC -pthread \
  -fno-semantic-interposition
libgomp_nvptx_libdevices_a_SOURCES = \
  $(EMULATOR_FILES) \
  libgomp-nvptx/cache.c libgomp-nvptx/cache.h \
  libgomp-nvptx/construct.c libgomp-nvptx/construct.h \
  libgomp-nvptx/cuda-calls.c libgomp-nvptx/cuda-calls.h \
  libgomp-nvptx/device.c libgomp-nvptx/device.h \
  libgomp-nvptx/emulated.c \
  libgomp-nvptx/entries.c \
  libgomp-nvptx/gpu.c \
  libgomp-nvptx/hazards.c libgomp-nvptx/hazards.h \
  libgomp-nvptx/host-tasks.c \
  libgomp-nvptx/jit.c libgomp-nvptx/jit.h \
  libgomp-nvptx/isolate.c libgomp-nvptx/isolate.h \
  libgomp-nvptx/jobs.c libgomp-nvptx/jobs.h \
  libgomp-nvptx/launch.c libgomp-nvptx/launch.h \
  libgomp-nvptx/libgomp.h \
  libgomp-nvptx/maps.c libgomp-nvptx/maps.h \
  libgomp-nvptx/nowait.c libgomp-nvptx/nowait.h \
  libgomp-nvptx/plugin.c \
  libgomp-nvptx/pool.c libgomp-nvptx/pool.h \
  libgomp-nvptx/process.c libgomp-nvptx/process.h \
  libgomp-nvptx/queue.c libgomp-nvptx/queue.h \
  libgomp-nvptx/recompile.c libgomp-nvptx/recompile.h \
  libgomp-nvptx/recording.c libgomp-nvptx/recording.h \
  libgomp-nvptx/registry.c libgomp-nvptx/registry.h \
  libgomp-nvptx/report.c libgomp-nvptx/report.h \
  libgomp-nvptx/scope.c libgomp-nvptx/scope.h \
  libgomp-nvptx/settings.c libgomp-nvptx/settings.h \
  libgomp-nvptx/shadow.c libgomp-nvptx/shadow.h \
  libgomp-nvptx/staging.c libgomp-nvptx/staging.h \
  libgomp-nvptx/transfers.c libgomp-nvptx/transfers.h

tools_PROGRAMS += lib/heddle/libgomp-plugin-nvptx.so.1
lib_heddle_libgomp_plugin_nvptx_so_1_SOURCES =
lib_heddle_libgomp_plugin_nvptx_so_1_LDADD = \
  $(libgomp_nvptx_libdevices_a_OBJECTS) -lgomp -ldl
lib_heddle_libgomp_plugin_nvptx_so_1_LDFLAGS = -shared -pthread \
  -Wl,-soname,libgomp-plugin-nvptx.so.1,-z,defs,-z,nodelete \
  -Wl,--version-script=$(srcdir)/libgomp-nvptx/exports.map
EXTRA_DIST += libgomp-nvptx/exports.map
