# shellcheck shell=bash
# For the scenarios that link a program in parts.

# write_regions COUNT: a program, on stdout, that checks what each region gives.
# The second recurses, which keeps it in the first part.
write_regions() {
  local i
  echo 'static int depth(int n) { return n < 2 ? n : depth(n - 1) + depth(n - 2); }'
  echo 'int main(void) { int a[8] = {0}, wrong = 0;'
  for ((i = 0; i < $1; i++)); do
    echo '#pragma omp target teams distribute parallel for'
    echo "for (int i = 0; i < 8; i++) a[i] = $( ((i == 1)) && echo 'depth(i) + 14' || echo 'i + 20') + $i;"
    echo "wrong |= a[7] != 27 + $i;"
  done
  echo 'return wrong; }'
}

# wrap_llc COMMANDS: they run before each llc.
wrap_llc() {
  printf '#!/bin/bash\n%s\nexec %q "$@"\n' "$1" \
    "$(HEDDLE_LLC='' heddle which llc)" >llc
  chmod +x llc
  export HEDDLE_LLC=$PWD/llc
}
