program arrays
  implicit none
  real, allocatable :: field(:), next(:)
  character(16) :: mistake
  integer :: i

  call get_command_argument(1, mistake)
  allocate(field(10), next(10), source=1.0)
  select case (mistake)
  case ('past')
    !$omp target teams distribute parallel do map(to: field) map(from: next)
    do i = 1, 10
      next(i) = field(i + 1) ! at past
    end do
  case ('unwritten')
    !$omp target teams distribute parallel do map(from: next)
    do i = 1, 10
      next(i) = next(i) + 1 ! at unwritten
    end do
  case ('race')
    !$omp target teams distribute parallel do map(field)
    do i = 2, 10
      field(i) = field(i - 1) ! at race race-too
    end do
  end select
end program
