AC_INIT([parts], [1])
AM_INIT_AUTOMAKE([foreign no-dependencies])
AC_PROG_CC
AC_OPENMP
AC_PROG_CXX
AC_PROG_FC
LT_INIT([disable-static])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
