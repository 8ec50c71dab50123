// std::cout and std::cerr print what they do on the host.
// OUTPUT: ^text c 42 -7 18446744073709551615 2\.5 0\.333333 1 short$
// OUTPUT: ^\[   12\|12\*\*\*\|-0042\] 0xff ffffffff 17 true 3\.142 1\.5E\+03$
// OUTPUT: ^to cerr, 0$
#include "check.h"

#include <iomanip>
#include <iostream>
#include <string>

int main() {
#pragma omp target
  {
    std::cout << "text" << ' ' << 'c' << ' ' << 42 << ' ' << short{-7} << ' '
              << ~0UL << ' ' << 2.5F << ' ' << 1.0 / 3 << ' ' << true << ' '
              << std::string_view("short") << std::endl;
    std::cout << '[' << std::setw(5) << 12 << '|' << std::left
              << std::setfill('*') << std::setw(5) << 12 << '|' << std::internal
              << std::setfill('0') << std::setw(5) << -42 << "] " << std::hex
              << std::showbase << 255 << std::noshowbase << ' ' << -1 << ' '
              << std::oct << 15 << std::dec << ' ' << std::boolalpha << true
              << ' ' << std::fixed << std::setprecision(3) << 3.14159 << ' ';
    std::cout.precision(1);
    std::cout << std::scientific << std::uppercase << 1500.0 << "\n"
              << std::flush;
    const char *words = "to cerr, ";
    std::cerr << words << omp_is_initial_device() << std::endl;
  }
}
