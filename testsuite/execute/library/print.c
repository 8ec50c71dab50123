// FLAGS[-O2]: -D_FORTIFY_SOURCE=2
// OUTPUT: ^-56 +18446744073709551615 +3\.14 end$
// OUTPUT: ^(0123456789){4}$
// OUTPUT: ^ {999}7$
// OUTPUT: ^puts 100%$
// OUTPUT: ^abc fputs fwrite$
// OUTPUT: ^to stderr 5$
// OUTPUT: ^thread [0-9]+ says one whole line$
// OUTPUT-NOT: thread.*thread
#include "check.h"

#define DIGITS 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
#define TEN "%d%d%d%d%d%d%d%d%d%d"

int main(void) {
#pragma omp target
  {
    CHECK_ON_DEVICE();
    CHECK_EQ(
        printf("%hhd %zu %*.*f %s\n", 200, (size_t)-1, 6, 2, 3.14159, "end"),
        36);
    CHECK_EQ(printf(TEN TEN TEN TEN "\n", DIGITS, DIGITS, DIGITS, DIGITS), 41);
    CHECK_EQ(printf("%1000d\n", 7), 1001);
    CHECK(puts("puts 100%") >= 0);
    CHECK_EQ(putchar('a'), 'a');
    CHECK_EQ(fputc('b', stdout), 'b');
    CHECK(fputs("c fputs", stdout) >= 0);
    CHECK_EQ(fwrite(" fwrite\n", 2, 4, stdout), 4);
    CHECK_EQ(fprintf(stderr, "to stderr %d\n", 5), 12);
    CHECK_EQ(fflush(stdout), 0);
  }
#pragma omp target teams distribute parallel for
  for (int i = 0; i < 200; i++)
    printf("thread %d says %s %s line\n", i, "one", "whole");
}
