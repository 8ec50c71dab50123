! axpy.c, in Fortran.
!   make axpy-fortran && ./axpy-fortran
! MAKE: axpy-fortran
program axpy
  use iso_c_binding
  use omp_lib
  implicit none
  interface
    integer(c_int) function create(blas) bind(c, name='cublasCreate_v2')
      import
      type(c_ptr), intent(out) :: blas
    end function
    integer(c_int) function set_stream(blas, stream) bind(c, name='cublasSetStream_v2')
      import
      type(c_ptr), value :: blas, stream
    end function
    integer(c_int) function daxpy(blas, n, alpha, x, incx, y, incy) bind(c, name='cublasDaxpy_v2')
      import
      type(c_ptr), value :: blas
      integer(c_int), value :: n, incx, incy
      real(c_double) :: alpha, x(*), y(*)
    end function
    integer(c_int) function destroy(blas) bind(c, name='cublasDestroy_v2')
      import
      type(c_ptr), value :: blas
    end function
  end interface
  integer, parameter :: n = 2**20
  real(c_double), allocatable :: x(:), y(:)
  integer(omp_interop_kind) :: object
  type(c_ptr) :: blas
  integer :: i, wrong

  allocate (x(n), y(n))
  !$omp target enter data map(alloc: x, y)
  !$omp target teams distribute parallel do nowait depend(out: y)
  do i = 1, n
    x(i) = i
    y(i) = i
  end do

  !$omp interop init(targetsync: object) depend(inout: y)
  if (create(blas) /= 0) error stop 'cublasCreate failed'
  if (set_stream(blas, omp_get_interop_ptr(object, omp_ipr_targetsync)) /= 0) &
    error stop 'cublasSetStream failed'
  !$omp target data use_device_addr(x, y)
  if (daxpy(blas, n, 2d0, x, 1, y, 1) /= 0) error stop 'cublasDaxpy failed'
  !$omp end target data
  !$omp interop use(object) nowait depend(inout: y)

  wrong = 0
  !$omp target teams distribute parallel do reduction(+: wrong) depend(in: y)
  do i = 1, n
    if (y(i) /= 3d0 * i) wrong = wrong + 1
  end do

  if (destroy(blas) /= 0) error stop 'cublasDestroy failed'
  !$omp interop destroy(object)
  if (wrong /= 0) error stop 'cuBLAS in OpenMP''s stream: WRONG'
  print '(a)', 'cuBLAS in OpenMP''s stream: ok'
end program
