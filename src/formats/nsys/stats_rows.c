/* Reads one row of any report of `nsys stats`. */
#include "base/notation.h"
#include "formats/common/printed.h"
#include "formats/nsys/stats.h"
#include "table/cells.h"

/* Text follows the locale, and a whole number settles `1,234` by itself. */
bool rcp_nsys_read_whole(rcp_row *row, const rcp_field *field, rcp_span cell) {
  double value = rcp_whole_number(cell);
  if (isnan(value) || rcp_holds(cell, 'E')) return rcp_read_number(row, field, cell);
  row->cells[field->column].number =
      rcp_in_base_unit((rcp_decimal){.digits = (uint64_t)value}, field->unit);
  return true;
}

/* Under a locale with a decimal comma, some releases lose the fraction of every start. */
bool rcp_nsys_read_seconds(rcp_row *row, const rcp_field *field, rcp_span cell) {
  if (!rcp_ends_with(cell, ",000000") && !rcp_equals(cell, "0.000000")) {
    return rcp_read_number(row, field, cell);
  }
  rcp_reject(row, "The start has lost its fraction, and is left unknown. Run nsys with LC_ALL=C.");
  return true;
}

bool rcp_nsys_read_category(rcp_row *row, const rcp_field *field, rcp_span cell) {
  if (rcp_equals(cell, "CUDA_API")) row->cells[field->column].number = RCP_KIND_API;
  return true;
}

/* `[CUDA memcpy HtoD]`, `[CUDA Unified Memory memcpy DtoH]`, `[CUDA memcpy Unified Host-to-Device]`
 */
static rcp_kind kind_on_gpu(rcp_row *row, rcp_span name) {
  if (!rcp_skip(&name, "[CUDA ")) return RCP_KIND_KERNEL;
  if (rcp_starts_with(name, "Graph")) return RCP_KIND_GRAPH;
  if (rcp_starts_with(name, "memset")) return RCP_KIND_MEMSET;
  if (rcp_skip_past(&name, "memcpy ") && rcp_is_bound(row->layout, RCP_DIRECTION)) {
    rcp_skip(&name, "Unified ");
    rcp_set_direction(row, name);
  }
  return RCP_KIND_MEMCPY;
}

bool rcp_nsys_read_name(rcp_row *row, const rcp_field *field, rcp_span cell) {
  rcp_nsys_report report = rcp_nsys_report_in(row->layout);
  rcp_cell *kind = &row->cells[RCP_KIND];
  if (report == RCP_NSYS_RANGE_SUMMARY || report == RCP_NSYS_RANGE_TRACE) {
    kind->number = RCP_KIND_RANGE;
  } else if (rcp_is_digit(rcp_first(cell))) {
    return rcp_reject(row, "The line has a number where its name should be.");
  } else if (report == RCP_NSYS_CALL_SUMMARY || report == RCP_NSYS_API_TRACE) {
    kind->number = RCP_KIND_API;
  } else if (!rcp_is_known(*kind)) {
    kind->number = kind_on_gpu(row, cell);
  }
  return rcp_read_text(row, field, cell);
}

static bool read_cell(rcp_row *row, const rcp_field *field, rcp_span cell) {
  cell = rcp_trim(cell);
  return !field->read || rcp_is_empty(cell) || field->read(row, field, cell);
}

static bool read_words(rcp_row *row, rcp_span line) {
  const rcp_field *field = row->layout->fields.at, *last = field + row->layout->fields.n - 1;
  for (; field < last; field++) {
    rcp_span cell = rcp_take_word(&line);
    for (int word = 1; word < field->style; word++) rcp_take_word(&line);
    if (!read_cell(row, field, cell)) return false;
  }
  return read_cell(row, last, line);
}

/* Columns are counted in characters, and a name that was cut ends in one of three bytes. */
static bool read_by_position(rcp_row *row, const rcp_line *line) {
  const rcp_field *field = row->layout->fields.at, *last = field + row->layout->fields.n - 1;
  rcp_span rest = line->text;
  for (size_t position = line->indent; field < last; field++) {
    size_t width = (size_t)field[1].style > position ? (size_t)field[1].style - position : 0;
    rcp_span cell = rcp_take_characters(&rest, width);
    position += width;
    if (!rcp_is_empty(rest) && width > 0 && rcp_last(cell) != ' ') {
      return rcp_reject(row, "`%s` is not aligned with the dashes of the header.", field->title);
    }
    if (!read_cell(row, field, cell)) return false;
  }
  return read_cell(row, last, rest);
}

