AC_INIT([Heddle], [0.1.0])
AC_CONFIG_SRCDIR([include/markers.h])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX

AC_PATH_PROGS([LLVM_CONFIG], [llvm-config-22 llvm-config])
AC_SUBST([LLVM_BINDIR], [$("$LLVM_CONFIG" --bindir)])
AC_SUBST([LLVM_CPPFLAGS], ["-isystem $("$LLVM_CONFIG" --includedir)"])
AC_SUBST([LLVM_LIBS], ["$("$LLVM_CONFIG" --ldflags) $("$LLVM_CONFIG" --libs)"])
AC_SUBST([GCC_PLUGIN_DIR], [$($CC -print-file-name=plugin)])
PKG_CHECK_MODULES([CHECK], [check])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
