#include "formats/common/printed.h"

#include "formats/common/call_names.h"
#include "table/cells.h"

bool rcp_read_memory_type(rcp_row *row, const rcp_field *field, rcp_span cell) {
  rcp_cell *pinned = &row->cells[field->column];
  if (rcp_equals(cell, "Pageable")) pinned->number = false;
  if (rcp_equals(cell, "Pinned") && !rcp_is_known(*pinned)) pinned->number = true;
  return true;
}

double rcp_take_final_number(rcp_span *text, char open, char close) {
  if (rcp_last(*text) != close) return NAN;
  const char *at = text->end - 1;
  while (at > text->at && rcp_is_digit(at[-1])) at--;
  double number;
  if (at - text->at < 2 || at[-1] != open || at[-2] != ' ' ||
      !rcp_scan_plain_number(at, 0, &number)) {
    return NAN;
  }
  text->end = at - 2;
  return number;
}

double rcp_take_device_index(rcp_span *device) {
  double index = rcp_take_final_number(device, '(', ')');
  if (!isnan(index)) return index;
  /* The cut may fall within the index, as in "Tesla K20Xm (0". */
  rcp_span front = *device;
  while (rcp_is_digit(rcp_last(front))) front.end--;
  if (rcp_ends_with(front, " (")) device->end = front.end - 2;
  return NAN;
}

bool rcp_read_device(rcp_row *row, const rcp_field *field, rcp_span cell) {
  /* A page that thrashes names both of its homes, the CPU first. */
  if (rcp_is_missing(cell) || rcp_starts_with(cell, "CPU")) return true;
  if (rcp_last(cell) == '"')
    return rcp_reject(row, "Other text stands before the device's quotes.");
  /* The first release printed the index alone. */
  rcp_span digits = cell;
  if (rcp_skip_digits(&digits) && rcp_is_empty(digits)) {
    return rcp_take_number(&cell, &row->cells[field->column].number);
  }
  double index = rcp_take_device_index(&cell);
  if (!isnan(index)) row->cells[field->column].number = index;
  if (field->column == RCP_DEVICE) rcp_set_text(row, RCP_DEVICE_NAME, cell);
  return true;
}

static inline void skip_identifier(rcp_span *text) {
  while (text->at < text->end &&
         (rcp_is_letter(*text->at) || rcp_is_digit(*text->at) || *text->at == '_')) {
    text->at++;
  }
}

/* The name of a call of any library, which nsys may have cut, or a stand-in in parentheses. */
static bool is_word(rcp_span name) {
  if (rcp_first(name) == '(') return rcp_last(name) == ')';
  skip_identifier(&name);
  return rcp_is_empty(name) || rcp_equals(name, RCP_ELLIPSIS) || rcp_equals(name, "...");
}

bool rcp_is_api_name(rcp_span name) {
  if (rcp_first(name) != 'c' || !(rcp_skip(&name, "cuda") || rcp_skip(&name, "cu"))) return false;
  if (!rcp_is_upper(rcp_first(name))) return false;
  skip_identifier(&name);
  return rcp_is_empty(name) || rcp_starts_with(name, " (");
}

bool rcp_is_mixed_name(rcp_span name) {
  if (!rcp_holds(name, ' ') && !rcp_holds(name, ')') && !rcp_holds(name, ']')) return false;
  rcp_span tail = name; /* after the last bracket that is in no other, or after a range's name */
  int depth = 0;
  for (const char *at = name.at; at < name.end; at++) {
    bool closes = *at == ')' || *at == ']' || *at == '>';
    depth += (*at == '(' || *at == '[' || *at == '<') - closes;
    if (depth || !(closes || *at == '/')) continue;
    tail.at = at + 1;
    if (closes && !strchr(" :([</.\xE2", rcp_first(tail))) return true;
  }
  if (depth || rcp_ends_with(name, RCP_ELLIPSIS) || rcp_equals(tail, " const")) return false;
  rcp_skip(&tail, "void ");
  return rcp_holds(tail, ' ');
}

void rcp_check_name(rcp_row *row, const rcp_line *line) {
  rcp_kind kind = (rcp_kind)row->cells[RCP_KIND].number;
  if (kind != RCP_KIND_API && !rcp_is_on_gpu(kind)) return;
  rcp_text id = (rcp_text)row->cells[RCP_METHOD].number;
  rcp_worker *worker = row->worker;
  rcp_text *known =
      &worker->sound_names[(id * 2 + (kind == RCP_KIND_API)) % RCP_COUNT(worker->sound_names)];
  if (*known == id && !line->unterminated) return;
  rcp_span name = rcp_text_span(worker->pool, id);
  /* A trace may have thousands of long names, nearly all of which end with their parameters. */
  bool is_spared = rcp_is_known(row->cells[RCP_START]) && strchr(")]", rcp_last(name));
  if (kind == RCP_KIND_API ? !is_word(name) : !is_spared && rcp_is_mixed_name(name)) {
    rcp_reject(row, RCP_MIXED_NAME);
  } else if (kind == RCP_KIND_API || !is_spared) {
    *known = id;
  }
  if (!line->unterminated || kind != RCP_KIND_API) return;
  rcp_span ending = line->text;
  if (rcp_length(ending) > rcp_length(name)) ending.at = ending.end - rcp_length(name);
  row->ends_whole = rcp_is_same(ending, name) && !rcp_may_be_cut_call_name(name);
}

void rcp_set_printed_kind(rcp_row *row, rcp_kind kind) {
  rcp_cell *cells = row->cells;
  cells[RCP_KIND].number = kind;
  if (rcp_is_on_gpu(kind)) return;
  if (rcp_is_known(cells[RCP_GPUTIME])) cells[RCP_CPUTIME] = cells[RCP_GPUTIME];
  cells[RCP_GPUTIME] = RCP_NA;
  /* A fault has a count or an address where a migration has its size. */
  if (!rcp_is_known(cells[RCP_DIRECTION])) cells[RCP_BYTES] = RCP_NA;
}
