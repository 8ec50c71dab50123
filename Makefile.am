# The build tree has the layout of an installation (bin/ and lib/heddle/), so
# the parts find each other by relative paths in both.
toolsdir = $(exec_prefix)/lib/heddle

ARFLAGS = cr
WARNINGS = -Wall -Wextra -Werror
AM_CPPFLAGS = -I$(srcdir)/include -I$(srcdir) -D_GNU_SOURCE
AM_CFLAGS = -std=c11 $(WARNINGS)
AM_CXXFLAGS = -std=c++17 -fno-rtti -fno-exceptions $(WARNINGS)

bin_PROGRAMS =
noinst_LIBRARIES =
tools_PROGRAMS =
tools_DATA =
check_PROGRAMS =
CLEANFILES =
EXTRA_DIST = include

include support/local.mk
include driver/local.mk
include plugin/local.mk
include plugin/emit/local.mk
include policy/local.mk
include runtime/local.mk
include libgomp-nvptx/local.mk
include testsuite/local.mk
include man/local.mk
include debian/local.mk

EXTRA_DIST += .ci .clang-format .clang-tidy .shellcheckrc LICENSE README.md \
  bench docs examples quickstart

# Whole folders are distributed, and the build leaves files in some.
dist-hook:
	find $(distdir) \( -name '*.bc' -o -name '*.d' -o -name __pycache__ \) \
	  -prune -exec rm -r {} +

# The manual and the examples keep their places, so that their links hold.
install-data-local:
	for file in ChangeLog README.md $$(cd $(srcdir) && find docs examples -type f ! -name DIRECTIVES); do \
	  $(MKDIR_P) "$(DESTDIR)$(docdir)/$$(dirname $$file)" && \
	  $(INSTALL_DATA) $(srcdir)/$$file "$(DESTDIR)$(docdir)/$$file" || exit; \
	done
uninstall-hook:
	cd "$(DESTDIR)$(docdir)" 2>/dev/null || exit 0; rm -rf ChangeLog README.md docs examples

installcheck-local:
	"$(DESTDIR)$(bindir)/heddle" doctor
