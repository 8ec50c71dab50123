lib_heddle_heddle_lower_SOURCES += \
  policy/divergence/accumulate.c \
  policy/divergence/atomics.c \
  policy/divergence/branches.h \
  policy/divergence/choose.c \
  policy/divergence/divergence.h \
  policy/divergence/flatten.c \
  policy/divergence/frames.c \
  policy/divergence/graph.c \
  policy/divergence/graph.h \
  policy/divergence/jumps.c \
  policy/divergence/live.c \
  policy/divergence/machine.h \
  policy/divergence/merge.c \
  policy/divergence/overflow.c \
  policy/divergence/overflow.h \
  policy/divergence/rooms.c \
  policy/divergence/selects.c \
  policy/divergence/tables.c \
  policy/divergence/weave.c
