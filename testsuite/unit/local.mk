# testsuite/unit/NAME.c builds into testsuite/unit/NAME, which testsuite/run
# finds by that name.

check_PROGRAMS += testsuite/unit/driver
testsuite_unit_driver_SOURCES = testsuite/unit/driver.c
testsuite_unit_driver_LDADD = $(DRIVER_LIBS) $(CHECK_LIBS)

# Before 2.34, glibc had some of its functions in these.
OLD_GLIBC_LIBS = -lpthread -ldl -lm -lrt
DEVICE_TEST_LIBS = libgomp-nvptx/libdevices.a $(CHECK_LIBS) -lgomp $(OLD_GLIBC_LIBS)
EXTRA_DIST += testsuite/unit/parts/suite.h

check_PROGRAMS += testsuite/unit/pool
testsuite_unit_pool_SOURCES = testsuite/unit/pool.c
testsuite_unit_pool_LDADD = $(DEVICE_TEST_LIBS)

check_PROGRAMS += testsuite/unit/emulator
testsuite_unit_emulator_SOURCES = testsuite/unit/emulator.c
testsuite_unit_emulator_LDADD = $(DEVICE_TEST_LIBS)

check_PROGRAMS += testsuite/unit/tuning
testsuite_unit_tuning_SOURCES = testsuite/unit/tuning.c
testsuite_unit_tuning_LDADD = $(DEVICE_TEST_LIBS)

check_PROGRAMS += testsuite/unit/parts/libcuda.so.1
testsuite_unit_parts_libcuda_so_1_SOURCES = \
  testsuite/unit/parts/stand-in-cuda.c testsuite/unit/parts/stand-in-cuda.h
testsuite_unit_parts_libcuda_so_1_CFLAGS = $(AM_CFLAGS) -fPIC
testsuite_unit_parts_libcuda_so_1_LDFLAGS = -shared -Wl,-soname,libcuda.so.1
testsuite_unit_parts_libcuda_so_1_LDADD = $(OLD_GLIBC_LIBS)

# The harness preloads this on a GPU, so it is built with the rest of Heddle.
noinst_PROGRAMS = testsuite/unit/parts/register-memory.so
testsuite_unit_parts_register_memory_so_SOURCES = testsuite/unit/parts/register-memory.c
testsuite_unit_parts_register_memory_so_CFLAGS = $(AM_CFLAGS) -fPIC
testsuite_unit_parts_register_memory_so_LDFLAGS = -shared
testsuite_unit_parts_register_memory_so_LDADD = $(OLD_GLIBC_LIBS)

# An RPATH, so that LD_LIBRARY_PATH cannot bring in the real driver.
check_PROGRAMS += testsuite/unit/launch
testsuite_unit_launch_SOURCES = testsuite/unit/launch.c
testsuite_unit_launch_LDADD = lib/heddle/libheddle.so.2 \
  testsuite/unit/parts/libcuda.so.1 $(CHECK_LIBS) -lgomp $(OLD_GLIBC_LIBS)
testsuite_unit_launch_LDFLAGS = -rdynamic -Wl,--disable-new-dtags \
  '-Wl,-rpath,$$ORIGIN/parts:$$ORIGIN/../../lib/heddle'

EXTRA_DIST += testsuite/unit/parts/policy-nests.h

check_PROGRAMS += testsuite/unit/policy-decide
testsuite_unit_policy_decide_SOURCES = testsuite/unit/policy-decide.c \
  policy/decide/decide.c
testsuite_unit_policy_decide_LDADD = $(CHECK_LIBS)

check_PROGRAMS += testsuite/unit/policy-launch
testsuite_unit_policy_launch_SOURCES = testsuite/unit/policy-launch.c \
  policy/decide/decide.c policy/launch/choose.c policy/launch/flat.c \
  policy/launch/grid.c policy/launch/rooms.c policy/launch/teams.c
testsuite_unit_policy_launch_LDADD = $(CHECK_LIBS)
