a = 2 * a + b
b(2:m, :) = b(1:m - 1, :) + 1
b(1:m - 1, 1) = b(2:m, 1)
b(:, 2) = b(m, 2) * b(:, 2)
c = a(:, 3)
s(1) = sum(a * b)
s(2) = maxval(b) + 1000 * minval(abs(c))
if (any(b > 12) .and. .not. all(a > 3)) s(2) = -s(2)
where (a > 50) a = 50
total = 0
do j = 1, m
  do i = 1, m
    t = a(i, j) - 1
    total = total + t
    fixed(i, j) = t
  end do
end do
do j = 2, m
  do i = 1, m
    a(i, j) = a(i, j - 1) + total
  end do
end do
do j = 1, m
  do i = 2, m
    fixed(i, j) = fixed(i - 1, j) + 1
  end do
end do
do i = m, 1, -3
  p(i) = fixed(m, i)
end do
do k = 1, 3
  do i = 1, m
    c(i) = c(i) + k
  end do
  do i = 1, m
    b(i, 3) = b(i, 3) + c(m + 1 - i)
  end do
end do
do i = 1, m
  if (p(i) > 70) last = i
end do
do i = 1, m
  if (c(i) > 30) exit
end do
s(3) = i
do i = 1, m
  t = c(i)
  c(i) = -t
end do
s(4) = t + i
