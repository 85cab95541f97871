#include "analysis/lanes.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEW_ENTRIES = 16 };

static void insertion_sort(rcp_lane_entry *entries, size_t n) {
  for (size_t i = 1; i < n; i++) {
    if (entries[i - 1].key <= entries[i].key) continue;
    rcp_lane_entry entry = entries[i];
    size_t to = i;
    for (; to > 0 && entries[to - 1].key > entry.key; to--) entries[to] = entries[to - 1];
    entries[to] = entry;
  }
}

/* Moves only the entries that are out of place, which in a trace are few. The later of the two
   sorted runs is never the longer, so that is the one to be set aside. */
static void merge(rcp_lane_entry *entries, size_t middle, size_t n, rcp_lane_entry *spare) {
  size_t to = middle;
  while (to < n && entries[to].key < entries[middle - 1].key) to++;
  size_t right = to - middle;
  if (right == 0) return;
  memcpy(spare, entries + middle, right * sizeof *spare);
  for (size_t left = middle; right > 0;) {
    entries[--to] =
        left > 0 && entries[left - 1].key > spare[right - 1].key ? entries[--left] : spare[--right];
  }
}

bool rcp_sort_lane(rcp_lane lane) {
  rcp_lane_entry *spare = malloc((lane.n / 2 + 1) * sizeof *spare); /* free until it is touched */
  if (!spare) return false;
  for (size_t from = 0; from < lane.n; from += FEW_ENTRIES) {
    insertion_sort(lane.at + from, lane.n - from < FEW_ENTRIES ? lane.n - from : FEW_ENTRIES);
  }
  for (size_t width = FEW_ENTRIES; width < lane.n; width *= 2) {
    for (size_t from = 0; from + width < lane.n; from += 2 * width) {
      merge(lane.at + from, width, lane.n - from < 2 * width ? lane.n - from : 2 * width, spare);
    }
  }
  free(spare);
  return true;
}

/* Counts the rows of each lane, and returns their total. */
static size_t count_rows(rcp_lanes *lanes, rcp_lane_rows rows) {
  size_t total = 0;
  for (size_t row = 0; row < rows.n_rows; row++) {
    int lane = rows.lane[rows.activity[row] - 1];
    if (!lane) continue;
    lanes->at[lane - 1].n++;
    total++;
  }
  return total;
}

static void deal_rows(rcp_lanes *lanes, rcp_lane_rows rows) {
  rcp_lane_entry *room = lanes->storage;
  for (int i = 0; i < lanes->n; i++) {
    lanes->at[i].at = room;
    room += lanes->at[i].n;
    lanes->at[i].n = 0;
  }
  for (size_t row = 0; row < rows.n_rows; row++) {
    int activity = rows.activity[row] - 1;
    if (!rows.lane[activity] || !isfinite(rows.key[row])) continue;
    rcp_lane *lane = &lanes->at[rows.lane[activity] - 1];
    double key = rows.key[row] + (rows.offset ? rows.offset[activity] : 0);
    lane->at[lane->n++] = (rcp_lane_entry){key, (int)row, activity};
  }
}

bool rcp_sort_into_lanes(rcp_lanes *lanes, rcp_lane_rows rows) {
  lanes->at = calloc((size_t)rows.n_lanes + 1, sizeof *lanes->at);
  if (!lanes->at) return false;
  lanes->n = rows.n_lanes;
  lanes->storage = malloc((count_rows(lanes, rows) + 1) * sizeof(rcp_lane_entry));
  if (!lanes->storage) return false;
  deal_rows(lanes, rows);
  for (int i = 0; i < lanes->n; i++) {
    if (!rcp_sort_lane(lanes->at[i])) return false;
  }
  return true;
}

void rcp_lanes_free(rcp_lanes *lanes) {
  free(lanes->at);
  free(lanes->storage);
  *lanes = (rcp_lanes){0};
}

size_t rcp_lane_seek(rcp_lane lane, double key, size_t guess) {
  size_t low = guess < lane.n ? guess : lane.n, high = low;
  for (size_t step = 1; low > 0 && lane.at[low - 1].key >= key; step *= 2) {
    high = low - 1;
    low -= step < low ? step : low;
  }
  for (size_t step = 1; high < lane.n && lane.at[high].key < key; step *= 2) {
    low = high + 1;
    high += step < lane.n - high ? step : lane.n - high;
  }
  while (low < high) {
    size_t middle = low + (high - low) / 2;
    if (lane.at[middle].key < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}
