noinst_LIBRARIES += driver/libdriver.a
driver_libdriver_a_SOURCES = \
  driver/compiler.c driver/compiler.h \
  driver/files.c driver/files.h \
  driver/heddle-flags.c driver/heddle-flags.h \
  driver/link/arguments.c driver/link/arguments.h \
  driver/link/cache.c driver/link/cache.h \
  driver/link/dependencies.c driver/link/dependencies.h \
  driver/link/device-image.c driver/link/device-image.h \
  driver/link/digest.c driver/link/digest.h \
  driver/link/jobs.c driver/link/jobs.h \
  driver/link/libraries.c driver/link/libraries.h \
  driver/link/modules.c driver/link/modules.h \
  driver/link/tuning-file.c driver/link/tuning-file.h \
  driver/link/section.c driver/link/section.h \
  driver/locate.c driver/locate.h \
  driver/options.c driver/options.h \
  driver/process.c driver/process.h \
  driver/response.c driver/response.h \
  driver/words.c driver/words.h
DRIVER_LIBS = driver/libdriver.a support/libsupport.a

bin_PROGRAMS += bin/heddle bin/heddle-gcc bin/heddle-g++ bin/heddle-gfortran
bin_heddle_SOURCES = \
  driver/heddle/add-gcc.c \
  driver/heddle/commands.h \
  driver/heddle/doctor.c \
  driver/heddle/heddle.c \
  driver/heddle/profile-events.c \
  driver/heddle/profile-report.c \
  driver/heddle/profile-timeline.c \
  driver/heddle/profile.c driver/heddle/profile.h \
  driver/heddle/tune.c
bin_heddle_LDADD = $(DRIVER_LIBS) -ldl
bin_heddle_gcc_SOURCES = driver/wrapper.c
bin_heddle_gcc_CPPFLAGS = $(AM_CPPFLAGS) -DLANGUAGE=LANGUAGE_C
bin_heddle_gcc_LDADD = $(DRIVER_LIBS)
bin_heddle_g___SOURCES = driver/wrapper.c
bin_heddle_g___CPPFLAGS = $(AM_CPPFLAGS) -DLANGUAGE=LANGUAGE_CXX
bin_heddle_g___LDADD = $(DRIVER_LIBS)
bin_heddle_gfortran_SOURCES = driver/wrapper.c
bin_heddle_gfortran_CPPFLAGS = $(AM_CPPFLAGS) -DLANGUAGE=LANGUAGE_FORTRAN
bin_heddle_gfortran_LDADD = $(DRIVER_LIBS)

tools_PROGRAMS += lib/heddle/heddle-ld
lib_heddle_heddle_ld_SOURCES = driver/link/link.c
lib_heddle_heddle_ld_LDADD = $(DRIVER_LIBS)

tools_PROGRAMS += lib/heddle/heddle-jit
lib_heddle_heddle_jit_SOURCES = driver/link/jit.c
lib_heddle_heddle_jit_LDADD = $(DRIVER_LIBS)

# These go into users' programs, so the builder's CFLAGS stay out of them.
STAND_INS = lib/heddle/libheddle-host-only.a lib/heddle/libheddle-placeholder.a \
  lib/heddle/libheddle-routines.a lib/heddle/no-image-PTX.o \
  lib/heddle/no-image-EMULATOR.o
lib/heddle/no-image-%.o: driver/link/no-image.c include/image.h
	$(AM_V_GEN)$(MKDIR_P) lib/heddle && \
	  $(CC) $(AM_CPPFLAGS) $(AM_CFLAGS) -O2 -fPIC -DKIND=HEDDLE_CODE_$* -c $< -o $@
lib/heddle/libheddle-%.a: driver/link/%.c include/image.h include/wrapped.h \
  driver/link/always-wait.h
	$(AM_V_GEN)$(MKDIR_P) lib/heddle driver/link && \
	  $(CC) $(AM_CPPFLAGS) $(AM_CFLAGS) -O2 -fPIC -c $< -o driver/link/$*.o && \
	  $(AR) rcs $@ driver/link/$*.o

