// FLAGS: -fopt-info-omp
// PTX: .entry
// PTX-DAG: st.shared
// PTX-DAG: barrier.sync
// PTX-DAG: {{(atom|red).*}}.shared.add.u32
// PTX-DAG: barrier.sync
// PTX-DAG: ld.shared
// PTX-DAG: {{(atom|red).*}}.global.add.u32
void histogram(int n, const int *key, unsigned *count) {
  // REMARK+1: atomic updates at line 1[34] accumulate in shared memory
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) {
#pragma omp atomic
    count[key[i]]++;
  }
}

int main(void) {}
