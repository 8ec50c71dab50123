noinst_LIBRARIES += support/libsupport.a
support_libsupport_a_SOURCES = support/support.c support/support.h
