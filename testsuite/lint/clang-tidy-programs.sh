# shellcheck shell=bash source=testsuite/lint/parts/sources.sh
. "$TOP/testsuite/lint/parts/sources.sh"

# These are written for GCC, so they get its omp.h, less an attribute that
# clang lacks. Compile tests are left out, since they are wrong on purpose.
mkdir "$TMPDIR/include"
cp "$(heddle-gcc -print-file-name=include/omp.h)" "$TMPDIR/include"
flags=(-isystem "$TMPDIR/include" '-D__malloc__(release)=' -I"$TOP/testsuite" -w)

# Some tests use extensions that only GCC has.
readable_by_clang() {
  local file
  while IFS= read -r -d '' file; do
    if clang -fsyntax-only "${flags[@]}" "$file" 2>/dev/null; then
      printf '%s\0' "$file"
    fi
  done
}

sources \( -name '*.c' -o -name '*.cc' \) \
  \( -path 'testsuite/execute/*' -o -path 'examples/*' -o -path 'bench/*' \) |
  readable_by_clang | tidy "${flags[@]}"
