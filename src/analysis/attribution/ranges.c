#include "analysis/attribution/ranges.h"

#include "analysis/joins.h"

/* A longer path grows no further, since each range within it would repeat it. */
enum { MAX_PATH_SIZE = 1 << 13 };

static rcp_text extend_path(rcp_worker *worker, rcp_text outer, rcp_text name) {
  rcp_span start = rcp_text_span(worker->pool, outer);
  if (rcp_length(start) > MAX_PATH_SIZE) return outer;
  rcp_bytes *path = &worker->scratch;
  path->n = 0;
  bool is_built = rcp_append(path, start) && RCP_PUSH(*path, '/') &&
                  rcp_append(path, rcp_text_span(worker->pool, name));
  return rcp_allocated(worker, is_built) ? rcp_intern(worker, rcp_view(*path)) : name;
}

static void name_annotations(const rcp_scopes *scopes, bool of_autograd, rcp_text *paths) {
  const rcp_records *records = scopes->records;
  for (size_t i = 0; i < scopes->annotations.n && !records->worker->pool->halt; i++) {
    const rcp_scope *scope = &scopes->annotations.at[i], *outer = scope->parent;
    if (paths[scope->row] || rcp_is_autograd_thread(scopes, scope->extent.thread) != of_autograd) {
      continue;
    }
    if (!outer && of_autograd) {
      outer =
          rcp_innermost(&scopes->annotations, rcp_on_thread(scope->extent, scopes->main_thread));
    }
    rcp_text name = rcp_text_at(records, RCP_METHOD, scope->row);
    paths[scope->row] = outer ? extend_path(records->worker, paths[outer->row], name) : name;
  }
}

void rcp_join_ranges(const rcp_scopes *scopes) {
  rcp_records *records = scopes->records;
  rcp_text *paths = scopes->annotations.n ? rcp_writable(records, RCP_RANGE) : NULL;
  if (!paths) return;
  name_annotations(scopes, false, paths);
  name_annotations(scopes, true, paths);
  for (size_t row = records->first; row < records->past && !rcp_halted_at(records, row); row++) {
    if (rcp_kinds[rcp_kind_of(records, row)].on_stream || paths[row]) continue;
    const rcp_scope *around = rcp_annotation_around(scopes, rcp_extent_of(records, row));
    if (around) paths[row] = paths[around->row];
  }
  rcp_pass_to_launched(records, RCP_RANGE);
}
