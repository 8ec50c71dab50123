project('parts', 'c', 'cpp', 'fortran')
needs = [dependency('openmp'), meson.get_compiler('c').find_library('m'),
         dependency('dl')]

parts = static_library('parts', 'sum.cc', 'total.f90', dependencies: needs)
library = shared_library('library', 'counter.c', c_args: '-DNAME=library_count',
                         dependencies: needs, install: true)
shared_module('module', 'counter.c', c_args: '-DNAME=module_count',
              dependencies: needs, install: true)
executable('program', 'main.c', link_with: [parts, library], dependencies: needs,
           install: true, install_rpath: '$ORIGIN/../lib')
