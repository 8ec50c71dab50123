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

.PHONY: check-csmith check-gccs check-libgomp check-sanitizers check-torture unit-tests lint

# GCC's own offloading tests. LIBGOMP_OPTIONS are for testsuite/libgomp/run.
check-libgomp: all
	@$(srcdir)/testsuite/libgomp/run $(LIBGOMP_OPTIONS)

# The whole suite and its own offloading tests, with each of the GCCS. A version
# such as 14 stands for conda-forge's. GCC_ARCHIVES is a folder of their sources.
GCCS = 12 13 14 15 16
check-gccs: all unit-tests
	@status=0; for gcc in $(GCCS); do \
	  case $$gcc in [0-9]*) \
	    test -d gccs/$$gcc || micromamba create -qy -p "$$PWD/gccs/$$gcc" -c conda-forge \
	      gcc=$$gcc libgomp=$$gcc gxx gfortran mpc eigen || exit; \
	    gcc=$$PWD/gccs/$$gcc/bin/gcc;; \
	  esac; \
	  echo "With $$gcc:"; \
	  $(MAKE) -s plugin GCC="$$gcc" || exit; \
	  (export HEDDLE_GCC=$$gcc PATH=$$(dirname "$$(command -v "$$gcc")"):$$PATH; \
	   $(srcdir)/testsuite/run $(TESTS_TO_RUN); own=$$?; \
	   $(srcdir)/testsuite/libgomp/run $(LIBGOMP_OPTIONS) && exit $$own) || status=1; \
	done; exit $$status

# Outside programs. The options are for the scripts.
CSMITH_OPTIONS = 1 200
check-csmith: all
	@python3 -B $(srcdir)/testsuite/outside/csmith.py --folder csmith \
	  $(CSMITH_OPTIONS)

check-torture: all
	@python3 -B $(srcdir)/testsuite/outside/torture.py $(TORTURE_OPTIONS)

clean-local:
	rm -rf csmith gccs sanitized testsuite/results testsuite/gcc-*

EXTRA_DIST += testsuite/run testsuite/check.h testsuite/check.inc \
  testsuite/nests.h testsuite/fuzz testsuite/outside \
  testsuite/harness testsuite/compile testsuite/execute testsuite/libgomp \
  testsuite/lint
