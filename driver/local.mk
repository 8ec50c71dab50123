noinst_LIBRARIES += driver/libdriver.a
driver_libdriver_a_SOURCES = \
  driver/device-image.c driver/device-image.h \
  driver/files.c driver/files.h \
  driver/locate.c driver/locate.h \
  driver/options.c driver/options.h \
  driver/process.c driver/process.h \
  driver/response.c driver/response.h \
  driver/section.c driver/section.h \
  driver/words.c driver/words.h
DRIVER_LIBS = driver/libdriver.a support/libsupport.a

bin_PROGRAMS += bin/heddle bin/heddle-gcc bin/heddle-g++ bin/heddle-gfortran
bin_heddle_SOURCES = driver/heddle.c
bin_heddle_LDADD = $(DRIVER_LIBS)
bin_heddle_gcc_SOURCES = driver/wrapper.c
bin_heddle_gcc_CPPFLAGS = $(AM_CPPFLAGS) -DWRAPPED=CONFIGURED_GCC
bin_heddle_gcc_LDADD = $(DRIVER_LIBS)
bin_heddle_g___SOURCES = driver/wrapper.c
bin_heddle_g___CPPFLAGS = $(AM_CPPFLAGS) -DWRAPPED=CONFIGURED_GXX
bin_heddle_g___LDADD = $(DRIVER_LIBS)
bin_heddle_gfortran_SOURCES = driver/wrapper.c
bin_heddle_gfortran_CPPFLAGS = $(AM_CPPFLAGS) -DWRAPPED=CONFIGURED_GFORTRAN
bin_heddle_gfortran_LDADD = $(DRIVER_LIBS)

tools_PROGRAMS += lib/heddle/heddle-ld
lib_heddle_heddle_ld_SOURCES = driver/link.c
lib_heddle_heddle_ld_LDADD = $(DRIVER_LIBS)

# This goes into users' programs, so the builder's CFLAGS stay out of it.
tools_DATA += lib/heddle/libheddle-host-only.a
lib/heddle/libheddle-host-only.a: driver/host-only.c include/image.h
	$(AM_V_GEN)$(MKDIR_P) lib/heddle driver && \
	  $(CC) $(AM_CPPFLAGS) $(AM_CFLAGS) -O2 -fPIC -c $< -o driver/host-only.o && \
	  $(AR) rcs $@ driver/host-only.o

tools_DATA += lib/heddle/heddle.specs
lib/heddle/heddle.specs: driver/heddle.specs
	$(AM_V_GEN)$(MKDIR_P) lib/heddle && cp $< $@

EXTRA_DIST += driver/host-only.c driver/heddle.specs
CLEANFILES += driver/host-only.o lib/heddle/libheddle-host-only.a \
  lib/heddle/heddle.specs

# Fills the folder $$tools with the shims that "heddle env" puts on PATH, and
# with the parts of CUDA that quickstart fetched, if it had to.
SHIMS = gcc:gcc cc:gcc g++:g++ c++:g++ gfortran:gfortran
complete_tools = $(MKDIR_P) "$$tools/shims" && \
  for shim in $(SHIMS); do \
    ln -sf "../../../bin/heddle-$${shim\#*:}" "$$tools/shims/$${shim%:*}" || exit; \
  done && \
  if test -d $(srcdir)/.cuda; then cp -RTu $(srcdir)/.cuda "$$tools/cuda"; fi

all-local:
	$(AM_V_at)tools=lib/heddle && $(complete_tools)
install-exec-local:
	tools="$(DESTDIR)$(toolsdir)" && $(complete_tools)
uninstall-local:
	rm -rf "$(DESTDIR)$(toolsdir)/shims" "$(DESTDIR)$(toolsdir)/cuda"
mostlyclean-local:
	rm -rf lib/heddle/shims lib/heddle/cuda
