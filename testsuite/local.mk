include testsuite/unit/local.mk

# TESTS_TO_RUN narrows the run to some tests or folders.
check-local: unit-tests
	@$(srcdir)/testsuite/run $(TESTS_TO_RUN)

unit-tests: $(check_PROGRAMS)

lint: all
	@$(srcdir)/testsuite/run lint

# The lint scripts ask for the compilers' flags this way.
print-%:
	@printf '%s\n' $($*)

# The tests again, with a driver and a link step that have sanitizers. Those
# programs free nothing, and the runtimes fail under some random addresses.
# LLVM is not instrumented, so freed memory is spoilt for it to stumble on.
SANITIZE = -O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all
SANITIZED = $(bin_PROGRAMS) $(filter %-ld %-jit %-lower,$(tools_PROGRAMS))
check-sanitizers: all
	$(MKDIR_P) sanitized && cp -RPpf bin lib sanitized
	cd sanitized && rm $(SANITIZED) && { test -f Makefile || \
	  eval "'$(abs_srcdir)/configure' -q $$(../config.status --config)"; }
	$(MAKE) -C sanitized CFLAGS='$(SANITIZE)' CXXFLAGS='$(SANITIZE)' $(SANITIZED)
	@cd sanitized && ASAN_OPTIONS=detect_leaks=0:max_free_fill_size=4096 \
	  setarch -R "$(abs_srcdir)/testsuite/run" $(or $(TESTS_TO_RUN),execute)

.PHONY: check-csmith check-libgomp check-sanitizers check-torture unit-tests lint

# GCC's own offloading tests. LIBGOMP_OPTIONS are for testsuite/libgomp/run.
check-libgomp: all
	@$(srcdir)/testsuite/libgomp/run $(LIBGOMP_OPTIONS)

# Outside programs. The options are for the scripts.
CSMITH_OPTIONS = 1 200
check-csmith: all
	@python3 -B $(srcdir)/testsuite/outside/csmith.py --folder csmith \
	  $(CSMITH_OPTIONS)

check-torture: all
	@python3 -B $(srcdir)/testsuite/outside/torture.py $(TORTURE_OPTIONS)

clean-local:
	rm -rf csmith sanitized testsuite/results testsuite/gcc testsuite/gcc-torture

EXTRA_DIST += testsuite/run testsuite/check.h testsuite/check.inc \
  testsuite/nests.h testsuite/fuzz testsuite/outside \
  testsuite/harness testsuite/compile testsuite/execute testsuite/libgomp \
  testsuite/lint
