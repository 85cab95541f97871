/* Follows the output of `nsys stats` from table to table. */
#include "formats/nsys/stats.h"

#include <stdlib.h>

#include "formats/common/printed.h"
#include "formats/common/shares.h"
#include "formats/common/titles.h"
#include "formats/format.h"
#include "input/padding.h"
#include "input/signs.h"
#include "table/cells.h"
#include "table/number_survey.h"
#include "table/walk.h"

typedef struct {
  rcp_layout *layout; /* NULL outside a table that we read */
  size_t margin;      /* where its rule ends, or 0 until there is one */
  bool has_run, has_rows;
  bool is_json; /* and its list is still open */
  int kinds;    /* of the rows so far */
  rcp_shares shares;
} table_state;

/* A row of a memory summary, which waits for the summary by size. */
typedef struct {
  int run;
  double name, calls;
  size_t bytes_cell; /* in the file's `staged` */
} operation;

typedef struct {
  rcp_file *file;
  rcp_nsys_runs runs;
  RCP_VECTOR(operation) operations;
  table_state table;
  rcp_number_survey numbers;
  rcp_nsys_json json;
  rcp_nsys_unread unread;
} stats_parser;

/* How far back a size looks for its operation, which keeps a file of many runs linear. */
enum { MAX_OPEN_OPERATIONS = 16384 };

static const char *const signs[] = {"Time (%) Total Time",
                                    "Total (*) Count",
                                    "Total (*) Operations",
                                    "Total Operations Average",
                                    "Start (*) Duration (*) CorrId",
                                    "Start (*) End (*) Duration (*) DurChild",
                                    "Start * (*) Duration (*) Name Result",
                                    NULL};

/* `Processing [app.sqlite] with [/opt/nsys/reports/nvtx_sum.py]...` */
static bool take_database(rcp_span *line, rcp_span *database) {
  if (!rcp_skip_past(line, "Processing [")) return false;
  *database = rcp_take_until(line, ']');
  return rcp_skip(line, " with [");
}

static bool says_no_kernels(rcp_span line) {
  return rcp_skip_past(&line, "SKIPPED:") && rcp_contains(line, "not contain CUDA kernel data");
}

static bool sniff(rcp_span line) {
  if (rcp_nsys_report_of(line) || rcp_nsys_is_json_member(line) || rcp_nsys_lacks_units(line))
    return true;
  line = rcp_unquoted(line);
  rcp_span script = line, database;
  return take_database(&script, &database) || says_no_kernels(line) || rcp_nsys_is_unread(line) ||
         (rcp_first(line) == '[' && rcp_ends_with(line, "' stats report"));
}

static void leave_table(stats_parser *parser) {
  const rcp_layout *layout = parser->table.layout;
  bool is_read = parser->table.has_run || !parser->table.has_rows;
  if (layout && is_read && rcp_is_bound(layout, RCP_PERCENT)) {
    rcp_check_shares(parser->file, &parser->table.shares, 0.1);
  }
  if (layout && parser->table.has_run && parser->table.is_json) {
    rcp_add_loss(parser->file, "A list of JSON breaks off before its end.");
  }
  if (parser->table.has_run) rcp_nsys_current_run(&parser->runs)->kinds |= parser->table.kinds;
  parser->table = (table_state){0};
  parser->file->bulk = NULL;
}

/* A trace and a summary of one run list the same work, and the first is kept. */
static void choose_run(stats_parser *parser, rcp_nsys_report report) {
  table_state *table = &parser->table;
  table->has_run = rcp_nsys_choose_run(&parser->runs, report);
  if (table->has_run && report != RCP_NSYS_SIZE_SUMMARY) {
    table->layout->style |= rcp_nsys_current_run(&parser->runs)->kinds;
  }
}

static int kinds_of_trace(rcp_nsys_report report) {
  if (report == RCP_NSYS_API_TRACE) return RCP_NSYS_KIND_BIT(RCP_KIND_API);
  if (report == RCP_NSYS_RANGE_TRACE) return RCP_NSYS_KIND_BIT(RCP_KIND_RANGE);
  return RCP_NSYS_GPU_KINDS;
}

