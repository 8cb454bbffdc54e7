/* From C: fits a smooth curve to noisy samples, by one Cholesky solve of (I + weight D^T D) x = y. */
#include <gabbro.h>
#include <stdio.h>
#include <stdlib.h>

enum { n = 300 };
static double matrix[n * n], curve[n];

static void check(gabbro_status status) {
  if (status == GABBRO_SUCCESS) return;
  fprintf(stderr, "%s\n", gabbro_last_error());
  exit(EXIT_FAILURE);
}

int main(void) {
  const double weight = 50;
  for (int i = 0; i < n; ++i) {
    matrix[i + i * n] = 1 + weight * ((i > 0) + (i < n - 1));
    if (i < n - 1) matrix[i + 1 + i * n] = -weight; /* The lower triangle is enough. */
    curve[i] = i % 2 == 0 ? 3.5 : 2.5;
  }

  gabbro_queue queue = NULL;
  check(gabbro_initialize());
  check(gabbro_queue_create(&queue)); /* or gabbro_queue_create_on_stream, with a stream of yours */

  void *a = NULL, *b = NULL, *info = NULL; /* or pointers from cudaMalloc or hipMalloc */
  check(gabbro_allocate(queue, sizeof(matrix), &a));
  check(gabbro_allocate(queue, sizeof(curve), &b));
  check(gabbro_allocate(queue, sizeof(int), &info));
  check(gabbro_upload(queue, sizeof(matrix), matrix, a));
  check(gabbro_upload(queue, sizeof(curve), curve, b));

  check(gabbro_dposv(queue, 'L', n, 1, a, n, b, n, info));

  int failed = -1;
  check(gabbro_download(queue, sizeof(int), info, &failed));
  check(gabbro_download(queue, sizeof(curve), b, curve));
  check(gabbro_free(queue, a));
  check(gabbro_free(queue, b));
  check(gabbro_free(queue, info));
  check(gabbro_queue_destroy(queue));
  check(gabbro_finalize());

  /* Far from the ends, the noise of 0.5 shrinks by 1 + 4 weight. */
  const double error = curve[n / 2] - (3 + 0.5 / (1 + 4 * weight));
  printf("info = %d; the curve is %.6f in the middle\n", failed, curve[n / 2]);
  return failed == 0 && error < 1e-9 && error > -1e-9 ? EXIT_SUCCESS : EXIT_FAILURE;
}
