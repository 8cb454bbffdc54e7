/* The C interface before Kokkos starts, while it runs, and after it has gone. It needs a process of its own.
 */
#include <gabbro.h>
#include <stdio.h>
#include <string.h>

static int failures = 0;

static void expect(gabbro_status actual, gabbro_status expected, const char* message) {
  if (actual == expected && (expected == GABBRO_SUCCESS || strcmp(gabbro_last_error(), message) == 0)) return;
  printf("status %d, \"%s\" should be status %d, \"%s\"\n", actual, gabbro_last_error(), expected, message);
  ++failures;
}

int main(void) {
  gabbro_queue queue = NULL;
  expect(gabbro_queue_create(&queue), GABBRO_NOT_RUNNING,
         "gabbro_queue_create: Kokkos is not running; see gabbro_initialize");
  expect(gabbro_finalize(), GABBRO_SUCCESS, "");
  expect(gabbro_initialize(), GABBRO_SUCCESS, "");
  expect(gabbro_initialize(), GABBRO_SUCCESS, "");
  expect(gabbro_queue_create(&queue), GABBRO_SUCCESS, "");
  expect(gabbro_finalize(), GABBRO_WRONG_ARGUMENT,
         "gabbro_finalize: the queues must be destroyed first, and there are still 1");
  expect(gabbro_wait(queue), GABBRO_SUCCESS, "");
  expect(gabbro_queue_destroy(queue), GABBRO_SUCCESS, "");
  expect(gabbro_queue_destroy(queue), GABBRO_WRONG_ARGUMENT,
         "gabbro_queue_destroy: queue has been destroyed already, or is none");
  expect(gabbro_queue_destroy(NULL), GABBRO_SUCCESS, "");
  expect(gabbro_finalize(), GABBRO_SUCCESS, "");
  expect(gabbro_wait(queue), GABBRO_NOT_RUNNING, "gabbro_wait: Kokkos is not running; see gabbro_initialize");
  expect(gabbro_initialize(), GABBRO_NOT_RUNNING,
         "gabbro_initialize: Kokkos has been finalized, and cannot start again");
  printf("%d failures\n", failures);
  return failures;
}
