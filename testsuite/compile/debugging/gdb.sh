# gdb stops in a region that was built with -g, and prints its variables.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"
# shellcheck source=testsuite/compile/debugging/parts/faults.sh
. "$TOP/testsuite/compile/debugging/parts/faults.sh"

# debug PROGRAM: runs the commands on standard input. A line "= TEXT" there is
# what the command before it must print.
debug() {
  local line
  cat >session
  grep -v '^= ' session >commands
  gdb -nx -batch -x commands "$1" >transcript 2>&1 || fail "$(cat transcript)"
  while IFS= read -r line; do
    grep -qF -e "${line#= }" transcript || fail "no '$line' in: $(cat transcript)"
  done < <(grep '^= ' session)
}

code_of() {
  grep -vE '^\s*(\.loc|\.file|\.section|//|[{}]?$|[$]L__(tmp|func))' "$1"
}

heddle-gcc -fopenmp -foffload=nvptx -save-temps "$parts/variables.c" -o plain
heddle-gcc -fopenmp -foffload=nvptx,emulator -save-temps -g \
  "$parts/variables.c" -o variables
diff <(code_of plain.ptx) <(code_of variables.ptx) || fail "-g changes the PTX"
"$(heddle which ptxas)" -arch=sm_75 variables.ptx -o /dev/null

debug variables <<END
break variables.c:$(line_of variables.c body) if i == 2
run
print own
= {position = {2, 1}, kind = HEAVY, is_alive = 1, age = 9, next = 0x0}
print table
= {{1, 2, 3}, {4, 5, 6}}
printf "%d %d %d %g %g\n", i, j, idle, scale, out[i]
= 2 5 14 0.5 9
tbreak variables.c:$(line_of variables.c callee)
continue
printf "%d %g %g %d\n", factor, one.position[0], weight, bias
= 5 2 5 100
continue
= exited normally
END

build heddle-gfortran fields.f90 -g
debug fields <<END
break fields.f90:$(line_of fields.f90 loop) if i == 2
run
print heat
= ((8, 8, 8, 8) (8, 9, 8, 8))
print heat(0, 2) * 100 + marks(1, 1)
= 903
print origin
= ( label = 3, corners = (1.5, 2.5) )
info locals
= phase = (2,4)
= is_hot = .TRUE.
continue
= exited normally
END
