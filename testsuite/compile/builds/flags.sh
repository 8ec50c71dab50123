# Flags that instrument or rearrange the host's code leave the device's alone.
# shellcheck shell=bash source=testsuite/compile/builds/parts/project.sh
. "$TOP/testsuite/compile/builds/parts/project.sh"

for flags in '-O2 -g -flto' \
  '-O0 -g3 -gsplit-dwarf -fstack-protector-all -ftrivial-auto-var-init=zero --coverage' \
  '-Og -fsanitize=address,undefined -pg -finstrument-functions'; do
  read -r -a words <<<"$flags"
  compile_project "${words[@]}"
  ASAN_OPTIONS=detect_leaks=0 link_project "${words[@]}"
done