lib/heddle/heddle.specs lib/heddle/fetch-cuda: lib/heddle/%: driver/%
	$(AM_V_GEN)$(MKDIR_P) lib/heddle && cp -f $< $@

tools_SCRIPTS = lib/heddle/fetch-cuda
tools_DATA += $(STAND_INS) lib/heddle/heddle.specs
EXTRA_DIST += driver/link/host-only.c driver/link/placeholder.c \
  driver/link/no-image.c driver/link/routines.c \
  driver/link/always-wait.h driver/heddle.specs driver/fetch-cuda driver/plugin.mk \
  driver/omp.h
CLEANFILES += driver/link/host-only.o driver/link/placeholder.o \
  driver/link/routines.o $(STAND_INS) \
  lib/heddle/heddle.specs $(tools_SCRIPTS)

# make plugin GCC=COMMAND: what "heddle add-gcc" does, but keeping the objects.
plugin: all
	@GXX=$$(command -v "$$(echo "$(GCC)" | sed -E 's,gcc([^/]*)$$,g++\1,')") || \
	  { echo 'usage: make plugin GCC=gcc-13' >&2; exit 1; }; \
	export GXX; folder=plugins/gcc-$$("$$GXX" -dumpfullversion) && \
	$(MKDIR_P) $$folder lib/heddle/$$folder && \
	ln -sfn "$(abs_srcdir)" $$folder/source && \
	$(MAKE) -s -C $$folder -f source/driver/plugin.mk WARNINGS="$(WARNINGS)" && \
	cp $$folder/*.so lib/heddle/$$folder
.PHONY: plugin

# The folders of lib/heddle, in $$tools:
#   shims    what "heddle env" puts on PATH
#   include  what leads to GCC's own omp.h
#   cuda     the parts of CUDA that were fetched, if there is no toolkit
#   source   what "heddle add-gcc" compiles
#   plugins  what it made
TOOL_FOLDERS = shims include cuda source plugins
PLAIN_SHIMS = gcc:gcc cc:gcc g++:g++ c++:g++ gfortran:gfortran
SHIMS = $(PLAIN_SHIMS) $(PLAIN_SHIMS:%=x86_64-linux-gnu-%) \
  $(PLAIN_SHIMS:%=x86_64-conda-linux-gnu-%)
complete_tools = $(MKDIR_P) "$$tools/shims" "$$tools/include" && \
  $(INSTALL_DATA) -C $(srcdir)/driver/omp.h "$$tools/include" && \
  for shim in $(SHIMS); do \
    ln -sf "../../../bin/heddle-$${shim\#*:}" "$$tools/shims/$${shim%:*}" || exit; \
  done && \
  if test -d $(srcdir)/.cuda; then cp -RTu $(srcdir)/.cuda "$$tools/cuda"; fi
remove_tool_folders = for folder in $(TOOL_FOLDERS); do rm -rf "$$tools/$$folder"; done

all-local:
	$(AM_V_at)tools=lib/heddle && $(complete_tools) && \
	  ln -sfn "$(abs_srcdir)" "$$tools/source"
install-exec-local:
	tools="$(DESTDIR)$(toolsdir)" && $(complete_tools) && \
	for file in driver/plugin.mk $$(cd $(srcdir) && \
	    find include plugin -name '*.cc' -o -name '*.h' -o -name '*.def'); do \
	  $(MKDIR_P) "$$tools/source/$${file%/*}" && \
	  $(INSTALL_DATA) $(srcdir)/$$file "$$tools/source/$$file" || exit; \
	done && \
	if test -d lib/heddle/plugins; then cp -R lib/heddle/plugins "$$tools"; fi
uninstall-local:
	tools="$(DESTDIR)$(toolsdir)" && $(remove_tool_folders)
mostlyclean-local:
	tools=lib/heddle && $(remove_tool_folders) && rm -rf plugins
