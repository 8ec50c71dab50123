integer(c_int) function prime(number) bind(c)
  use table
  integer(c_int), value :: number
  !$omp declare target
  prime = primes(number)
end function
