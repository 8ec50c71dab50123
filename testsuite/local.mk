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

.PHONY: check-libgomp unit-tests lint

# GCC's own offloading tests. LIBGOMP_OPTIONS are for testsuite/libgomp/run.
check-libgomp: all
	@$(srcdir)/testsuite/libgomp/run $(LIBGOMP_OPTIONS)

clean-local:
	rm -rf testsuite/results testsuite/gcc

EXTRA_DIST += testsuite/run testsuite/check.h testsuite/check.inc \
  testsuite/nests.h testsuite/fuzz \
  testsuite/harness testsuite/compile testsuite/execute testsuite/libgomp \
  testsuite/lint
