/* From C: the steady heat in a rod, by conjugate gradients with multigrid, on CSR arrays. */
#include <gabbro.h>
#include <stdio.h>
#include <stdlib.h>

enum { n = 999, entries = 3 * n - 2 };
static int offsets[n + 1], columns[entries];
static double values[entries], source[n], heat[n];

static void check(gabbro_status status) {
  if (status == GABBRO_SUCCESS) return;
  fprintf(stderr, "%s\n", gabbro_last_error());
  exit(EXIT_FAILURE);
}

static void* uploaded(gabbro_queue queue, size_t bytes, const void* host) {
  void* memory = NULL;
  check(gabbro_allocate(queue, bytes, &memory));
  check(gabbro_upload(queue, bytes, host, memory));
  return memory;
}

int main(void) {
  for (int i = 0, k = 0; i < n; ++i) {
    for (int j = i > 0 ? i - 1 : 0; j <= i + 1 && j < n; ++j, ++k)
      columns[k] = j, values[k] = i == j ? 2 : -1;
    offsets[i + 1] = k;
    source[i] = 8.0 / ((n + 1) * (n + 1));
  }

  gabbro_queue queue = NULL;
  check(gabbro_initialize());
  check(gabbro_queue_create(&queue));
  void* arrays[] = {uploaded(queue, sizeof(offsets), offsets), uploaded(queue, sizeof(columns), columns),
                    uploaded(queue, sizeof(values), values), uploaded(queue, sizeof(source), source),
                    uploaded(queue, sizeof(heat), heat)};

  gabbro_csr a = NULL;
  gabbro_preconditioner multigrid = NULL;
  int64_t failed_row = 0;
  gabbro_options options;
  gabbro_report report;
  check(gabbro_default_options(&options));
  options.rtol = 1e-8;
  check(gabbro_dcsr_create(queue, n, n, entries, arrays[0], arrays[1], arrays[2], 0, &a));
  check(gabbro_damg(queue, a, NULL, 0, NULL, 0, &multigrid, &failed_row));
  check(gabbro_dcg(queue, a, multigrid, 1, arrays[3], n, arrays[4], n, &options, &report));
  check(gabbro_download(queue, sizeof(heat), arrays[4], heat));

  check(gabbro_preconditioner_destroy(multigrid));
  check(gabbro_csr_destroy(a));
  for (int k = 0; k < 5; ++k) check(gabbro_free(queue, arrays[k]));
  check(gabbro_queue_destroy(queue));
  check(gabbro_finalize());

  if (report.status != GABBRO_CONVERGED) return EXIT_FAILURE;
  printf("converged in %d steps; the heat is %.6f in the middle\n", report.iterations, heat[n / 2]);
  return heat[n / 2] > 1 - 1e-6 && heat[n / 2] < 1 + 1e-6 ? EXIT_SUCCESS : EXIT_FAILURE; /* of 4 x (1 - x) */
}
