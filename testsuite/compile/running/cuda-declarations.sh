# Our declarations of the CUDA Driver API agree with a toolkit's cuda.h.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

include=${CUDA_HOME:-/usr/local/cuda}/include
if [[ ! -f $include/cuda.h ]]; then
  echo "there is no $include/cuda.h"
  exit 77
fi
ours=$TOP/libgomp-nvptx/devices/cuda-calls.h
{
  cat <<'END'
#include <cuda.h>
#include <string_view>
#include <type_traits>
template <class T, class U> constexpr bool alike() {
  if constexpr (std::is_pointer_v<T> && std::is_pointer_v<U>) {
    using A = std::remove_pointer_t<T>;
    using B = std::remove_pointer_t<U>;
    if constexpr (std::is_scalar_v<A> && std::is_scalar_v<B>)
      return sizeof(A) == sizeof(B);
  }
  return sizeof(T) == sizeof(U);
}
template <class... T, class... U>
constexpr bool agree(CUresult (*)(T...), int (*)(U...)) {
  return (alike<T, U>() && ...);
}
#define TEXT(name) #name
#define COMPARE(name, suffix, ...) \
  static_assert(std::string_view(TEXT(name)) == #name #suffix); \
  static_assert(agree(name, (int (*)(__VA_ARGS__))nullptr));
END
  # We call older versions of these, which every driver has. The header's last
  # declaration of each is that one.
  for older in cuDeviceGetUuid cuEventElapsedTime cuGraphAddKernelNode \
    cuGraphExecKernelNodeSetParams cuGraphInstantiate_v2; do
    echo "#undef ${older%_v2}"
    echo "#define ${older%_v2} $older"
    grep -F "CUDAAPI $older(" "$include/cuda.h" | tail -n 1 | sed 's/^/extern "C" /'
  done
  sed -n '/^struct cuda_kernel_node {/,/^};/p' "$ours"
  echo 'static_assert(sizeof(cuda_kernel_node) == sizeof(CUDA_KERNEL_NODE_PARAMS_v1));'
  sed -n '/^struct cuda_rows {/,/^};/p' "$ours"
  echo 'static_assert(sizeof(cuda_rows) == sizeof(CUDA_MEMCPY2D));'
  sed -n '/^#define CUDA_CALLS/,/^$/p' "$ours"
  echo 'CUDA_CALLS(COMPARE)'
  sed -nE 's/^ *(CU[A-Z_]+) = ([0-9]+),?$/static_assert(\1 == \2);/p' "$ours"
} >declarations.cc
prints 'CUDA_ERROR_ILLEGAL_ADDRESS == 700' cat declarations.cc
heddle-g++ -std=c++17 -fsyntax-only -I"$include" declarations.cc
