/* Shared by the files that read a PyTorch trace. chunks.c cuts it between events and gives the
   chunks to threads. scan.c and repeats.c find the members of each event, event.c and records.c
   make a record of them, and rows.c makes rows of those, once the origin of time and the ranks are
   known. */
#ifndef RCP_FORMATS_KINETO_KINETO_H
#define RCP_FORMATS_KINETO_KINETO_H

#include "formats/common/events.h"
#include "formats/kineto/track_span.h"

/* Stamps are nanoseconds or RCP_UNTIMED. */
typedef struct {
  int64_t start, duration;
  rcp_cell thread, correlation;
  int64_t process; /* 0 if unknown; on the GPU, the number of its group of tracks */
  rcp_text name;
  rcp_text label; /* that a merger gave its rank, or 0 */
  uint32_t rank;  /* in a merged trace: its position among the ranks */
  uint32_t extra; /* from 1, in the chunk's `operators`, `messages` or `waits`, by its kind */
  uint8_t kind;
  bool is_operator, is_frame;
} rcp_kineto_event;

/* 0 for a cell that is no id. */
static inline int64_t rcp_kineto_id(rcp_cell cell) {
  return fabs(cell.number) < 0x1p63 ? (int64_t)cell.number : 0;
}

/* What a call shares with its work. */
static inline int64_t rcp_kineto_launch_key(const rcp_kineto_event *event) {
  return (int64_t)((uint64_t)rcp_kineto_id(event->correlation) ^ (uint64_t)event->rank << 40);
}

typedef struct {
  rcp_cell sequence, forward_thread, flops;
  rcp_text shapes, type, concrete_inputs, stack;
  uint32_t message; /* from 1, in the chunk's `messages` */
} rcp_kineto_operator;

/* A collective's, in PyTorch's own words. The counts are of elements. */
typedef struct {
  rcp_cell n_in, n_out, group_size;
  rcp_text name, type, group;
} rcp_kineto_message;

#define RCP_KINETO_NO_MESSAGE ((rcp_kineto_message){RCP_NA, RCP_NA, RCP_NA, 0, 0, 0})

/* The call that recorded the event that is waited for. */
typedef struct {
  rcp_cell correlation, stream;
} rcp_kineto_wait;

/* Or a free. */
typedef struct {
  rcp_kineto_event event;
  rcp_cell device, bytes, address, allocated, reserved;
  bool was_refused;
} rcp_kineto_allocation;

/* The columns that only GPU rows have. A grid and a block have three each. */
enum {
  RCP_KINETO_DEVICE,
  RCP_KINETO_STREAM,
  RCP_KINETO_CONTEXT,
  RCP_KINETO_GRID,
  RCP_KINETO_BLOCK = RCP_KINETO_GRID + 3,
  RCP_KINETO_REGISTERS = RCP_KINETO_BLOCK + 3,
  RCP_KINETO_BYTES,
  RCP_KINETO_OCCUPANCY,
  RCP_KINETO_SHARED,
  RCP_KINETO_SOURCE, /* from here on, a column exists only if some row has it */
  RCP_KINETO_TARGET,
  RCP_KINETO_GRAPH,
  RCP_KINETO_DETAILS
};
extern const int rcp_kineto_detail_columns[RCP_KINETO_DETAILS];

typedef struct {
  rcp_kineto_event event;
  rcp_cell details[RCP_KINETO_DETAILS];
  size_t n_host_before; /* in its chunk */
} rcp_kineto_work;

/* A value outside the events: its top-level key, and its own key if that is another. */
typedef struct {
  rcp_text section, key, value;
  bool starts_object;
} rcp_kineto_note;

