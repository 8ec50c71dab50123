program fields
  implicit none
  type :: cell
    integer :: label
    real :: corners(2)
  end type
  type(cell) :: origin
  real, allocatable :: heat(:, :)
  integer :: marks(2, 0:1), i
  complex :: phase
  logical :: is_hot

  origin = cell(3, [1.5, 2.5])
  marks = reshape([1, 2, 3, 4], [2, 2])
  allocate(heat(-1:2, 2), source=8.0)
  heat(0, 2) = 9
  !$omp target teams distribute parallel do map(heat, marks, origin) private(phase, is_hot)
  do i = 1, 2
    phase = cmplx(i, marks(i, 1))
    is_hot = heat(0, i) > 8
    if (is_hot) heat(i, 1) = real(phase) + origin%label ! at loop
  end do
  if (heat(2, 1) /= 5) error stop
end program
