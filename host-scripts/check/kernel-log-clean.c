// SPDX-License-Identifier: MIT
/*
 * Did the host's kernel complain? It must have logged no splat during the checks or, in the lab,
 * since its boot. If no earlier check has aged and evicted a guest, this one does so first.
 */
#include "check/exact/exact.h"
#include "check/linux/churn.h"
#include "result/checks.h"

extern const struct check races;

static int run(struct checker *checker, struct error *err)
{
	struct kernel_log *log = &checker->run->log;

	if (!checker->any_pressure && scenario_is_bare(checker->run->plan->scenario)) {
		if (exact_run(checker, &races, err))
			return -1;
	} else if (!checker->any_pressure) {
		check_note_cpus(checker);
		if (churn(checker, (struct churn_order){ "thp-off", (double)checker->seconds },
			  err))
			return -1;
	}
	if (check_stop_guest(checker, err))
		return -1;
	kernel_log_conclude(log, checker->run->record);
	if (log->silenced_by)
		verdict_add(
			checker->run->findings, STATUS_INVALID,
			"the host's kernel has had %s before, so a clean log proves nothing\n  reboot it",
			log->silenced_by);
	check_expect(checker, STATUS_FAIL, "splats in the host's log", log->splats, "<=", 0,
		     "events");
	return 0;
}

const struct check kernel_log_clean = { LOG_CHECK, run,
					"any WARN, BUG, stall, or report from lockdep or KASAN" };
