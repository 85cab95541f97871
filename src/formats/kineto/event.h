/* One event of a PyTorch trace, built up from its keys and values as the scanner meets them. */
#ifndef RCP_FORMATS_KINETO_EVENT_H
#define RCP_FORMATS_KINETO_EVENT_H

#include "formats/kineto/kineto.h"

/* What a value is of. The first are the details of kineto.h. */
typedef enum {
  /* Numbers. */
  RCP_KEY_CORRELATION = RCP_KINETO_DETAILS,
  RCP_KEY_CALL_SIZE,
  RCP_KEY_OWN_PROCESS, /* before a merger shifted it */
  RCP_KEY_SEQUENCE,
  RCP_KEY_FORWARD_THREAD,
  RCP_KEY_FLOPS,
  RCP_KEY_N_IN,
  RCP_KEY_N_OUT,
  RCP_KEY_GROUP_SIZE,
  RCP_KEY_EVENT_CORRELATION,
  RCP_KEY_EVENT_STREAM,
  RCP_KEY_DEVICE_TYPE,
  RCP_KEY_ADDRESS,
  RCP_KEY_ALLOCATED,
  RCP_KEY_RESERVED,
  RCP_KEY_PROCESS,
  RCP_KEY_THREAD,
  /* Texts. */
  RCP_KEY_NAME,
  RCP_KEY_RANK,
  RCP_KEY_COLLECTIVE,
  RCP_KEY_MESSAGE_TYPE,
  RCP_KEY_GROUP,
  RCP_KEY_STACK,
  RCP_KEY_SHAPES,
  RCP_KEY_TYPES,
  RCP_KEY_CONCRETE_INPUTS,
  /* Others. */
  RCP_KEY_PHASE,
  RCP_KEY_CATEGORY,
  RCP_KEY_START,
  RCP_KEY_DURATION,
  RCP_KEY_ARGUMENTS,
  RCP_KEY_IGNORED /* plus what rcp_track_argument gives */
} rcp_kineto_key;

typedef struct {
  uint64_t has_number; /* a bit for each key; the numbers of the others are stale */
  rcp_cell numbers[RCP_KEY_NAME];
  rcp_text texts[RCP_KEY_PHASE - RCP_KEY_NAME];
  rcp_text label;
  rcp_text other_device; /* such as "mtia", if its category is one of those */
  int64_t start, duration;
  char phase;
  uint8_t kind;
  bool is_skipped;          /* nothing more of it matters */
  bool has_track_arguments; /* or else these are stale */
  rcp_track_arguments track;
} rcp_kineto_draft;

/* The text that a list was last made into. A zeroed one has none. */
typedef struct {
  rcp_kineto_key key;
  rcp_text text;
} rcp_kineto_converted;

rcp_kineto_key rcp_kineto_find_key(rcp_span key, bool is_in_arguments);

void rcp_kineto_begin_event(rcp_kineto_draft *draft);

/* GCC would move a span through the stack, with a stall that costs as much as the rest. */
void rcp_kineto_take_value(rcp_kineto_draft *draft, rcp_kineto_key key, const char *text,
                           size_t length, rcp_worker *worker);

/* The list is valid JSON, with its brackets. */
void rcp_kineto_take_list(rcp_kineto_draft *draft, rcp_kineto_key key, rcp_span list,
                          rcp_kineto_converted *converted, rcp_worker *worker);

/* Adds the event to the records if it is one that the reader needs. */
void rcp_kineto_end_event(const rcp_kineto_draft *draft, rcp_kineto_records *records,
                          rcp_worker *worker);

/* Further values of a draft's `kind`. */
enum {
  RCP_KINETO_OPERATOR = RCP_PAST_KINDS,
  RCP_KINETO_FRAME,
  RCP_KINETO_SESSION,
  RCP_KINETO_ON_TRACK /* or of no category */
};

#endif
