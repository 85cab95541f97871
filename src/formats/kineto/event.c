#include "formats/kineto/event.h"

#include "base/number.h"
#include "formats/common/json_string.h"
#include "formats/kineto/arguments.h"

/* ---- Words ---- */

typedef struct {
  const char *text;
  size_t length;
  int meaning;
} word;

#define WORD(text, meaning) \
  { text, sizeof(text) - 1, meaning }

static const word event_keys[] = {
    WORD("ph", RCP_KEY_PHASE),     WORD("cat", RCP_KEY_CATEGORY),   WORD("name", RCP_KEY_NAME),
    WORD("pid", RCP_KEY_PROCESS),  WORD("tid", RCP_KEY_THREAD),     WORD("ts", RCP_KEY_START),
    WORD("dur", RCP_KEY_DURATION), WORD("args", RCP_KEY_ARGUMENTS), {NULL, 0, RCP_KEY_IGNORED}};

static const word argument_keys[] = {
    WORD("correlation", RCP_KEY_CORRELATION),
    WORD("size", RCP_KEY_CALL_SIZE),
    WORD("rank", RCP_KEY_RANK),
    WORD("pid_raw", RCP_KEY_OWN_PROCESS),
    /* Of GPU work. */
    WORD("device", RCP_KINETO_DEVICE),
    WORD("inDevice", RCP_KINETO_DEVICE),
    WORD("inContext", RCP_KINETO_CONTEXT),
    WORD("fromDevice", RCP_KINETO_SOURCE),
    WORD("toDevice", RCP_KINETO_TARGET),
    WORD("stream", RCP_KINETO_STREAM),
    WORD("context", RCP_KINETO_CONTEXT),
    WORD("graph id", RCP_KINETO_GRAPH),
    WORD("grid", RCP_KINETO_GRID),
    WORD("block", RCP_KINETO_BLOCK),
    WORD("registers per thread", RCP_KINETO_REGISTERS),
    WORD("bytes", RCP_KINETO_BYTES),
    WORD("shared memory", RCP_KINETO_SHARED),
    WORD("est. achieved occupancy %", RCP_KINETO_OCCUPANCY),
    /* Of operators. */
    WORD("Input Dims", RCP_KEY_SHAPES),
    WORD("Input dims", RCP_KEY_SHAPES),
    WORD("Input type", RCP_KEY_TYPES),
    WORD("Concrete Inputs", RCP_KEY_CONCRETE_INPUTS),
    WORD("Call stack", RCP_KEY_STACK),
    WORD("Sequence number", RCP_KEY_SEQUENCE),
    WORD("Fwd thread id", RCP_KEY_FORWARD_THREAD),
    WORD("flops", RCP_KEY_FLOPS),
    /* Of collectives. */
    WORD("Collective name", RCP_KEY_COLLECTIVE),
    WORD("dtype", RCP_KEY_MESSAGE_TYPE),
    WORD("Process Group Name", RCP_KEY_GROUP),
    WORD("Process Group ID", RCP_KEY_GROUP),
    WORD("In msg nelems", RCP_KEY_N_IN),
    WORD("Out msg nelems", RCP_KEY_N_OUT),
    WORD("Group size", RCP_KEY_GROUP_SIZE),
    /* Of waits. */
    WORD("wait_on_cuda_event_record_corr_id", RCP_KEY_EVENT_CORRELATION),
    WORD("wait_on_stream", RCP_KEY_EVENT_STREAM),
    /* Of allocations. */
    WORD("Device Type", RCP_KEY_DEVICE_TYPE),
    WORD("Device Id", RCP_KINETO_DEVICE),
    WORD("Bytes", RCP_KINETO_BYTES),
    WORD("Addr", RCP_KEY_ADDRESS),
    WORD("Total Allocated", RCP_KEY_ALLOCATED),
    WORD("Total Reserved", RCP_KEY_RESERVED),
    {NULL, 0, RCP_KEY_IGNORED}};

/* Besides each kind's own `trace_category`. gpu_user_annotation only repeats the host's ranges. */
static const word other_categories[] = {WORD("cpu_op", RCP_KINETO_OPERATOR),
                                        WORD("Operator", RCP_KINETO_OPERATOR),
                                        WORD("python_function", RCP_KINETO_FRAME),
                                        WORD("cpu_instant_event", RCP_KINETO_ON_TRACK),
                                        WORD("cuda_driver", RCP_KIND_API),
                                        WORD("Runtime", RCP_KIND_API),
                                        WORD("Kernel", RCP_KIND_KERNEL),
                                        WORD("Memcpy", RCP_KIND_MEMCPY),
                                        WORD("Memset", RCP_KIND_MEMSET),
                                        WORD("Trace", RCP_KINETO_SESSION),
                                        WORD("Op", RCP_KINETO_ON_TRACK),
                                        WORD("CPU", RCP_KINETO_ON_TRACK),
                                        WORD("GPU", RCP_KINETO_ON_TRACK),
                                        WORD("COPY", RCP_KINETO_ON_TRACK),
                                        WORD("HIPBLITKERNELS", RCP_KINETO_ON_TRACK),
                                        {NULL, 0, RCP_NO_KIND}};

