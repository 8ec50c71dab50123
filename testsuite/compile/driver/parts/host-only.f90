subroutine host_only(x)
  integer, intent(out) :: x
  x = 1
end subroutine
