total = total + dot_product(x, x)
r(1) = maxval(y)
r(2) = minval(y, mask=m)
r(3) = maxval(abs(y), mask=m) - minval(x)
r(4) = sqrt(sum(x * x, mask=m))
r(5) = count(m) + 1000 * maxval(k)
r(6) = product(x(:size(x) / 200) + 1)
r(7) = iany(k) + iparity(k)
r(8) = merge(1, 2, all(x < 4))
if (any(m)) total = -total
x = x - sum(x)
x = x + 2 * x + merge(1, 0, m)
r(9) = sum(x)
r(10) = total
