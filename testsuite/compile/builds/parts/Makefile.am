AM_CFLAGS = $(OPENMP_CFLAGS)
AM_CXXFLAGS = $(OPENMP_CFLAGS)
AM_FCFLAGS = $(OPENMP_CFLAGS)

# libtool links C++ libraries with -nostdlib, and drops flags that it does not know.
lib_LTLIBRARIES = liblibrary.la libmodule.la
liblibrary_la_SOURCES = counter.c
nodist_EXTRA_liblibrary_la_SOURCES = linked-as.cc
liblibrary_la_CPPFLAGS = -DNAME=library_count
libmodule_la_SOURCES = counter.c
libmodule_la_CPPFLAGS = -DNAME=module_count
libmodule_la_LDFLAGS = -module

bin_PROGRAMS = program
program_SOURCES = main.c sum.cc total.f90
program_LDADD = liblibrary.la -lm -ldl