/* Most launches take less than the last decimal of a second, and so are printed as 0.0000. */
static void check_resolution(stats_parser *parser, const rcp_line *header, rcp_nsys_report report) {
  const rcp_layout *layout = parser->table.layout;
  for (size_t i = 0; i < layout->fields.n; i++) {
    const rcp_field *field = &layout->fields.at[i];
    if (field->column != rcp_nsys_time_column(report) || field->unit->shift < 6) continue;
    rcp_add_problem(parser->file, rcp_nsys_is_trace(report) ? RCP_LOSS : RCP_REMARK, header,
                    rcp_span_of("nsys rounds times in seconds to 100 us. Use `--timeunit nsec`."));
  }
}

static void take_header(stats_parser *parser, const rcp_line *header, rcp_nsys_report report) {
  leave_table(parser);
  parser->unread.awaits_header = false;
  if (report == RCP_NSYS_SIZE_SUMMARY) {
    rcp_nsys_note_unread_report(&parser->unread, "cuda_gpu_mem_size_sum");
  }
  parser->table.layout = rcp_nsys_layout(parser->file, header->text, report);
  const rcp_layout *layout = parser->table.layout;
  /* Only at the end of an aligned summary can a name have spaces. */
  if (layout && (layout->separator || rcp_nsys_is_trace(report)
                     ? !rcp_is_bound(layout, RCP_METHOD)
                     : layout->fields.at[layout->fields.n - 1].column != RCP_METHOD)) {
    rcp_add_damage(parser->file, header, "The header does not end with a column of names.");
    parser->table.layout = NULL;
  }
  rcp_detect_notation(parser->file, &parser->numbers, parser->table.layout);
  if (!parser->table.layout || report == RCP_NSYS_CALL_SUMMARY) return;
  choose_run(parser, report);
  check_resolution(parser, header, report);
  if (!rcp_nsys_is_trace(report)) return;
  parser->table.kinds = kinds_of_trace(report);
  parser->file->bulk = parser->table.layout;
}

static void await_size(stats_parser *parser, const rcp_row *row) {
  size_t slot = 0;
  while (row->layout->parsed.at[slot] != RCP_BYTES) slot++;
  operation waiting = {parser->file->run, row->cells[RCP_METHOD].number,
                       row->cells[RCP_CALLS].number, parser->file->staged.n + slot};
  rcp_allocated(row->worker, RCP_PUSH(parser->operations, waiting));
}

static void give_size(stats_parser *parser, const rcp_cell *cells) {
  size_t count = parser->operations.n;
  for (size_t i = count; i-- > 0 && count - i <= MAX_OPEN_OPERATIONS;) {
    const operation *waiting = &parser->operations.at[i];
    if (waiting->run == parser->file->run && waiting->name == cells[RCP_METHOD].number &&
        waiting->calls == cells[RCP_CALLS].number) {
      parser->file->staged.at[waiting->bytes_cell] = cells[RCP_BYTES];
      return;
    }
  }
}

/* Returns whether the row is kept. */
static bool place_summary_row(stats_parser *parser, rcp_row *row) {
  table_state *table = &parser->table;
  rcp_nsys_report report = rcp_nsys_report_in(table->layout);
  rcp_span name = rcp_text_span(row->worker->pool, (rcp_text)row->cells[RCP_METHOD].number);
  rcp_kind kind = (rcp_kind)row->cells[RCP_KIND].number;
  if (!table->has_run) {
    while (rcp_first(name) == '_') name.at++;
    rcp_span rest = name;
    if (!(rcp_skip(&rest, "cuda") || rcp_skip(&rest, "cu")) || !rcp_is_upper(rcp_first(rest))) {
      row->flaw[0] = 0;
      rcp_nsys_note_unread_report(&parser->unread, "osrt_sum, or one like it,");
      leave_table(parser);
      return false;
    }
    choose_run(parser, report);
    if (!table->has_run || (table->layout->style & RCP_NSYS_KIND_BIT(kind))) return false;
  }
  if (report == RCP_NSYS_SIZE_SUMMARY) {
    give_size(parser, row->cells);
    return false;
  }
  if (report == RCP_NSYS_MEMORY_SUMMARY) await_size(parser, row);
  table->kinds |= RCP_NSYS_KIND_BIT(kind);
  rcp_nsys_count_launches(&parser->runs, kind, name, row->cells[RCP_CALLS].number);
  return true;
}

