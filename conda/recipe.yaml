# For rattler-build; "make conda" runs it on the tarball.
context:
  # A plugin fits one version of GCC, so the package pins the one that built it.
  gcc: ${{ env.get("GCC_VERSION", default="15") }}

package:
  name: heddle
  version: 0.4.0

source:
  path: ..

build:
  skip: not (linux and x86_64)
  script: |
    [ -x configure ] || autoreconf -i
    # The compiler that builds Heddle is the one that it wraps.
    ./configure -q --prefix="$PREFIX" --with-cuda="$PREFIX" \
      CC="$PREFIX/bin/gcc" CXX="$PREFIX/bin/g++" FC="$PREFIX/bin/gfortran" \
      LLVM_CONFIG="$PREFIX/bin/llvm-config" CFLAGS=-O2 CXXFLAGS=-O2
    make -s -j "$CPU_COUNT"
    make -s install

requirements:
  build: [autoconf, automake, make]
  host:
    - gcc ${{ gcc }}.*
    - gxx
    - gfortran
    - binutils
    - sysroot_linux-64 2.28.*
    - mpc
    - llvmdev 22.*
    - clang 22.*
    - cuda-nvvm-tools
  run:
    - __glibc >=2.28
    - ${{ pin_compatible("gcc", lower_bound="x.x.x", upper_bound="x.x.x") }}
    - gxx
    - gfortran
    - llvm-tools 22.*
    - libllvm22
    - cuda-nvcc-tools # ptxas
    - cuda-nvvm-tools # libdevice
    - cuda-cudart-static_linux-64 # libcudadevrt.a

tests:
  - script: |
      heddle doctor
      examples=$PREFIX/share/doc/heddle/examples
      heddle-gcc -O2 -fopenmp -foffload=nvptx,emulator "$examples/nbody.c" -o c -lm
      heddle-g++ -O2 -fopenmp -foffload=nvptx,emulator -x c++ "$examples/quadrature.c" -o c++
      heddle-gfortran -O2 -fopenmp -foffload=nvptx,emulator "$examples/integral.f90" -o fortran
      export OMP_TARGET_OFFLOAD=MANDATORY
      ./c 256 && ./c++ && ./fortran

about:
  summary: OpenMP offloading to NVIDIA GPUs for stock GCC
  license: MIT
  license_file: LICENSE
