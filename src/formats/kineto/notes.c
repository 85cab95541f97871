/* What a PyTorch trace says about its run. It may also name the user and the job, so only chosen
   values are taken. */
#include <stdio.h>

#include "base/number.h"
#include "formats/kineto/kineto.h"

typedef struct {
  rcp_events *events;
  rcp_device device; /* whose properties are being listed */
  rcp_device first;
  size_t n_devices;
  bool has_several_models;
  int64_t base;
} note_taker;

static rcp_span span_of(const note_taker *self, rcp_text text) {
  return text ? rcp_text_span(self->events->file->worker->pool, text) : rcp_span_of("");
}

/* Exact where a double would not be. Gives 0 for anything but a whole number. */
static int64_t to_integer(rcp_span text) {
  rcp_decimal number;
  if (!rcp_take_decimal(&text, '.', &number) || number.negative) return 0;
  uint64_t value = number.digits;
  for (; number.exponent > 0 && value <= INT64_MAX / 10; number.exponent--) value *= 10;
  return number.exponent == 0 && value <= INT64_MAX ? (int64_t)value : 0;
}

static void end_device(note_taker *self) {
  enum { MAX_GPUS = 1024 }; /* each costs a pass over the ranks */
  rcp_file *file = self->events->file;
  if (self->device.name && self->n_devices++ < MAX_GPUS) {
    if (self->n_devices == 1) self->first = self->device;
    self->has_several_models |=
        !rcp_is_same(span_of(self, self->device.name), span_of(self, self->first.name)) ||
        self->device.multiprocessors != self->first.multiprocessors;
    for (int run = 0; run < file->n_runs; run++) {
      file->run = run;
      rcp_describe_device(self->events, &self->device);
    }
  }
  self->device = (rcp_device){0};
}

/* ROCm lists GPUs from 0, but counts the host's processors too where it says which did the work. */
static void describe_unlisted_devices(const note_taker *self) {
  rcp_file *file = self->events->file;
  for (int run = 0; self->n_devices && !self->has_several_models && run < file->n_runs; run++) {
    file->run = run;
    rcp_describe_other_devices(self->events, self->first);
  }
}

static void take_device_property(note_taker *self, const rcp_kineto_note *note) {
  if (note->starts_object) end_device(self);
  rcp_device *device = &self->device;
  rcp_span key = span_of(self, note->key);
  int64_t number = to_integer(span_of(self, note->value));
  rcp_skip(&key, "compute");
  if (rcp_equals(key, "name")) device->name = note->value;
  if (rcp_equals(key, "id")) device->index = number;
  if (rcp_equals(key, "major")) device->major = number;
  if (rcp_equals(key, "minor")) device->minor = number;
  if (rcp_equals(key, "totalGlobalMem")) device->memory = number;
  if (rcp_equals(key, "numSms") || rcp_equals(key, "multiProcessorCount")) {
    device->multiprocessors = number;
  }
  if (rcp_equals(key, "maxThreadsPerMultiprocessor")) device->threads_per_sm = number;
  if (rcp_equals(key, "regsPerMultiprocessor")) device->registers_per_sm = number;
  if (rcp_ends_with(key, "MemPerMultiprocessor") || rcp_ends_with(key, "MemoryPerMultiprocessor")) {
    device->shared_per_sm = number;
  }
}

static void add_metadata(rcp_events *events, rcp_span key, rcp_span value) {
  char line[128];
  snprintf(line, sizeof line, "%.*s %.*s", RCP_QUOTE(key), RCP_QUOTE(value));
  rcp_add_shared_fact(events, "metadata", rcp_span_of(line));
}

/* An error in Kineto's log is often about a feature that the run did not need. */
static void take_log_line(rcp_file *file, const rcp_kineto_note *note, rcp_span line) {
  bool is_loss = rcp_contains(line, "Exceeded max GPU buffer") || rcp_contains(line, "dropped");
  rcp_problem problem = {.type = is_loss ? RCP_LOSS : RCP_REMARK, .cause = note->value};
  rcp_allocated(file->worker, RCP_PUSH(file->problems, problem));
}

static void take_note(note_taker *self, const rcp_kineto_note *note) {
  rcp_file *file = self->events->file;
  rcp_span section = span_of(self, note->section), key = span_of(self, note->key);
  rcp_span value = span_of(self, note->value);
  bool is_merged = file->n_runs > 1; /* it then has the rank and the host of only one */
  if (rcp_equals(section, "deviceProperties") || rcp_equals(section, "computeProperties")) {
    take_device_property(self, note);
  } else if (rcp_equals(section, "distributedInfo")) {
    if (rcp_equals(key, "rank") && !is_merged) {
      rcp_add_text_fact(file, "rank", note->value);
    } else if (rcp_equals(key, "world_size") || rcp_equals(key, "backend")) {
      add_metadata(self->events, key, value);
      if (rcp_equals(key, "world_size")) rcp_add_shared_fact(self->events, "worldSize", value);
    }
  } else if (rcp_equals(section, "host_name") && !is_merged) {
    rcp_add_text_fact(file, "host", note->value);
  } else if (rcp_equals(section, "baseTimeNanoseconds")) {
    self->base = to_integer(value);
  } else if (rcp_equals(section, "WARNING") || rcp_equals(section, "ERROR")) {
    take_log_line(file, note, value);
  } else if (rcp_ends_with(section, "version") && !note->key) {
    add_metadata(self->events, section, value);
  }
}

/* traceRecipe() knows this problem by its first words. */
static void report_other_device(const note_taker *self, rcp_text device) {
  char cause[200];
  snprintf(cause, sizeof cause,
           "It has events of another accelerator (%.*s), and only CUDA's and ROCm's are supported.",
           RCP_QUOTE(span_of(self, device)));
  rcp_problem_type type = self->events->has_gpu_work ? RCP_REMARK : RCP_NO_WORK;
  rcp_add_problem(self->events->file, type, NULL, rcp_span_of(cause));
}

int64_t rcp_kineto_take_notes(rcp_events *events, const rcp_kineto_chunks *chunks) {
  note_taker self = {.events = events};
  rcp_text other_device = 0;
  for (size_t i = 0; i < chunks->n; i++) {
    const rcp_kineto_records *records = &chunks->at[i];
    for (size_t j = 0; j < records->notes.n; j++) take_note(&self, &records->notes.at[j]);
    if (!other_device) other_device = records->other_device;
  }
  if (other_device) report_other_device(&self, other_device);
  end_device(&self);
  describe_unlisted_devices(&self);
  return self.base;
}
