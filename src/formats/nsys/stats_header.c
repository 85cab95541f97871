/* Recognises a report by its header. Columns come and go with the version, and `--timeunit`
   changes their units, so both are taken from the titles. */
#include "formats/common/printed.h"
#include "formats/common/titles.h"
#include "formats/nsys/stats.h"
#include "input/padding.h"
#include "table/cells.h"

typedef struct {
  const char *spellings[6];
  int column;
  rcp_dimension dimension;
  rcp_cell_reader *read; /* NULL for a number */
} known_title;

/* Unlike a cell without a reader, such a one is part of its line's pattern. */
static bool pass_over_text(rcp_row *row, const rcp_field *field, rcp_span cell) {
  (void)row, (void)field, (void)cell;
  return true;
}

static const known_title titles[] = {
    {{"Time"}, RCP_PERCENT, RCP_SHARE, NULL},
    {{"Total Time", "Duration"}, RCP_GPUTIME, RCP_TIME, NULL},
    {{"Start", "Start Time"}, RCP_START, RCP_TIME, NULL},
    {{"Min", "Minimum"}, RCP_MINTIME, RCP_TIME, NULL},
    {{"Max", "Maximum"}, RCP_MAXTIME, RCP_TIME, NULL},
    {{"Instances", "Num Calls", "Calls", "Count", "Operations"}, RCP_CALLS, RCP_WHOLE, NULL},
    {{"Total", "Bytes"}, RCP_BYTES, RCP_SIZE, NULL},
    {{"StcSMem"}, RCP_STATIC_SHARED, RCP_SIZE, NULL},
    {{"DymSMem"}, RCP_DYNAMIC_SHARED, RCP_SIZE, NULL},
    {{"CorrId"}, RCP_CORRELATION, RCP_WHOLE, NULL},
    {{"GrdX"}, RCP_GRID_X, RCP_WHOLE, NULL},
    {{"GrdY"}, RCP_GRID_Y, RCP_WHOLE, NULL},
    {{"GrdZ"}, RCP_GRID_Z, RCP_WHOLE, NULL},
    {{"BlkX"}, RCP_BLOCK_X, RCP_WHOLE, NULL},
    {{"BlkY"}, RCP_BLOCK_Y, RCP_WHOLE, NULL},
    {{"BlkZ"}, RCP_BLOCK_Z, RCP_WHOLE, NULL},
    {{"Reg/Trd"}, RCP_REGISTERS, RCP_WHOLE, NULL},
    {{"Ctx"}, RCP_CONTEXT, RCP_WHOLE, NULL},
    {{"Strm"}, RCP_STREAM, RCP_WHOLE, NULL},
    {{"Pid"}, RCP_PROCESS, RCP_WHOLE, NULL},
    {{"Tid"}, RCP_THREAD, RCP_WHOLE, NULL},
    {{"SrcMemKd", "DstMemKd"}, RCP_PINNED, RCP_UNITLESS, rcp_read_memory_type},
    {{"Device"}, RCP_DEVICE, RCP_UNITLESS, rcp_read_device},
    {{"Thread Name"}, RCP_NO_COLUMN, RCP_UNITLESS, pass_over_text},
    {{"Category"}, RCP_KIND, RCP_UNITLESS, rcp_nsys_read_category},
    {{"Name", "Operation", "Range"}, RCP_METHOD, RCP_UNITLESS, rcp_nsys_read_name},
};

typedef struct {
  rcp_span rest, name, unit; /* `Total Time (ns)` has a name and a unit */
  char separator;
  bool is_squeezed; /* a web page has left one space between titles */
} title_cursor;

static title_cursor titles_of(rcp_span header) {
  char separator = (char)(rcp_first(header) == '|' ? '|' : rcp_header_separator(header));
  title_cursor cursor = {.rest = separator ? header : rcp_unquoted(header), .separator = separator};
  /* Only a summary can do without its alignment, since a trace has empty cells. */
  bool is_summary = rcp_starts_with(cursor.rest, "Time") || rcp_starts_with(cursor.rest, "Total");
  cursor.is_squeezed = !separator && is_summary && !rcp_contains(cursor.rest, "  ") &&
                       rcp_find(cursor.rest, '\t') == cursor.rest.end;
  return cursor;
}

static rcp_span take_squeezed_title(rcp_span *rest) {
  bool has_two_words = rcp_starts_with(*rest, "Total Time") || rcp_starts_with(*rest, "Num Calls");
  rcp_span title = rcp_take_word(rest);
  if (has_two_words) title.end = rcp_take_word(rest).end;
  if (rcp_first(*rest) == '(') title.end = rcp_take_word(rest).end;
  return title;
}

