// Teams race to claim a row, as searches of graphs do. Whoever wins, each team
// runs its parallel loop whole or not at all.
// UNCHECKED: its teams race on purpose
#include "check.h"

enum { CLAIMS = 96, ROWS = 8, LENGTH = 1500 };

int main(void) {
  static int claimed[ROWS], cells[CLAIMS][LENGTH];
#pragma omp target teams distribute
  for (int claim = 0; claim < CLAIMS; claim++)
    if (!claimed[claim % ROWS]) {
#pragma omp parallel for
      for (int i = 0; i < LENGTH; i++)
        cells[claim][i] = 1;
      claimed[claim % ROWS] = 1;
    }
  int winners = 0;
  for (int claim = 0; claim < CLAIMS; claim++) {
    winners += cells[claim][0];
    for (int i = 0; i < LENGTH; i++)
      CHECK_EQ(cells[claim][i], cells[claim][0]);
  }
  CHECK(winners >= ROWS);
}
