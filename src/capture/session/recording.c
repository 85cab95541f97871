#include "capture/session/recording.h"

#include <inttypes.h>

#include "capture/cupti/cupti_library.h"
#include "capture/cupti/driver.h"
#include "capture/fault.h"
#include "capture/session/injection.h"
#include "capture/session/queue.h"
#include "capture/session/subscription.h"

/* A kernel that never ends must not keep a profiled program from exiting. */
enum { EXIT_PATIENCE_MS = 10000 };
enum { FLUSH_PERIOD_MS = 500 };

/* Stops the last sources, and has all that is left written. Returns the result of CUPTI's flush. */
static rcp_cuda_result drain(rcp_recording *recording, rcp_queue_losses *losses) {
  rcp_sources_stop(&recording->sources, true);
  rcp_cuda_result flushed = rcp_cupti.cuptiActivityFlushAll(RCP_CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
  *losses = rcp_queue_close();
  rcp_writer_finish(&recording->writer);
  return flushed;
}

/* So that a killed process loses little. The writer cannot do it, since it has to keep making room
 * while CUPTI delivers. */
static void flush_finished_records(void *unused) {
  (void)unused;
  rcp_cupti.cuptiActivityFlushAll(0);
  rcp_queue_tick();
}

static bool start_threads(rcp_recording *recording, rcp_fault *error) {
  if (rcp_writer_start(&recording->writer) &&
      rcp_periodic_start(&recording->flusher, FLUSH_PERIOD_MS, flush_finished_records, NULL)) {
    return true;
  }
  return rcp_fault_add(error, "memory", "There is not enough memory to start capture's threads.");
}

bool rcp_recording_start(rcp_recording *recording, rcp_log *log, rcp_config config,
                         rcp_fault *error) {
  if (!rcp_subscribe(error)) return false;
  bool can_call_driver = !rcp_under_command(); /* or else this is inside cuInit() */
  /* Earlier work is not ours. A failure will show again at the stop. */
  if (can_call_driver) rcp_driver_synchronise();
  rcp_follow_cupti_clock();
  rcp_log_set_origin(log);

  *recording = (rcp_recording){
      .sources.context = {.config = config,
                          .host_thread = rcp_thread_both_ids(),
                          .post = rcp_queue_post,
                          .log = log,
                          .lift_queue_limit = rcp_queue_lift_limit},
      .writer = {.sources = &recording->sources, .began = rcp_clock_now()},
  };
  rcp_queue_open();
  if (rcp_sources_enable(&recording->sources, error) && start_threads(recording, error)) {
    if (can_call_driver) rcp_driver_probe();
    return true;
  }
  rcp_sources_stop(&recording->sources, false);
  drain(recording, &(rcp_queue_losses){0});
  rcp_unsubscribe();
  return false;
}

static uint64_t dropped_by_cupti(void) {
  size_t dropped = 0;
  if (rcp_cupti.cuptiActivityGetNumDroppedRecords) {
    rcp_cupti.cuptiActivityGetNumDroppedRecords(NULL, 0, &dropped);
  }
  return dropped;
}

/* Moves a fault, if there is one, into both the log and the warning. */
static void report(rcp_log *log, const char *key, const rcp_fault *fault, rcp_fault *warning) {
  if (!fault->kind) return;
  rcp_log_note(log, key, "%s", fault->message);
  rcp_fault_add(warning, fault->kind, "%s", fault->message);
}

static void add_loss(rcp_fault *loss, uint64_t count, const char *noun, const char *fate) {
  if (!count) return;
  rcp_fault_add(loss, "lost", "%" PRIu64 " %s%s %s.", count, noun, count == 1 ? "" : "s", fate);
}

static void describe_losses(rcp_fault *loss, const rcp_recording *recording,
                            const rcp_queue_losses *queue, uint64_t closing_probe) {
  const rcp_source_context *context = &recording->sources.context;
  add_loss(loss, dropped_by_cupti(), "record", "got dropped by CUPTI");
  add_loss(loss, queue->discarded, "record",
           "came faster than the log could be written; put it on a faster disk");
  add_loss(loss, context->untimed, "GPU record", "had no time, being unfinished or left untimed");
  add_loss(loss, recording->writer.cut_buffers, "buffer",
           "of records could not be read to the end");
  /* A profiler that does not subscribe can still replace our callbacks. Then no buffer brings the
   * closing probe, although an earlier one came or CUPTI was using buffers of ours. */
  if (queue->last_receipt < closing_probe && (context->saw_probe || queue->unreturned)) {
    rcp_fault_add(loss, "lost",
                  "Another profiler took over CUPTI during the capture, and later records went to "
                  "it. Run one profiler at a time.");
  }
}

uint64_t rcp_recording_stop(rcp_recording *recording, rcp_fault *warning) {
  rcp_periodic_stop(&recording->flusher);
  uint64_t closing_probe = rcp_clock_now();
  rcp_driver_probe();
  /* First, so that our own waiting leaves no records. */
  rcp_sources_stop(&recording->sources, false);
  bool is_exiting = rcp_under_command();
  /* A driver that has shut down, or never got going, records no probe. */
  if (is_exiting && rcp_driver_device_count() < 0) closing_probe = 0;
  rcp_cuda_result waited =
      is_exiting ? rcp_driver_synchronise_within(EXIT_PATIENCE_MS) : rcp_driver_synchronise();
  uint64_t finished = rcp_clock_now();
  rcp_queue_losses queue;
  rcp_cuda_result flushed = drain(recording, &queue);

  rcp_fault failure = {0}, loss = {0};
  if (waited != RCP_CUDA_SUCCESS) {
    rcp_fault_add(&failure, "gpu",
                  "Waiting for the GPU gave %s (%u), so some of the profiled work failed.",
                  rcp_driver_error_name(waited), waited);
  }
  if (flushed != RCP_CUPTI_SUCCESS) {
    rcp_fault_add(&loss, "lost", "CUPTI could not hand over its last records (error %u).", flushed);
  } else {
    describe_losses(&loss, recording, &queue, closing_probe);
  }
  report(recording->sources.context.log, "ERROR", &failure, warning);
  report(recording->sources.context.log, "LOST", &loss, warning);
  rcp_unsubscribe();
  return finished;
}