static bool next_title(title_cursor *cursor) {
  if (rcp_is_empty(cursor->rest)) return false;
  if (cursor->separator) {
    rcp_take_cell(&cursor->rest, cursor->separator, &cursor->name);
  } else if (cursor->is_squeezed) {
    cursor->name = take_squeezed_title(&cursor->rest);
  } else {
    cursor->name = rcp_take_phrase(&cursor->rest);
  }
  cursor->unit = rcp_cut_unit(&cursor->name);
  return true;
}

static bool has_title(title_cursor cursor, const char *name) {
  while (next_title(&cursor)) {
    if (rcp_is_title(cursor.name, name)) return true;
  }
  return false;
}

static bool has_shares(title_cursor cursor) {
  while (next_title(&cursor)) {
    if (rcp_is_title(cursor.name, "Time") && rcp_equals(cursor.unit, "%")) return true;
  }
  return false;
}

static rcp_nsys_report summary_of(title_cursor header) {
  if (!has_title(header, "Total Time")) return RCP_NSYS_NO_REPORT;
  if (has_title(header, "Range")) return RCP_NSYS_RANGE_SUMMARY;
  if (has_title(header, "Category")) return RCP_NSYS_MIXED_SUMMARY;
  if (has_title(header, "Operation") || has_title(header, "Operations")) {
    return RCP_NSYS_MEMORY_SUMMARY;
  }
  if (has_title(header, "GridXYZ")) return RCP_NSYS_SHAPE_SUMMARY;
  /* MPI's summary counts instances too, and says where each is from. */
  bool is_of_kernels = has_title(header, "Instances") && !has_title(header, "Source");
  return is_of_kernels ? RCP_NSYS_KERNEL_SUMMARY : RCP_NSYS_CALL_SUMMARY;
}

static rcp_nsys_report trace_of(title_cursor header) {
  if (!has_title(header, "Duration")) return RCP_NSYS_NO_REPORT;
  if (has_title(header, "Strm")) return RCP_NSYS_GPU_TRACE;
  if (has_title(header, "Result") && has_title(header, "CorrId")) return RCP_NSYS_API_TRACE;
  return has_title(header, "DurChild") ? RCP_NSYS_RANGE_TRACE : RCP_NSYS_NO_REPORT;
}

rcp_nsys_report rcp_nsys_report_of(rcp_span line) {
  title_cursor header = titles_of(line);
  /* Nobody moves the columns of an aligned table, so most lines are turned away by their start. */
  if (!header.separator && !rcp_starts_with(header.rest, "Time") &&
      !rcp_starts_with(header.rest, "Start") && !rcp_starts_with(header.rest, "Total")) {
    return RCP_NSYS_NO_REPORT;
  }
  if (has_shares(header)) return summary_of(header);
  if (has_title(header, "Start") || has_title(header, "Start Time")) return trace_of(header);
  bool is_by_size = has_title(header, "Total") &&
                    (has_title(header, "Operation") || has_title(header, "Operations"));
  return is_by_size ? RCP_NSYS_SIZE_SUMMARY : RCP_NSYS_NO_REPORT;
}

/* The releases that had no units in their titles also had no median, and no trace. */
bool rcp_nsys_lacks_units(rcp_span line) {
  title_cursor header = titles_of(line);
  if (!rcp_starts_with(header.rest, "Time") && !rcp_starts_with(header.rest, "Start") &&
      !rcp_starts_with(header.rest, "|")) {
    return false;
  }
  for (title_cursor cursor = header; next_title(&cursor);) {
    if (!rcp_is_empty(cursor.unit)) return false;
  }
  return (has_title(header, "Total Time") && has_title(header, "Med")) || trace_of(header);
}

/* Three titles or more, one of them with a unit of time or size. */
bool rcp_nsys_is_header(rcp_span line) {
  int count = 0;
  bool has_unit = false;
  for (title_cursor cursor = titles_of(line); next_title(&cursor); count++) {
    if (rcp_is_digit(rcp_first(cursor.name))) return false;
    has_unit |= !rcp_is_empty(cursor.unit) && rcp_find_unit(cursor.unit);
  }
  return has_unit && count > 2;
}

static const known_title *find_title(rcp_span name) {
  for (size_t i = 0; i < RCP_COUNT(titles); i++) {
    for (const char *const *spelling = titles[i].spellings; *spelling; spelling++) {
      if (rcp_is_title(name, *spelling)) return &titles[i];
    }
  }
  return NULL;
}

/* Unlike nvprof's, a MB here is a million bytes. Old releases print no unit, and mean
   nanoseconds, bytes in a trace, and KiB in a summary. NULL if the unit is unknown. */
