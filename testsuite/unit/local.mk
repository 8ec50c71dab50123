# testsuite/unit/NAME.c builds into testsuite/unit/NAME, which testsuite/run
# finds by that name.

check_PROGRAMS += testsuite/unit/driver
testsuite_unit_driver_SOURCES = testsuite/unit/driver.c
testsuite_unit_driver_LDADD = driver/libdriver.a $(CHECK_LIBS)
