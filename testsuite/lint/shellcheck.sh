# shellcheck shell=bash source=testsuite/lint/parts/sources.sh
. "$TOP/testsuite/lint/parts/sources.sh"

{
  sources -name '*.sh'
  sources -executable | xargs -0 grep -lZIE '^#!.*(/| )(ba)?sh$'
} | xargs -0 shellcheck