/* What a chunk of the file holds. */
typedef struct {
  RCP_VECTOR(rcp_kineto_event) host;
  RCP_VECTOR(rcp_kineto_work) gpu;
  RCP_VECTOR(rcp_kineto_work) detailed_calls; /* those of `host` that have a size or a grid */
  RCP_VECTOR(rcp_kineto_operator) operators;
  RCP_VECTOR(rcp_kineto_message) messages;
  RCP_VECTOR(rcp_kineto_wait) waits;
  RCP_VECTOR(rcp_kineto_allocation) allocations;
  RCP_VECTOR(rcp_kineto_event) sessions;
  RCP_VECTOR(rcp_kineto_note) notes;
  RCP_VECTOR(rcp_track_span) spans, labels;
  rcp_problems problems;
  size_t n_calls;                /* in `host` */
  rcp_kineto_operator any_facts; /* each member from some one of the operators that has it */
  rcp_text other_device;         /* the first accelerator whose events were passed over */
  bool has_frames, has_event_list, has_other_categories;
} rcp_kineto_records;

void rcp_kineto_records_free(rcp_kineto_records *records);

typedef RCP_VECTOR(rcp_kineto_records) rcp_kineto_chunks;

/* False, with nothing done, unless the trace starts with the notes of writeCUDAProfile(). */
bool rcp_read_saved_trace(rcp_file *file);
#define RCP_SAVED_TRACE_KEY "rcudaprofNotes"

/* False, with nothing done, unless the trace is one of those in track_span.h. */
bool rcp_read_tracks(rcp_file *file, const rcp_kineto_chunks *chunks);

/* Adds the problems to the file. The caller frees the records and the vector. */
void rcp_kineto_read_chunks(rcp_file *file, rcp_kineto_chunks *chunks);

/* The stamps of a trace: that of `start` 0, and the end of the profiler's own span. */
typedef struct {
  int64_t earliest, session_end;
  bool starts_at_zero; /* a stamp of 0 is a time, and not the lack of one */
} rcp_kineto_extent;

rcp_kineto_extent rcp_kineto_measure(const rcp_kineto_chunks *chunks);

static inline int64_t rcp_kineto_end(const rcp_kineto_event *event) {
  int64_t end;
  bool is_timed = event->start != RCP_UNTIMED && event->duration >= 0;
  return is_timed && !__builtin_add_overflow(event->start, event->duration, &end) ? end
                                                                                  : RCP_UNTIMED;
}

typedef struct {
  int64_t process, number;
  bool has_work;
} rcp_kineto_rank;

typedef RCP_VECTOR(rcp_kineto_rank) rcp_kineto_ranks;

/* Finds at least one, unless the file fails, and sets each event's `rank`. The
   caller frees the vector. */
void rcp_kineto_find_ranks(rcp_file *file, rcp_kineto_chunks *chunks, rcp_kineto_ranks *ranks);

/* Gives GPU work the size or the grid that only its call has. */
void rcp_kineto_pass_call_details(rcp_worker *worker, rcp_kineto_chunks *chunks);

/* Gives a collective's kernel that has no message the one of the operators around its launch. */
void rcp_kineto_find_messages(rcp_worker *worker, rcp_kineto_chunks *chunks);
void rcp_kineto_describe_message(rcp_row *row, const rcp_kineto_message *message);

/* Its problems are those of single runs, so it comes after rcp_finish_events. */
void rcp_kineto_add_side_rows(rcp_events *events, const rcp_kineto_chunks *chunks);

/* Adds the runs' facts, after their rows. Gives the base of the stamps in nanoseconds, or 0. */
int64_t rcp_kineto_take_notes(rcp_events *events, const rcp_kineto_chunks *chunks);

/* What the file keeps until its rows are in the table. */
typedef struct {
  rcp_kineto_chunks chunks;
  rcp_kineto_ranks ranks;
  rcp_kineto_extent extent;
} rcp_kineto_trace;

/* A read with a window needs the events that overlap some time, or have one of some ids. */
typedef struct {
  rcp_bounds time, ids;
} rcp_kineto_needs;

rcp_kineto_needs rcp_kineto_find_needs(const rcp_kineto_trace *trace, const rcp_file *file);
bool rcp_kineto_is_needed(const rcp_kineto_needs *needs, const rcp_kineto_event *event);

/* Those of the trace that the file keeps. */
void rcp_kineto_add_rows(rcp_events *events);

#endif
