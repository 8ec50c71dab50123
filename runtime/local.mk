# The device runtime, as one bitcode library for each kind of device.
RUNTIME_LIBRARY = \
  runtime/stack.c \
  runtime/stop.c \
  runtime/c/assert.c \
  runtime/c/atomic.c \
  runtime/c/complex.c \
  runtime/c/ctype.c \
  runtime/c/decimal.c \
  runtime/c/fast-math.c \
  runtime/c/format.c \
  runtime/c/heap.c \
  runtime/c/libgcc.c \
  runtime/c/math.c \
  runtime/c/memory.c \
  runtime/c/random.c \
  runtime/c/stdio.c \
  runtime/c/stdlib.c \
  runtime/c/string.c \
  runtime/c/text.c \
  runtime/c/wide-reals.c \
  runtime/cxx/exceptions.c \
  runtime/cxx/hash.c \
  runtime/cxx/list.c \
  runtime/cxx/new.c \
  runtime/cxx/statics.c \
  runtime/cxx/streams.c \
  runtime/cxx/tree.c \
  runtime/cxx/type-info.c \
  runtime/fortran/array.c \
  runtime/fortran/edit.c \
  runtime/fortran/errors.c \
  runtime/fortran/format.c \
  runtime/fortran/ieee.c \
  runtime/fortran/locate.c \
  runtime/fortran/random.c \
  runtime/fortran/rearrange.c \
  runtime/fortran/reduce.c \
  runtime/fortran/scalar.c \
  runtime/fortran/special.c \
  runtime/fortran/strings.c \
  runtime/fortran/write.c
RUNTIME_NVPTX = runtime/port/nvptx.c runtime/port/nvptx-math.c \
  runtime/port/nvptx-stack.c
RUNTIME_EMULATOR = runtime/port/emulator.c runtime/port/emulator-math.c \
  runtime/port/emulator-stack.c
RUNTIME_FILES = $(RUNTIME_LIBRARY) runtime/arrays.c runtime/output.c
include runtime/team/local.mk
include runtime/openmp/local.mk

# Lanes that only receive pass unset values to a shuffle. Under noundef, LLVM
# would conclude that there are no such lanes.
RUNTIME_FLAGS = --target=nvptx64-nvidia-cuda -march=sm_75 -nogpulib \
  --cuda-feature=+ptx63 -std=c11 -O2 -ffreestanding -nostdlibinc \
  -fno-math-errno -fno-strict-aliasing -fomit-frame-pointer -fno-ident \
  -fno-vectorize -fno-slp-vectorize -Xclang -no-enable-noundef-analysis \
  -I$(srcdir)/include -I$(srcdir) $(WARNINGS)
RUNTIME_BITCODE = $(RUNTIME_FILES:.c=.bc) $(RUNTIME_NVPTX:.c=.bc) \
  $(RUNTIME_EMULATOR:.c=.bc)

# Library calls never synchronise, so the optimiser may move them freely.
# Unrolling them would cost registers in every kernel that makes one.
$(RUNTIME_LIBRARY:.c=.bc) runtime/port/nvptx-math.bc \
  runtime/port/emulator-math.bc: \
  RUNTIME_EXTRA_FLAGS = -fno-convergent-functions -fno-unroll-loops

runtime/%.bc: runtime/%.c $(srcdir)/runtime/local.mk
	@$(MKDIR_P) $(@D)
	$(AM_V_GEN)$(LLVM_BINDIR)/clang $(RUNTIME_FLAGS) $(RUNTIME_EXTRA_FLAGS) \
	  -MMD -MP -emit-llvm -c -o $@ $<

# Each of these attributes would stop a function from being inlined in users'
# code, and dso_local is wrong in the emulator's shared object. Clang has no
# option to leave them out.
RUNTIME_LINK = $(MKDIR_P) $(@D) && $(LLVM_BINDIR)/llvm-link -S -o $@.ll $^ && \
  sed -E -e 's/ dso_local / /' \
    -e '/^attributes /s/ "(no-builtins|target-cpu|target-features)"(="[^"]*")?//g' \
    $@.ll | $(LLVM_BINDIR)/llvm-as -o $@ && rm $@.ll

lib/heddle/runtime-nvptx.bc: $(RUNTIME_FILES:.c=.bc) $(RUNTIME_NVPTX:.c=.bc)
	$(AM_V_GEN)$(RUNTIME_LINK)
lib/heddle/runtime-emulator.bc: $(RUNTIME_FILES:.c=.bc) $(RUNTIME_EMULATOR:.c=.bc)
	$(AM_V_GEN)$(RUNTIME_LINK)

-include $(RUNTIME_BITCODE:.bc=.d)

tools_DATA += lib/heddle/runtime-nvptx.bc lib/heddle/runtime-emulator.bc
CLEANFILES += lib/heddle/runtime-nvptx.bc lib/heddle/runtime-emulator.bc \
  $(RUNTIME_BITCODE) $(RUNTIME_BITCODE:.bc=.d)
EXTRA_DIST += runtime
