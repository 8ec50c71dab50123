# Teams, parallel regions, loops and reductions: what the schemes are made of.
RUNTIME_TEAM = \
  runtime/team/arena.c \
  runtime/team/busy-wait.c \
  runtime/team/finish.c \
  runtime/team/group.c \
  runtime/team/parallel.c \
  runtime/team/reduce.c \
  runtime/team/schedule.c \
  runtime/team/spin.c \
  runtime/team/start.c \
  runtime/team/tiles.c \
  runtime/team/tree.c \
  runtime/team/walk.c
RUNTIME_FILES += $(RUNTIME_TEAM)

# Sizes and combiners become constants only once this code is inlined in a
# kernel, so its loops must stay as they are written until then.
$(RUNTIME_TEAM:.c=.bc): RUNTIME_EXTRA_FLAGS = -Xclang -disable-llvm-passes

EXTRA_DIST += runtime/team/group.h runtime/team/parallel.h \
  runtime/team/reduce.h runtime/team/self.h runtime/team/spin.h \
  runtime/team/walk.h
