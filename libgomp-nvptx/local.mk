# The run-time library, with the emulator in it. The unit tests use the archive.
include emulator/local.mk

noinst_LIBRARIES += libgomp-nvptx/libdevices.a
libgomp_nvptx_libdevices_a_CFLAGS = $(AM_CFLAGS) -fPIC -pthread \
  -fno-semantic-interposition
libgomp_nvptx_libdevices_a_SOURCES = $(EMULATOR_FILES) \
  libgomp-nvptx/libgomp.c libgomp-nvptx/libgomp.h \
  libgomp-nvptx/process.c libgomp-nvptx/process.h \
  libgomp-nvptx/report.c libgomp-nvptx/report.h \
  libgomp-nvptx/settings.c libgomp-nvptx/settings.h \
  libgomp-nvptx/vector.h

libgomp_nvptx_libdevices_a_SOURCES += \
  libgomp-nvptx/entries/constructs.c \
  libgomp-nvptx/entries/entries.h \
  libgomp-nvptx/entries/interop.c \
  libgomp-nvptx/entries/managed.c \
  libgomp-nvptx/entries/memory.c \
  libgomp-nvptx/entries/numbers.c \
  libgomp-nvptx/entries/tasks.c

libgomp_nvptx_libdevices_a_SOURCES += \
  libgomp-nvptx/openacc/data.c \
  libgomp-nvptx/openacc/devices.c \
  libgomp-nvptx/openacc/openacc.h \
  libgomp-nvptx/openacc/queues.c \
  libgomp-nvptx/openacc/rules.c

libgomp_nvptx_libdevices_a_SOURCES += \
  libgomp-nvptx/order/dependences.c \
  libgomp-nvptx/order/order.c libgomp-nvptx/order/order.h \
  libgomp-nvptx/order/stand-ins.c

libgomp_nvptx_libdevices_a_SOURCES += \
  libgomp-nvptx/launch/cache.c libgomp-nvptx/launch/cache.h \
  libgomp-nvptx/launch/jit.c libgomp-nvptx/launch/jit.h \
  libgomp-nvptx/launch/launch.c libgomp-nvptx/launch/launch.h \
  libgomp-nvptx/launch/libraries.c \
  libgomp-nvptx/launch/limits.c libgomp-nvptx/launch/limits.h \
  libgomp-nvptx/launch/loaded.c libgomp-nvptx/launch/loaded.h \
  libgomp-nvptx/launch/modules.c libgomp-nvptx/launch/modules.h \
  libgomp-nvptx/launch/recompile.c libgomp-nvptx/launch/recompile.h \
  libgomp-nvptx/launch/registration.h libgomp-nvptx/launch/tables.c \
  libgomp-nvptx/launch/tools.c libgomp-nvptx/launch/tools.h \
  libgomp-nvptx/launch/variables.c \
  libgomp-nvptx/launch/registry.c libgomp-nvptx/launch/registry.h

libgomp_nvptx_libdevices_a_SOURCES += \
  libgomp-nvptx/tuning/search.c libgomp-nvptx/tuning/search.h \
  libgomp-nvptx/tuning/store.c libgomp-nvptx/tuning/store.h \
  libgomp-nvptx/tuning/tuning.c libgomp-nvptx/tuning/tuning.h

libgomp_nvptx_libdevices_a_SOURCES += \
  libgomp-nvptx/map/ancestor.c libgomp-nvptx/map/ancestor.h \
  libgomp-nvptx/map/arrays.c \
  libgomp-nvptx/map/clauses.c \
  libgomp-nvptx/map/components.c \
  libgomp-nvptx/map/construct.h \
  libgomp-nvptx/map/copies.c \
  libgomp-nvptx/map/enter.c \
  libgomp-nvptx/map/exit.c \
  libgomp-nvptx/map/hazards.c \
  libgomp-nvptx/map/map.c libgomp-nvptx/map/map.h \
  libgomp-nvptx/map/mapping.h \
  libgomp-nvptx/map/memory.c \
  libgomp-nvptx/map/pointers.c \
  libgomp-nvptx/map/repeats.c \
  libgomp-nvptx/map/sharing.c \
  libgomp-nvptx/map/table.c libgomp-nvptx/map/table.h

libgomp_nvptx_libdevices_a_SOURCES += \
  libgomp-nvptx/devices/cuda-calls.c libgomp-nvptx/devices/cuda-calls.h \
  libgomp-nvptx/devices/device.c libgomp-nvptx/devices/device.h \
  libgomp-nvptx/devices/emulated.c \
  libgomp-nvptx/devices/gpu-code.c \
  libgomp-nvptx/devices/gpu-graphs.c \
  libgomp-nvptx/devices/gpu.c libgomp-nvptx/devices/gpu.h \
  libgomp-nvptx/devices/output.c libgomp-nvptx/devices/output.h \
  libgomp-nvptx/devices/pool.c libgomp-nvptx/devices/pool.h \
  libgomp-nvptx/devices/recording.c libgomp-nvptx/devices/recording.h \
  libgomp-nvptx/devices/replay.c libgomp-nvptx/devices/replay.h \
  libgomp-nvptx/devices/staging.c libgomp-nvptx/devices/staging.h \
  libgomp-nvptx/devices/streams.c libgomp-nvptx/devices/streams.h

libgomp_nvptx_libdevices_a_SOURCES += \
  libgomp-nvptx/checks/accesses.c \
  libgomp-nvptx/checks/checks.h \
  libgomp-nvptx/checks/faults.c \
  libgomp-nvptx/checks/internal.h \
  libgomp-nvptx/checks/mappings.c \
  libgomp-nvptx/checks/nowait.c \
  libgomp-nvptx/checks/objects.c \
  libgomp-nvptx/checks/shadow.c libgomp-nvptx/checks/shadow.h \
  libgomp-nvptx/checks/sites.c \
  libgomp-nvptx/checks/stale.c

# Its number is the image format's, so that executables keep their library when
# a later Heddle is installed.
tools_PROGRAMS += lib/heddle/libheddle.so.2
lib_heddle_libheddle_so_2_SOURCES =
lib_heddle_libheddle_so_2_LDADD = \
  $(libgomp_nvptx_libdevices_a_OBJECTS) -lgomp -ldl -lm -lrt
lib_heddle_libheddle_so_2_LDFLAGS = -shared -pthread \
  -Wl,-soname,libheddle.so.2,-z,defs,-z,nodelete,-Bsymbolic-functions \
  -Wl,--version-script=$(srcdir)/libgomp-nvptx/exports.map
EXTRA_DIST += libgomp-nvptx/exports.map
