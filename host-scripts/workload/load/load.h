/* SPDX-License-Identifier: MIT */
/* The workload "load": kvmpress-load against a memcached in the guest. Its files share this. */
#ifndef WORKLOAD_LOAD_LOAD_H
#define WORKLOAD_LOAD_LOAD_H

#include "common/histogram.h"
#include "loadgen/memcached/options.h"
#include "result/refaults.h"
#include "workload/workload.h"

#define MEMCACHED_SOCKET "/var/run/memcached/memcached.sock"
#define MEMCACHED_KEY "memcached.args"

extern const struct workload load_workload;

#define for_each_load(it, work)            \
	list_for_each(it, &(work)->phases) \
		if ((it)->workload == &load_workload)

/* phase.own */
struct load_phase {
	struct load_options flags; /* they point into the phase's argv */

	/* The cache as this phase finds it, or as it leaves it if it writes too. */
	double items, slab_bytes, value_size;
	double evicted_share; /* of the items stored, those that do not fit into memcached */
	uint64_t stored_keys; /* of those that it reads, the ones surely stored before it */
	bool may_expire;
	bool stores_all; /* it is sure to store every key of its range */
};

static inline struct load_phase *load_of(const struct phase *phase)
{
	return phase->own;
}

/* As kvmpress-load reports them each second. Those from ops to seconds are always there. */
struct load_totals {
	struct number ops, hits, misses, errors, stored_gets, stored_misses, seconds;
	struct number corrupt, ops_per_sec;
	struct number latency_avg_ms, latency_p50_ms, latency_p99_ms, latency_p999_ms,
		latency_max_ms;
	struct strv corrupt_examples, missing_examples;
};

/* job.own */
struct load_report {
	char *engine;
	struct number seed;
	struct load_totals totals; /* nothing in them is known before the first report */
	bool has_latencies;	   /* they come with the last one */
	struct histogram latencies;
	json_t *rows;  /* of the hot and the cold gets, with the latencies; or NULL */
	json_t *stats; /* memcached's own, afterwards; NULL until then */
	struct number evicted, expired; /* the items that those say it dropped */
};

/* plan-load.c */
int load_plan(struct workplan *work, struct phase *phase, const char *line, struct error *err);

/* server-load.c */
int load_plan_server(struct workplan *work, struct error *err);
/* Takes a flag with a value out of memcached's @args, however spelt. Says whether it was there. */
bool memcached_args_drop(struct strv *args, const char *letter, const char *name);

/* footprint-load.c */
/* The size that memcached's -I bounds. */
uint64_t item_size(uint64_t key_length, uint64_t value_size);
/* An item's share of a slab page, averaged over the sizes that @load stores. */
double item_cost(const struct load_options *load);
uint64_t hash_table_size(uint64_t items);
/* What malloc() adds to that many bytes of slab pages, in a guest with pages of @page_size. */
uint64_t slab_slack(uint64_t slabs, uint64_t page_size);
uint64_t longest_key(const struct load_options *load);
double mean_value_size(const struct load_options *load);

/* fit-load.c */
int load_fit(struct fit *fit, const struct workplan *work, struct error *err);

/* expect-load.c */
/* How many clients ask for the same keys in step. They share each fault, and each miss. */
uint64_t clients_in_step(const struct load_options *load);
/* The share of uniform gets that miss, as their keys were never stored or have been evicted. */
double expect_miss_share(const struct phase *phase);
/* The pages swapped in for each hit, if the host keeps exactly the most popular items. */
double expect_swap_ins_per_hit(const struct phase *phase, uint64_t limit, uint64_t page_size);
/* The same if it keeps items at random. */
double blind_swap_ins_per_hit(const struct phase *phase, uint64_t limit, uint64_t page_size);

/* report-load.c */
int load_take_report(struct job *job, const json_t *message, struct error *err);
void load_free_report(struct job *job);
void load_record(const job_list *jobs, struct record *record, struct phase_result *about);
struct number load_percentile_ms(const struct histogram *latencies, double percent);

/* skew-load.c */
void load_record_skew(const job_list *jobs, struct result *result, struct phase_result *about);

/* judge-load.c */
void load_judge_data(const struct job *job, struct verdict *verdict);
void load_judge_work(const struct job *job, struct verdict *verdict, evidence_list *list);

#endif