static int look_up(const word *words, rcp_span text) {
  for (; words->text; words++) {
    if (words->length == rcp_length(text) && *words->text == *text.at &&
        !memcmp(words->text, text.at, words->length)) {
      break;
    }
  }
  return words->meaning;
}

static int kind_of_category(rcp_span category) {
  int meaning = look_up(other_categories, category);
  for (int kind = RCP_NO_KIND + 1; meaning == RCP_NO_KIND && kind < RCP_PAST_KINDS; kind++) {
    const char *own = rcp_kinds[kind].trace_category;
    if (own && *own == rcp_first(category) && rcp_equals(category, own)) meaning = kind;
  }
  return meaning;
}

/* For a category that is not read. Each maker names its calls as CUDA's are, but for Gaudi's. */
static bool is_of_other_device(rcp_span category) {
  return rcp_ends_with(category, "_runtime") || rcp_ends_with(category, "_driver") ||
         rcp_starts_with(category, "mtia_") || rcp_equals(category, "hpu_op");
}

rcp_kineto_key rcp_kineto_find_key(rcp_span key, bool is_in_arguments) {
  int meaning = look_up(is_in_arguments ? argument_keys : event_keys, key);
  if (is_in_arguments && meaning == RCP_KEY_IGNORED) meaning += rcp_track_argument(key);
  return (rcp_kineto_key)meaning;
}

/* ---- Numbers ---- */

/* Nearly all are digits, perhaps with a point among them. */
static inline bool parse_plain_decimal(rcp_span text, rcp_decimal *number) {
  enum { MAX_LENGTH = 20 }; /* 19 digits fit */
  uint64_t digits = 0;
  const char *at = text.at;
  for (; at < text.end && rcp_is_digit(*at); at++) digits = 10 * digits + (uint64_t)(*at - '0');
  if (at == text.at || at - text.at >= MAX_LENGTH || rcp_length(text) > MAX_LENGTH) return false;
  if (at < text.end && *at == '.') at++;
  int exponent = (int)(at - text.end);
  for (; at < text.end && rcp_is_digit(*at); at++) digits = 10 * digits + (uint64_t)(*at - '0');
  *number = (rcp_decimal){.digits = digits, .exponent = exponent};
  return at == text.end;
}

/* PyTorch follows the locale, which may have decimal commas. */
static inline bool parse_decimal(rcp_span text, rcp_decimal *number) {
  if (parse_plain_decimal(text, number)) return true;
  rcp_span rest = text;
  if (rcp_take_decimal(&rest, '.', number) && rcp_is_empty(rest)) return true;
  return rcp_take_decimal(&text, ',', number) && rcp_is_empty(text);
}

static rcp_cell to_cell(rcp_span text, int shift) {
  rcp_decimal number;
  if (!parse_decimal(text, &number)) return RCP_NA;
  bool is_count = !number.negative && number.exponent + shift == 0;
  return rcp_number_cell(is_count ? (double)number.digits : rcp_decimal_value(number, shift));
}

/* Microseconds since 1970 with three decimals do not fit a double. */
static int64_t to_nanoseconds(rcp_span text) {
  rcp_decimal number;
  if (!parse_decimal(text, &number)) return RCP_UNTIMED;
  uint64_t value = number.digits;
  int exponent = number.exponent + 3;
  for (; exponent > 0 && value; exponent--) {
    if (value > INT64_MAX / 10) return RCP_UNTIMED;
    value *= 10;
  }
  for (; exponent < 0 && value; exponent++) value = (value + (exponent == -1 ? 5 : 0)) / 10;
  if (value > INT64_MAX) return RCP_UNTIMED;
  return number.negative ? -(int64_t)value : (int64_t)value;
}

static void set_number(rcp_kineto_draft *draft, int key, rcp_cell number) {
  _Static_assert(RCP_KEY_NAME <= 64, "each has a bit");
  draft->numbers[key] = number;
  draft->has_number |= UINT64_C(1) << key;
}

/* ---- Members ---- */

void rcp_kineto_begin_event(rcp_kineto_draft *draft) {
  draft->has_number = 0;
  memset(draft->texts, 0, sizeof draft->texts);
  draft->label = draft->other_device = 0;
  draft->start = draft->duration = RCP_UNTIMED;
  draft->phase = 0;
  draft->kind = RCP_KINETO_ON_TRACK;
  draft->is_skipped = draft->has_track_arguments = false;
}

static rcp_span last_digits(rcp_span text) {
  rcp_span digits = {text.end, text.end};
  while (digits.at > text.at && rcp_is_digit(digits.at[-1])) digits.at--;
  return digits;
}

