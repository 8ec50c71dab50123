# The translation of GIMPLE to LLVM IR.
lib_heddle_heddle_passes_so_SOURCES += \
  plugin/emit/addresses.cc \
  plugin/emit/aliasing.cc \
  plugin/emit/atomics.cc \
  plugin/emit/builtins.cc \
  plugin/emit/calls.cc \
  plugin/emit/complex.cc \
  plugin/emit/constants.cc \
  plugin/emit/control.cc \
  plugin/emit/conversions.cc \
  plugin/emit/debug-types.cc \
  plugin/emit/debug-variables.cc \
  plugin/emit/debug.h \
  plugin/emit/emit.h \
  plugin/emit/function.cc \
  plugin/emit/host-addresses.cc \
  plugin/emit/initializers.cc \
  plugin/emit/internal.h \
  plugin/emit/lines.cc \
  plugin/emit/maths.cc \
  plugin/emit/memory.cc \
  plugin/emit/operators.cc \
  plugin/emit/pointer-names.cc \
  plugin/emit/signatures.cc \
  plugin/emit/statements.cc \
  plugin/emit/symbols.cc \
  plugin/emit/text.cc \
  plugin/emit/types.cc \
  plugin/emit/unit.cc \
  plugin/emit/varargs.cc \
  plugin/emit/wide-reals.cc \
  plugin/emit/x86.cc \
  plugin/emit/variables.cc \
  plugin/emit/vectors.cc
