# heddle-lower, and the launch-time half of the policy as host bitcode.
tools_PROGRAMS += lib/heddle/heddle-lower
lib_heddle_heddle_lower_SOURCES = \
  policy/algebra.c \
  policy/algebra.h \
  policy/alignment.c \
  policy/analyse.c \
  policy/analyse.h \
  policy/apply-windows.c \
  policy/apply.c \
  policy/array-reductions.c \
  policy/batch.c \
  policy/bridge.cc \
  policy/bridge.h \
  policy/build.c \
  policy/calls.c \
  policy/calls.h \
  policy/captures.c \
  policy/check.c \
  policy/checks/accesses.c \
  policy/checks/checks.h \
  policy/checks/constructs.c \
  policy/checks/debugger.c \
  policy/checks/guards.c \
  policy/checks/names.c \
  policy/checks/program.c \
  policy/decide.c \
  policy/decide.h \
  policy/descend.c \
  policy/describe.c \
  policy/effects.c \
  policy/effects.h \
  policy/estimates.c \
  policy/find-windows.c \
  policy/finish.c \
  policy/forks.c \
  policy/gate.c \
  policy/gather.c \
  policy/image.c \
  policy/in-place.c \
  policy/inputs.c \
  policy/inputs.h \
  policy/ir.c \
  policy/ir.h \
  policy/lanes.c \
  policy/legalise.c \
  policy/libgomp.c \
  policy/list-loops.c \
  policy/locals.c \
  policy/loops.c \
  policy/main.c \
  policy/marks.c \
  policy/marks.h \
  policy/menu.h \
  policy/nest.h \
  policy/nulls.c \
  policy/options.c \
  policy/options.h \
  policy/passes.h \
  policy/peek.h \
  policy/polls.c \
  policy/prepare.c \
  policy/program.h \
  policy/queue.c \
  policy/reductions.c \
  policy/remarks.c \
  policy/remarks.h \
  policy/scope.c \
  policy/scope.h \
  policy/statics.c \
  policy/specialise.c \
  policy/specialise.h \
  policy/strides.c \
  policy/survey.c \
  policy/survey.h \
  policy/throws.c \
  policy/uses.c \
  policy/uses.h \
  policy/variant.h \
  policy/window-needs.h \
  policy/windows.h
include policy/divergence/local.mk
lib_heddle_heddle_lower_CPPFLAGS = $(AM_CPPFLAGS) $(LLVM_CPPFLAGS)
lib_heddle_heddle_lower_LDADD = support/libsupport.a $(LLVM_LIBS)

include policy/sequential/local.mk

LAUNCH_FILES = policy/launch.c policy/open-windows.c policy/peek.c \
  policy/sequential/choose.c

policy/%.bc: policy/%.c
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(LLVM_BINDIR)/clang -std=c11 -O2 -fPIC -fno-ident $(WARNINGS) \
	  -I$(srcdir)/include -I$(srcdir) -MMD -MP -emit-llvm -c -o $@ $<

lib/heddle/launch.bc: $(LAUNCH_FILES:.c=.bc)
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(LLVM_BINDIR)/llvm-link -o $@ $^

-include $(LAUNCH_FILES:.c=.d)

tools_DATA += lib/heddle/launch.bc
CLEANFILES += lib/heddle/launch.bc $(LAUNCH_FILES:.c=.bc) $(LAUNCH_FILES:.c=.d)
EXTRA_DIST += $(LAUNCH_FILES)
