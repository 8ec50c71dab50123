# "heddle env" puts Heddle behind the plain names, wherever its tree is.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

tree="$PWD/it's a \$tree é"
mkdir "$tree"
cp -R "$BUILD"/{bin,lib} "$tree"
write_program main.c

eval "$("$tree/bin/heddle" env)"
once=$PATH
eval "$("$tree/bin/heddle" env)"
[[ $PATH == "$once" ]]
for name in gcc cc g++ c++ gfortran; do
  [[ $(command -v $name) == "$tree"/* ]]
  is_silent $name -fopenmp -foffload=nvptx,emulator main.c -o main
  offloads ./main
done

# Like ccache, this calls the next gcc on PATH that is not itself.
mkdir cache links
cat >cache/gcc <<'END'
#!/bin/bash
PATH=${PATH/"${0%/*}:"/} exec gcc "$@"
END
chmod +x cache/gcc
PATH=${PATH/:/:$PWD/cache:} timeout 60 gcc -fopenmp -foffload=nvptx main.c

ln -s "$tree/bin/heddle-gcc" links/gcc
PATH=$PWD/links:$PATH timeout 60 gcc -fopenmp -foffload=nvptx main.c
