// A team's sequential code takes effect once.
// SCHEMES: serial if-master busy-wait split
// OUTPUT: ^row 2 of 3 sums to 6$
// OUTPUT-NOT: ^printed twice
#include "nests.h"

static __attribute__((noinline)) long bump(long *counter, long by) {
  return *counter += by;
}

NEST(once) {
  long tickets = 0, ticket_sum = 0;
#pragma omp target teams distribute map(tickets, ticket_sum)
  for (int i = 0; i < rows; i++) {
    long ticket, local = i, old = ROW(i); /* all read it before it changes */
    ROW(i) += 2;
    long before = bump(&ROW(i), in[i]) + bump(&local, 3);
#pragma omp atomic capture
    ticket = ++tickets;
#pragma omp parallel for
    for (int j = 0; j < length; j++) {
      out[i * length + j] += ROW(i) + before + local + old;
      if (j == length - 1)
#pragma omp atomic
        ticket_sum += ticket;
    }
    ROW(i) *= 3;
  }
  return tickets * 100000000 + ticket_sum;
}

static void print_once(int rows) {
  int printed = 0;
#pragma omp target teams distribute map(printed)
  for (int i = 0; i < rows; i++) {
    int sum = 0;
#pragma omp parallel for reduction(+ : sum)
    for (int j = 0; j < rows; j++)
      sum += i;
    if (i == 2)
      printf(printed++ ? "printed twice %d %d %d\n"
                       : "row %d of %d sums to %d\n",
             i, rows, sum);
  }
  CHECK_EQ(printed, 1);
}

int main(int count, char **arguments) {
  COMPARE(once);
  print_once(count + 2);
}