static bool read_all_cells(rcp_row *row, const rcp_line *line) {
  const rcp_layout *layout = row->layout;
  rcp_nsys_report report = rcp_nsys_report_in(layout);
  size_t count = layout->fields.n;
  bool is_read = layout->separator           ? rcp_read_cells(row, line, &count)
                 : rcp_nsys_is_trace(report) ? read_by_position(row, line)
                                             : read_words(row, line->text);
  const rcp_cell *cells = row->cells;
  if (!is_read || !rcp_is_known(cells[RCP_METHOD])) {
    return rcp_reject(row, "The line lacks a name.");
  }
  if (line->unterminated && count < layout->fields.n) rcp_reject(row, RCP_CUT_LINE);
  if (rcp_is_known(cells[rcp_nsys_is_trace(report) ? RCP_START : RCP_CALLS]) &&
      rcp_is_known(
          cells[report == RCP_NSYS_SIZE_SUMMARY ? RCP_BYTES : rcp_nsys_time_column(report)])) {
    return true;
  }
  if (rcp_contains(line->text, RCP_ELLIPSIS " ")) {
    rcp_reject(row, "nsys has cut a time or a count, which is left unknown. Use --format csv.");
  }
  return row->flaw[0] || rcp_reject(row, "The line lacks a time or a count.");
}

bool rcp_nsys_is_row(rcp_span line) {
  if (rcp_skip(&line, "|")) rcp_skip_spaces(&line);
  rcp_skip(&line, "\"");
  rcp_skip(&line, "-");
  return rcp_is_digit(rcp_first(line));
}

/* An aligned row has several numbers side by side, and a name after some. */
double rcp_nsys_likeness(const rcp_layout *layout, rcp_span line) {
  if (layout->separator) return rcp_share_of_cells(line, layout->separator, layout->fields.n);
  size_t n_numbers = 0, n_adjacent = 0, most_adjacent = 0;
  bool has_name = false;
  while (!rcp_is_empty(line)) {
    rcp_span word = rcp_take_word(&line);
    bool is_number = rcp_is_digit(rcp_last(word)) && (!n_numbers || rcp_is_digit(rcp_first(word)));
    n_numbers += is_number;
    n_adjacent = is_number ? n_adjacent + 1 : 0;
    if (n_adjacent > most_adjacent) most_adjacent = n_adjacent;
    has_name |= n_numbers > 1 && !rcp_is_digit(rcp_first(word)) && rcp_first(word) != '-';
  }
  return has_name && most_adjacent > 2 && (n_numbers >= 5 || n_numbers + 2 >= layout->fields.n);
}

/* An NVTX range can open before the session does. */
static bool take_sign(const rcp_layout *layout, rcp_line *line) {
  if (rcp_nsys_report_in(layout) != RCP_NSYS_RANGE_TRACE ||
      layout->fields.at[0].column != RCP_START || !rcp_skip(&line->text, "-")) {
    return false;
  }
  line->indent++;
  return true;
}

bool rcp_nsys_parse_row(rcp_row *row, const rcp_line *line) {
  rcp_cell *cells = row->cells;
  rcp_line rest = *line;
  bool starts_early = take_sign(row->layout, &rest);
  if (!read_all_cells(row, &rest)) return false;
  if (starts_early) cells[RCP_START].number = -cells[RCP_START].number;
  if (cells[RCP_CORRELATION].number == 0) cells[RCP_CORRELATION] = RCP_NA;
  /* Sizes are rounded, so 0 is some small number of bytes. */
  double bytes = rint(cells[RCP_BYTES].number);
  cells[RCP_BYTES] = bytes > 0 ? rcp_number_cell(bytes) : RCP_NA;
  rcp_kind kind = (rcp_kind)cells[RCP_KIND].number;
  rcp_set_printed_kind(row, kind);
  rcp_check_name(row, line);
  bool is_repeat = row->layout->style & RCP_NSYS_KIND_BIT(kind);
  if (is_repeat) row->flaw[0] = 0;
  return !is_repeat;
}
