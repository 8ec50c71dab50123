include testsuite/unit/local.mk

# TESTS_TO_RUN narrows the run to some tests or folders.
check-local: $(check_PROGRAMS)
	@$(srcdir)/testsuite/run $(TESTS_TO_RUN)

clean-local:
	rm -rf testsuite/results

EXTRA_DIST += testsuite/run testsuite/check.h testsuite/check.inc \
  testsuite/harness testsuite/compile testsuite/execute