/* nsys pads each row to the end of the rule. What follows that padding is not the row's, and for a
   range, which may have any name, nothing but this tells. */
static bool passes_margin(const table_state *table, const rcp_line *line) {
  rcp_span rest = line->text;
  if (table->layout->separator || table->margin <= line->indent) return false;
  rcp_span within = rcp_take_characters(&rest, table->margin - line->indent);
  return !rcp_is_empty(rest) &&
         (rcp_ends_with(within, "  ") || rcp_ends_with(within, RCP_ELLIPSIS) ||
          rcp_nsys_report_in(table->layout) == RCP_NSYS_RANGE_SUMMARY);
}

static rcp_line_role take_summary_row(stats_parser *parser, const rcp_line *line) {
  table_state *table = &parser->table;
  rcp_row *row = rcp_begin_row(parser->file, table->layout);
  if (!row) return RCP_NOTE_LINE;
  bool keep = table->layout->parse(row, line), is_read = keep || !row->flaw[0];
  table->has_rows |= is_read;
  if (keep && passes_margin(table, line)) rcp_reject(row, RCP_MIXED_NAME);
  if (is_read) keep &= rcp_add_share(&table->shares, row, line);
  keep = keep && !rcp_file_failed(parser->file) && place_summary_row(parser, row);
  rcp_line_role role = rcp_end_line(parser->file, keep, line);
  if (!is_read && role == RCP_TABLE_LINE) rcp_lose_share(&table->shares);
  return role;
}

/* Dashes, with the gaps, bars or corners between columns. */
static bool is_rule(rcp_span line) {
  bool has_gap = false;
  for (const char *at = line.at; at < line.end; at++) {
    if (!strchr("-+|: \t", *at)) return false;
    has_gap |= *at != '-';
  }
  return has_gap && rcp_contains(line, "---");
}

/* Ranks that share a log print their titles among each other's rows. */
static bool is_title(rcp_span line) {
  return rcp_last(line) == ':' &&
         (rcp_starts_with(line, "** ") || rcp_contains(line, " Statistics"));
}

static rcp_line_role take_table_line(stats_parser *parser, const rcp_line *line,
                                     const rcp_line *printed) {
  table_state *table = &parser->table;
  rcp_span dashes = printed->text;
  if (!table->margin && !table->has_rows && rcp_skip_past(&dashes, " ---")) {
    rcp_line rule = is_rule(printed->text) ? *printed : rcp_line_from(printed, dashes.at - 3);
    if (is_rule(rule.text)) {
      table->margin = rule.indent + rcp_length(rule.text);
      rcp_nsys_take_rule(table->layout, &rule);
      return RCP_TABLE_LINE;
    }
  }
  if (is_rule(printed->text) || is_title(printed->text)) return RCP_NOTE_LINE;
  if (rcp_nsys_is_trace(rcp_nsys_report_in(table->layout))) {
    return rcp_parse_row(parser->file, table->layout, line);
  }
  return take_summary_row(parser, line);
}

/* False unless the line is a header, of whichever table. */
static bool take_any_header(stats_parser *parser, const rcp_line *line) {
  if (rcp_nsys_lacks_units(line->text)) {
    rcp_fail(
        &parser->file->error, RCP_EFORMAT,
        "The header of this report of `nsys stats` has no units. Print it without `nohdrunit`.");
    return true;
  }
  rcp_nsys_report report = rcp_nsys_report_of(line->text);
  if (report) {
    take_header(parser, line, report);
    return true;
  }
  if (rcp_nsys_is_row(line->text) || rcp_find_sign(line->text, signs) ||
      (!rcp_nsys_is_header(line->text) && !rcp_holds_header(line->text))) {
    return false;
  }
  leave_table(parser);
  rcp_nsys_note_other_header(&parser->unread, line->text);
  return true;
}

