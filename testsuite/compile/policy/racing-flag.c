// One thread reads a flag that teams race on, and tells the others.
// FLAGS: -fheddle-scheme=if-master -fheddle-width=256
// PTX: ld.global
// PTX: st.shared
// PTX: barrier.sync
// PTX: ld.shared

int main(void) {
  static int claimed[8], cells[96][1500];
#pragma omp target teams distribute
  for (int claim = 0; claim < 96; claim++)
    if (!claimed[claim % 8]) {
#pragma omp parallel for
      for (int i = 0; i < 1500; i++)
        cells[claim][i] = 1;
      claimed[claim % 8] = 1;
    }
}
