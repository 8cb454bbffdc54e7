/* The types, statuses, queues and memory of the C interface. */
#ifndef GABBRO_C_QUEUE_H
#define GABBRO_C_QUEUE_H

/* NOLINTBEGIN(modernize-*, bugprone-macro-parentheses): this is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#include <complex>
typedef std::complex<float> gabbro_complex_float;
typedef std::complex<double> gabbro_complex_double;
#define GABBRO_BEGIN_C extern "C" {
#define GABBRO_END_C }
#else
typedef float _Complex gabbro_complex_float;
typedef double _Complex gabbro_complex_double;
#define GABBRO_BEGIN_C
#define GABBRO_END_C
#endif

/* The other headers declare their routines once, for a scalar T whose letter is x and whose real type is R.
 * `he` and `un` are the starts of the names that have sy and or if T is real. */
#define GABBRO_FOR_EACH_SCALAR(declare)                            \
  declare(s, gabbro_ssy, gabbro_sor, float, float);                \
  declare(d, gabbro_dsy, gabbro_dor, double, double);              \
  declare(c, gabbro_che, gabbro_cun, gabbro_complex_float, float); \
  declare(z, gabbro_zhe, gabbro_zun, gabbro_complex_double, double)

/* The same for routines that start with `name`, which is sy for every scalar and also he for a complex one.
 */
#define GABBRO_FOR_EACH_SYMMETRY(declare)     \
  declare(gabbro_ssy, float);                 \
  declare(gabbro_dsy, double);                \
  declare(gabbro_csy, gabbro_complex_float);  \
  declare(gabbro_zsy, gabbro_complex_double); \
  declare(gabbro_che, gabbro_complex_float);  \
  declare(gabbro_zhe, gabbro_complex_double)

GABBRO_BEGIN_C

/* Whether a call was accepted. A numerical failure is not among these: it is reported through info. */
typedef enum {
  GABBRO_SUCCESS = 0,
  GABBRO_WRONG_ARGUMENT = 1, /* Nothing has been written. */
  GABBRO_OUT_OF_MEMORY = 2,  /* No input has been changed. */
  GABBRO_NOT_RUNNING = 3,    /* Kokkos has not been started, or has been finalized. */
  GABBRO_FAILURE = 4         /* The device or its runtime failed. */
} gabbro_status;

/* A sentence on the calling thread's last status that was not GABBRO_SUCCESS. It lasts until the next one. */
const char* gabbro_last_error(void);

/* Starts Kokkos on the calling thread's current device, unless it runs already. It can be started only once.
 */
gabbro_status gabbro_initialize(void);

/* Finalizes Kokkos, if gabbro_initialize started it. All queues must have been destroyed. */
gabbro_status gabbro_finalize(void);

/* Where calls run, in order. Several threads may use one. */
typedef struct gabbro_queue_state* gabbro_queue;

/* On Kokkos' default instance: a stream of the GPU, or the host in a build without one. */
gabbro_status gabbro_queue_create(gabbro_queue* queue);
/* On the caller's CUDA or HIP stream, which must outlive the queue. A build without a GPU takes only NULL. */
gabbro_status gabbro_queue_create_on_stream(gabbro_queue* queue, void* stream);
/* On the host, with the host's memory. */
gabbro_status gabbro_queue_create_on_host(gabbro_queue* queue);
/* Waits for a queue, and frees it. One on the caller's stream frees that stream's workspace too. */
gabbro_status gabbro_queue_destroy(gabbro_queue queue);

gabbro_status gabbro_wait(gabbro_queue queue);
/* Waits, and frees the workspace of the queue's stream. */
gabbro_status gabbro_release_workspace(gabbro_queue queue);

/* The queue's memory, for a program that has none of its own there. All four wait for the queue. */
gabbro_status gabbro_allocate(gabbro_queue queue, size_t bytes, void** memory);
gabbro_status gabbro_free(gabbro_queue queue, void* memory);
gabbro_status gabbro_upload(gabbro_queue queue, size_t bytes, const void* host, void* memory);
gabbro_status gabbro_download(gabbro_queue queue, size_t bytes, const void* memory, void* host);

GABBRO_END_C
/* NOLINTEND(modernize-*, bugprone-macro-parentheses) */

#endif
