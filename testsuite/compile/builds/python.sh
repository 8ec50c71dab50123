# Python's extensions offload under "heddle env", built by setuptools and f2py.
# shellcheck shell=bash source=testsuite/harness/scenario.sh
. "$TOP/testsuite/harness/scenario.sh"

for python in python3 /usr/bin/python3 ''; do
  [[ $python ]] || { echo 'no Python has setuptools and NumPy' && exit 77; }
  ! "$python" -c 'import numpy, setuptools' 2>/dev/null || break
done
unset CC CXX FC
eval "$(heddle env)"

cat >where.c <<'END'
#include <Python.h>
#include <omp.h>
static PyObject *on_host(PyObject *self, PyObject *arguments) {
  int answer = 1;
#pragma omp target map(from : answer)
  answer = omp_is_initial_device();
  return PyBool_FromLong(answer);
}
static PyMethodDef methods[] = {{"on_host", on_host, METH_NOARGS}, {0}};
static PyModuleDef module = {PyModuleDef_HEAD_INIT, "where", .m_methods = methods};
PyMODINIT_FUNC PyInit_where(void) { return PyModule_Create(&module); }
END
cat >setup.py <<'END'
import os, setuptools
flags = os.environ["FLAGS"].split()
setuptools.setup(name="where", ext_modules=[setuptools.Extension("where", ["where.c"], extra_compile_args=flags)])
END
FLAGS='' prints 'will run on the host, because -fopenmp' "$python" setup.py build_ext -f
FLAGS='-fopenmp -foffload=emulator' "$python" setup.py build_ext -fi
offloads "$python" -c 'import where; assert not where.on_host()'

cat >scale.f90 <<'END'
subroutine twice(x, n)
  integer :: n, i
  real(8), intent(inout) :: x(n)
  !$omp target teams distribute parallel do
  do i = 1, n
    x(i) = 2 * x(i)
  end do
end subroutine
END
"$python" -m numpy.f2py -c -m scale scale.f90 --f90flags='-fopenmp -foffload=emulator'
offloads "$python" -c 'import numpy, scale; x = numpy.ones(9); scale.twice(x); assert sum(x) == 18'