/* Mergers write "[TP01] 4212", "rank1_4212" or "4212 (rank 1)". A label has a number in it. */
static void take_labelled_process(rcp_kineto_draft *draft, rcp_span value, rcp_worker *worker) {
  rcp_span process = last_digits(value), label = {value.at, process.at}, rest = value;
  if (rcp_skip_past(&rest, "rank")) {
    while (!rcp_is_empty(rest) && !rcp_is_digit(*rest.at)) rest.at++;
    label.at = rest.at;
    rcp_skip_digits(&rest);
    label.end = rest.at;
    if (process.at < label.end || rcp_is_empty(process)) {
      rest = value;
      rcp_skip_digits(&rest);
      process = (rcp_span){value.at, rest.at};
    }
  }
  draft->numbers[RCP_KEY_PROCESS] = to_cell(process, 0);
  for (const char *at = label.at; at < label.end && !draft->label; at++) {
    if (rcp_is_digit(*at)) draft->label = rcp_intern(worker, label);
  }
}

static void take_track_argument(rcp_kineto_draft *draft, int which, rcp_span value,
                                rcp_worker *worker) {
  if (draft->kind != RCP_KINETO_ON_TRACK) return;
  if (!draft->has_track_arguments) draft->track = RCP_NO_TRACK_ARGUMENTS;
  draft->has_track_arguments = true;
  rcp_take_track_argument(&draft->track, which, value, worker);
}

void rcp_kineto_take_value(rcp_kineto_draft *draft, rcp_kineto_key key, const char *text,
                           size_t length, rcp_worker *worker) {
  if (draft->is_skipped) return;
  rcp_span value = {text, text + length};
  switch ((int)key) {
    case RCP_KEY_PHASE: /* of a span, a label or an instant */
      draft->phase = (char)(rcp_length(value) != 1 ? 0 : *value.at == 'I' ? 'i' : *value.at);
      draft->is_skipped = draft->phase != 'X' && draft->phase != 'M' && draft->phase != 'i';
      break;
    case RCP_KEY_CATEGORY:
      draft->kind = (uint8_t)kind_of_category(value);
      draft->is_skipped = draft->kind == RCP_NO_KIND;
      if (draft->is_skipped && is_of_other_device(value)) {
        draft->other_device = rcp_intern(worker, rcp_take_until(&value, '_'));
      }
      break;
    case RCP_KEY_START:
      draft->start = to_nanoseconds(value);
      break;
    case RCP_KEY_DURATION:
      draft->duration = to_nanoseconds(value);
      break;
    case RCP_KEY_PROCESS:
      set_number(draft, key, to_cell(value, 0));
      if (!rcp_is_known(draft->numbers[key])) take_labelled_process(draft, value, worker);
      break;
    case RCP_KEY_THREAD:
      if (rcp_starts_with(value, "stream ")) value.at += strlen("stream ");
      set_number(draft, key, to_cell(value, 0));
      break;
    case RCP_KINETO_OCCUPANCY:
      set_number(draft, key, to_cell(value, -2));
      break;
    case RCP_KEY_STACK:
      draft->texts[key - RCP_KEY_NAME] = rcp_call_stack(worker, value);
      break;
    case RCP_KINETO_GRID:
    case RCP_KINETO_BLOCK:
      break;
    default:
      if (key < RCP_KEY_NAME) {
        set_number(draft, key, to_cell(value, 0));
      } else if (key < RCP_KEY_STACK) {
        draft->texts[key - RCP_KEY_NAME] = rcp_intern(worker, value);
      } else if (key > RCP_KEY_IGNORED) {
        take_track_argument(draft, (int)(key - RCP_KEY_IGNORED), value, worker);
      }
  }
}

static void take_axes(rcp_kineto_draft *draft, int first_key, rcp_span list) {
  for (int axis = 0; axis < 3 && rcp_length(list) > 1; axis++) {
    list.at++;
    rcp_skip_json_space(&list);
    rcp_skip(&list, "\"");
    rcp_span size = list;
    rcp_skip_digits(&list);
    size.end = list.at;
    set_number(draft, first_key + axis, to_cell(size, 0));
    while (!rcp_is_empty(list) && *list.at != ',') list.at++;
  }
}

void rcp_kineto_take_list(rcp_kineto_draft *draft, rcp_kineto_key key, rcp_span list,
                          rcp_kineto_converted *converted, rcp_worker *worker) {
  if (draft->is_skipped) return;
  if ((int)key == RCP_KINETO_GRID || (int)key == RCP_KINETO_BLOCK) take_axes(draft, key, list);
  if (key < RCP_KEY_SHAPES || key > RCP_KEY_CONCRETE_INPUTS) return;
  if (converted->key != key) {
    converted->key = key;
    converted->text = (key == RCP_KEY_TYPES ? rcp_leading_type : rcp_compact_list)(worker, list);
  }
  draft->texts[key - RCP_KEY_NAME] = converted->text;
}
