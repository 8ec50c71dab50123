# What is done for the loops that a program leaves sequential.
lib_heddle_heddle_lower_SOURCES += \
  policy/sequential/apart.c \
  policy/sequential/arrays.h \
  policy/sequential/choose.h \
  policy/sequential/cycles.cc \
  policy/sequential/cycles.h \
  policy/sequential/dependences.c \
  policy/sequential/fold.c \
  policy/sequential/indices.c \
  policy/sequential/lockstep.c \
  policy/sequential/lockstep.h \
  policy/sequential/newton.c \
  policy/sequential/newton.h \
  policy/sequential/partials.c \
  policy/sequential/pick.c \
  policy/sequential/plain.c \
  policy/sequential/plain.h \
  policy/sequential/roots.c \
  policy/sequential/sequential.h \
  policy/sequential/spread.c \
  policy/sequential/spread.h \
  policy/sequential/stage.c \
  policy/sequential/study.c \
  policy/sequential/tile.c \
  policy/sequential/tile.h
