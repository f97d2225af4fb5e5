// SPDX-License-Identifier: MIT
/*
 * Does the guest's data survive aging and eviction? The guest rewrites and verifies every value
 * under the churn that churn.c describes: with small pages, then with dirty logging on, and then
 * with transparent huge pages.
 */
#include "check/linux/churn.h"
#include "host/settings.h"
#include "kernelfs/pagemap.h"

#define LEAST_THPS 8

static int run(struct checker *checker, struct error *err)
{
	double each = (double)checker->seconds / 3;

	check_note_cpus(checker);
	if (churn(checker, (struct churn_order){ "thp-off", each }, err) ||
	    churn(checker, (struct churn_order){ "dirty-log", each, .dirty_logging = true }, err))
		return -1;
	if (access(THP_ENABLED, F_OK)) {
		check_leave_out(checker, "thp-on", "this kernel has no THP on this machine");
		return 0;
	}
	if (huge_page_size() > checker->run->plan->guest_memory / LEAST_THPS) {
		check_leave_out(checker, "thp-on", "a THP of %s is too large for this guest",
				format_size(huge_page_size()).s);
		return 0;
	}
	if (thp_set(&checker->run->host.journal, "always", err) ||
	    churn(checker, (struct churn_order){ "thp-on", each, .huge_pages = true }, err))
		return -1;
	/* The checks that follow expect small pages. */
	return check_stop_guest(checker, err);
}

const struct check data_survives = { "data-survives", run,
				     "values that memcached loses under aging and eviction",
				     .own_phases = true };