static const rcp_unit *unit_of(rcp_span symbol, rcp_dimension dimension, rcp_nsys_report report) {
  static const rcp_unit sizes[] = {
      {"KB", RCP_SIZE, 3, 1}, {"MB", RCP_SIZE, 6, 1}, {"GB", RCP_SIZE, 6, 1e3}};
  if (dimension != RCP_TIME && dimension != RCP_SIZE) return &rcp_base_unit;
  if (rcp_is_empty(symbol)) {
    symbol = rcp_span_of(dimension == RCP_TIME ? "ns" : rcp_nsys_is_trace(report) ? "B" : "KiB");
  }
  const rcp_unit *unit = rcp_find_unit(symbol);
  for (size_t i = 0; i < RCP_COUNT(sizes); i++) {
    if (rcp_equals(symbol, sizes[i].symbol)) unit = &sizes[i];
  }
  return unit && unit->dimension == dimension ? unit : NULL;
}

/* Counts, nanoseconds and bytes are whole, and all else has decimals. A CSV as nsys wrote it has no
   separators, and takes the fast path. */
static rcp_cell_reader *reader_of(const rcp_layout *layout, const rcp_field *field) {
  if (field->column == RCP_START && field->unit->shift == 6) return rcp_nsys_read_seconds;
  bool is_whole = field->dimension <= RCP_WHOLE ||
                  rcp_starts_with(rcp_span_of(field->unit->symbol), "ns") ||
                  !strcmp(field->unit->symbol, "B");
  return is_whole && layout->separator != ',' ? rcp_nsys_read_whole : rcp_read_number;
}

static void add_field(rcp_file *file, rcp_layout *layout, const title_cursor *cursor) {
  rcp_nsys_report report = rcp_nsys_report_in(layout);
  const known_title *title = find_title(cursor->name);
  rcp_field field = {.column = RCP_NO_COLUMN, .style = rcp_ends_with(cursor->name, "XYZ") ? 3 : 1};
  /* The extremes in the summary by size are no times. */
  if (title && !(report == RCP_NSYS_SIZE_SUMMARY && title->dimension == RCP_TIME)) {
    field.column = title->column == RCP_GPUTIME ? rcp_nsys_time_column(report) : title->column;
    field.dimension = title->dimension;
    field.unit = unit_of(cursor->unit, title->dimension, report);
    if (!field.unit) {
      rcp_fail(&file->error, RCP_EFORMAT, "`%.*s` is in \"%.*s\", which is no known unit.",
               RCP_QUOTE(cursor->name), RCP_QUOTE(cursor->unit));
      return;
    }
    field.is_rounded = field.column == RCP_BYTES;
    field.is_zero_unknown = field.column == RCP_BYTES || field.column == RCP_CORRELATION;
    field.read = title->read ? title->read : reader_of(layout, &field);
  }
  rcp_add_field(layout, cursor->name, field);
  if (field.column == RCP_DEVICE) rcp_bind_parsed(layout, RCP_DEVICE_NAME);
}

static bool parse_padded_row(rcp_row *row, const rcp_line *line) {
  rcp_line printed = rcp_as_printed(row->worker, line);
  return rcp_nsys_parse_row(row, &printed);
}

rcp_layout *rcp_nsys_layout(rcp_file *file, rcp_span header, rcp_nsys_report report) {
  title_cursor cursor = titles_of(header);
  bool is_text = !cursor.separator || cursor.separator == '|';
  bool is_padded = is_text && rcp_unpadded(header).end < header.end;
  rcp_layout *layout =
      rcp_new_layout(file, is_padded ? parse_padded_row : rcp_nsys_parse_row, cursor.separator);
  if (!layout) return NULL;
  layout->style = (int)report;
  layout->likeness = rcp_nsys_likeness;
  layout->has_patterns =
      (report == RCP_NSYS_GPU_TRACE || report == RCP_NSYS_API_TRACE) && cursor.separator == ',';
  while (next_title(&cursor)) add_field(file, layout, &cursor);
  rcp_bind_parsed(layout, RCP_KIND);
  rcp_bind_parsed(layout, RCP_CPUTIME);
  if (report == RCP_NSYS_MEMORY_SUMMARY) rcp_bind_parsed(layout, RCP_BYTES);
  if (rcp_is_bound(layout, RCP_BYTES) || report == RCP_NSYS_MIXED_SUMMARY) {
    rcp_bind_parsed(layout, RCP_DIRECTION);
  }
  if (rcp_nsys_is_trace(report)) rcp_bind_constant(layout, RCP_CALLS, 1);
  return rcp_file_failed(file) ? NULL : layout;
}

void rcp_nsys_take_rule(rcp_layout *layout, const rcp_line *rule) {
  if (layout->separator || !rcp_nsys_is_trace(rcp_nsys_report_in(layout))) return;
  rcp_span rest = rule->text;
  for (size_t i = 0; i < layout->fields.n; i++) {
    layout->fields.at[i].style = (int)rule->indent + (int)(rcp_take_word(&rest).at - rule->text.at);
  }
}