/* The program may print JSON too, which gives no table. */
static rcp_line_role take_json_line(stats_parser *parser, const rcp_line *line) {
  rcp_nsys_json *json = &parser->json;
  rcp_nsys_json_event event = rcp_nsys_take_json(json, parser->file->worker, line);
  if (event == RCP_NSYS_JSON_ROW && json->n_objects == 1 &&
      take_any_header(parser, &json->header)) {
    parser->table.is_json = true;
    parser->file->bulk = NULL;
  }
  if (!parser->table.is_json) return event ? RCP_NOTE_LINE : RCP_FOREIGN_LINE;
  if (event == RCP_NSYS_JSON_ROW && parser->table.layout) {
    return take_table_line(parser, &json->row, &json->row);
  }
  if (event == RCP_NSYS_JSON_START || event == RCP_NSYS_JSON_END) {
    if (event == RCP_NSYS_JSON_END) parser->table.is_json = false;
    leave_table(parser);
    return RCP_TITLE_LINE;
  }
  return event ? RCP_NOTE_LINE : RCP_FOREIGN_LINE;
}

static rcp_line_role take_line(void *context, const rcp_line *line) {
  stats_parser *parser = context;
  rcp_line_role role = take_json_line(parser, line);
  if (role != RCP_FOREIGN_LINE) return role;
  rcp_line printed = rcp_as_printed(parser->file->worker, line);
  rcp_span script = printed.text, database;
  bool is_row = rcp_nsys_is_row(printed.text);
  if (!is_row && take_database(&script, &database)) {
    leave_table(parser);
    /* Ranks that share a log announce their reports in any order. */
    if (rcp_intern(parser->file->worker, database) == parser->runs.database) {
      rcp_nsys_end_report(&parser->unread, &parser->runs);
    }
    rcp_nsys_note_source(&parser->runs, database, script);
    rcp_nsys_note_script(&parser->unread, script);
    rcp_nsys_take_unread(&parser->unread, &parser->runs, &printed);
    return RCP_TITLE_LINE;
  }
  if (take_any_header(parser, line)) return RCP_TITLE_LINE;
  if ((!is_row || !parser->table.layout) &&
      rcp_nsys_take_unread(&parser->unread, &parser->runs, &printed)) {
    return RCP_NOTE_LINE;
  }
  if (!parser->table.layout || parser->table.is_json ||
      (!is_row && rcp_find_sign(line->text, signs))) {
    return RCP_FOREIGN_LINE;
  }
  return take_table_line(parser, line, &printed);
}

static void parse(rcp_file *file) {
  stats_parser parser = {.file = file, .numbers.tool_writes_tabs = true};
  size_t n_segments = file->segments.n;
  rcp_nsys_runs_init(&parser.runs, file);
  rcp_walk_lines(file, rcp_nsys_is_row, take_line, &parser);
  leave_table(&parser);
  rcp_nsys_end_report(&parser.unread, &parser.runs);
  bool has_result = file->segments.n > n_segments;
  for (size_t i = 0; i < parser.runs.runs.n; i++) {
    const rcp_nsys_run *run = &parser.runs.runs.at[i];
    has_result |= run->kinds || run->lacks_kernels;
  }
  if (!has_result && parser.unread.cause[0]) {
    rcp_fail(&file->error, RCP_EUNREAD, "%s", parser.unread.cause);
  }
  rcp_nsys_runs_finish(&parser.runs);
  free(parser.operations.at);
  free(parser.json.keys.at);
  free(parser.json.values.at);
}

const rcp_format rcp_nsys_stats_format = {
    .name = "nsys-stats",
    .description = "the output of `nsys stats`",
    .readers = {"readCUDAProfile"},
    .sniff = sniff,
    .signs = signs,
    .parse = parse,
    .is_printed = true,
};
