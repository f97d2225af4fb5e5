// SPDX-License-Identifier: MIT
/* Sets up the process's one kdamond, and reads its answers from the tracepoint damon_aggregated. */
#include "check/exact/aging/damon-sample.h"

#include "common/file.h"
#include "driver/kdamond.h"
#include "probe/ring.h"

#define HOUR_US (3600 * UINT64_C(1000000))
#define CONTEXT KDAMONDS "/" KDAMOND_CONTEXT
#define SCHEME KDAMOND_CONTEXT "schemes/0/"
#define LEAST_REGIONS 3
#define RING_SIZE (128 * KIB)

/* Where its record has them. */
enum {
	FIELD_START = 24,
	FIELD_END = 32,
	FIELD_ACCESSES = 40,
};

static struct {
	struct damon_order order; /* that sysfs holds, unless its count is 0 */
	int answers[DAMON_MOST_PAGES];
	pid_t kdamond;
	struct tracepoint aggregated;
	struct rings rings;
} damon;

/* Returns the index of the first that is no lower. */
static size_t find_address(uint64_t address)
{
	size_t low = 0, high = damon.order.count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (damon.order.addresses[middle] < address)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static void take_region(void *unused, size_t cpu, const struct perf_event_header *record)
{
	const struct trace_sample *sample = (const void *)record;

	if (record->type != PERF_RECORD_SAMPLE || (pid_t)sample->tid != damon.kdamond)
		return;
	for (size_t i = find_address(trace_sample_field(sample, FIELD_START));
	     i < find_address(trace_sample_field(sample, FIELD_END)); i++)
		damon.answers[i] = !!(uint32_t)trace_sample_field(sample, FIELD_ACCESSES);
}

int damon_check(struct exact *exact, struct error *err)
{
	*err = exact->no_damon;
	if (err->status || damon.rings.maps)
		return -!!err->status;
	if (!tracepoint_open(&damon.aggregated, "damon/damon_aggregated", &ring_attributes, err) &&
	    !rings_map(&damon.rings, RING_SIZE, &damon.aggregated, take_region, NULL, err))
		return 0;
	exact->no_damon = *err;
	return -1;
}

/* A kernel that has "dests" can also filter by the accessed bit in a process's addresses. */
static int add_migration(const struct exact *exact, struct error *err)
{
	if (access(KDAMONDS "/" SCHEME "dests", F_OK))
		return error_set(err, STATUS_SKIP, "it needs Linux 6.17 or later");
	if (kdamond_set(err, UINT32_MAX, SCHEME "access_pattern/sz/max") ||
	    kdamond_set(err, UINT32_MAX, SCHEME "access_pattern/nr_accesses/max") ||
	    kdamond_set(err, UINT32_MAX, SCHEME "access_pattern/age/max") ||
	    file_write(AT_FDCWD, KDAMONDS "/" SCHEME "action", "migrate_cold", err) ||
	    kdamond_set(err, exact->other_node, SCHEME "target_nid") ||
	    kdamond_set(err, 1, SCHEME "ops_filters/nr_filters") ||
	    file_write(AT_FDCWD, KDAMONDS "/" SCHEME "ops_filters/0/type", "young", err) ||
	    file_write(AT_FDCWD, KDAMONDS "/" SCHEME "ops_filters/0/matching", "Y", err))
		return kdamond_explain(err);
	return 0;
}

static int configure(const struct exact *exact, const struct damon_order *order, struct error *err)
{
	if (kdamond_create(HOUR_US, MAX(order->count, LEAST_REGIONS), 1, err) ||
	    kdamond_set(err, 1, KDAMOND_CONTEXT "schemes/nr_schemes"))
		return kdamond_explain(err);
	/* Before this file came, a kdamond waited for its whole interval, however a sleep ended. */
	if (access(KDAMONDS "/" SCHEME "apply_interval_us", F_OK))
		return error_set(err, STATUS_SKIP,
				 "a kdamond can be held to one sample only from Linux 6.7 on");
	if (order->physical && file_write(AT_FDCWD, CONTEXT "operations", "paddr", err))
		return error_set(err, STATUS_SKIP, "this kernel lacks CONFIG_DAMON_PADDR");
	if (order->migrates && add_migration(exact, err))
		return -1;
	return kdamond_set_target(0, getpid(), order->count, err) ? kdamond_explain(err) : 0;
}

/* Each write to sysfs takes long in an emulator, so only what differs is written. */
static int set_order(const struct exact *exact, const struct damon_order *order, struct error *err)
{
	bool alike = damon.order.count == order->count && damon.order.physical == order->physical &&
		     damon.order.migrates == order->migrates;

	damon.order.count = 0;
	if (!alike && configure(exact, order, err))
		return -1;
	for (size_t i = 0; i < order->count; i++) {
		uint64_t start = order->addresses[i];

		if ((!alike || damon.order.addresses[i] != start) &&
		    kdamond_set_region(0, i, start, start + getpagesize(), err))
			return kdamond_explain(err);
	}
	damon.order = *order;
	return 0;
}

/* Only its sleep between the two halves of a sample has the state I. */
static int await_sleep(const struct exact *exact, struct error *err)
{
	auto_free char *path = xasprintf("/proc/%d/stat", damon.kdamond);

	for (uint64_t start = clock_ns(); seconds_since(start) < exact->patience; sleep_ms(1)) {
		auto_free char *stat = file_read(AT_FDCWD, path);

		if (strstr(stat ?: "", ") I "))
			return 0;
	}
	return error_set(err, STATUS_INVALID, "the kdamond does not finish taking its samples");
}

int damon_begin(struct exact *exact, const struct damon_order *order, struct error *err)
{
	struct error later;

	if (set_order(exact, order, err) || (damon.kdamond = kdamond_start(err)) < 0)
		return -1;
	if (!await_sleep(exact, err))
		return 0;
	damon_end(&later);
	return -1;
}

int damon_end(struct error *err)
{
	int result = kdamond_stop(KDAMONDS, err);

	memset(damon.answers, -1, sizeof(damon.answers));
	rings_drain(&damon.rings);
	return result;
}

int damon_answer(uint64_t address)
{
	size_t index = find_address(address);

	return index < damon.order.count && damon.order.addresses[index] == address ?
		       damon.answers[index] :
		       -1;
}
