/* Times a block of an MPI program under Echogram's collector, and does nothing without it. There is
 * nothing to link. Blocks nest, within one another and within instrumented functions.
 *
 *   echogram_begin("solve");
 *   ...
 *   echogram_end();
 *
 * echogram_step(), called once in each turn of the main loop, says what a step is.
 */
#ifndef ECHOGRAM_H
#define ECHOGRAM_H

#ifdef __cplusplus
extern "C" {
#endif

void echogram_collector_begin(const char *name) __attribute__((weak));
void echogram_collector_end(void) __attribute__((weak));

static inline __attribute__((no_instrument_function)) void echogram_begin(const char *name) {
  if (echogram_collector_begin)
    echogram_collector_begin(name);
}

static inline __attribute__((no_instrument_function)) void echogram_end(void) {
  if (echogram_collector_end)
    echogram_collector_end();
}

static inline __attribute__((no_instrument_function)) void echogram_step(void) {
  echogram_begin("echogram_step");
  echogram_end();
}

#ifdef __cplusplus
}
#endif
#endif
