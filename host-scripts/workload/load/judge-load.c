// SPDX-License-Identifier: MIT
/* Judges a load: whether its values came back right, and whether it read any. */
#include <math.h>

#include "workload/load/load.h"

#define DEVIATIONS 6

static const char *first_example(const struct strv *keys)
{
	return strv_first(keys) ?: "(no key given)";
}

/* The most misses among @gets that @dropped of the stored keys can cause. */
static double misses_explained(const struct load_phase *load, double gets, double dropped)
{
	double keys = (double)MAX(load->stored_keys, 1);
	double in_step = (double)clients_in_step(&load->flags), mean = gets * dropped / keys;

	if (!dropped)
		return 0;
	switch (load->flags.pattern.get) {
	case 'R':
		return mean + DEVIATIONS * (sqrt(mean * in_step) + in_step);
	case 'S':
	case 'P':
		/* Each pass meets each dropped key once. Under --test-time, some are ahead. */
		return dropped * in_step * ceil(gets / in_step / keys + 1) *
		       (load->flags.test_time ? 2 : 1);
	default:
		/* One popular key may account for any number. */
		return gets;
	}
}

/* Damage to an item can look like an expiry, so those count only if the scenario sets any. */
static void judge_misses(const struct job *job, struct verdict *verdict)
{
	const struct load_phase *load = load_of(job->phase);
	const struct load_report *report = job->own;
	const struct number expired = load->may_expire ? report->expired : number_count(0);
	double misses = report->totals.stored_misses.value,
	       dropped = report->evicted.value + expired.value;
	double explained = misses_explained(load, report->totals.stored_gets.value, dropped);
	const char *key = first_example(&report->totals.missing_examples);

	if (misses <= explained)
		return;
	if (!report->evicted.known || !expired.known)
		job_object(
			job, verdict, STATUS_INVALID,
			"%.0f gets of stored keys missed, such as %s, and memcached could not be asked why",
			misses, key);
	else
		job_object(
			job, verdict, STATUS_FAIL,
			"%.0f gets of stored keys missed, such as %s; the %.0f items that memcached evicted or expired explain at most %.0f",
			misses, key, dropped, explained);
}

void load_judge_data(const struct job *job, struct verdict *verdict)
{
	const struct load_totals *totals = &((const struct load_report *)job->own)->totals;
	double corrupt = totals->corrupt.value, errors = totals->errors.value;

	if (corrupt > 0)
		job_object(job, verdict, STATUS_FAIL,
			   "%.0f value%s came back corrupt; the first is %s", corrupt,
			   plural(corrupt == 1), first_example(&totals->corrupt_examples));
	if (errors > 0)
		job_object(job, verdict, STATUS_FAIL,
			   "memcached refused %.0f request%s (its console log says why)", errors,
			   plural(errors == 1));
	judge_misses(job, verdict);
}

void load_judge_work(const struct job *job, struct verdict *verdict, evidence_list *list)
{
	const struct load_report *report = job->own;

	if (!job_evidence(job, list,
			  (struct evidence){ "hits", (uint64_t)report->totals.hits.value, ">", 0,
					     "keys" }))
		job_object(
			job, verdict, STATUS_INVALID,
			"no get hit, so nothing was read back\n  store the same keys in an earlier phase");
}
