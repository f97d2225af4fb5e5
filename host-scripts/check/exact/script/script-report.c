// SPDX-License-Identifier: MIT
/* Runs a script, and reports what came of it. */
#include "check/exact/script/script-report.h"

#include "check/exact/list/list-text.h"
#include "check/exact/real-cpu.h"

#define ATTEMPTS 3

static const struct {
	const char *claim, *before_part, *after_part, *if_none;
} wordings[TALLIES] = {
	[TALLY_ACCESSES] = { "accesses were right", "right accesses with ", "",
			     "it made no access" },
	[TALLY_ANSWERS] = { "answers were right", "right answers from ", "", "it gave no answer" },
	[TALLY_EVICTED] = { "faulted back with their last value", "",
			    " that faulted back with their last value",
			    "it evicted none of the guest's pages" },
	[TALLY_DISCARDED] = { "read as zero once discarded", "",
			      " that read as zero once discarded",
			      "it discarded none of the guest's pages" },
	[TALLY_MOVED] = { "pages that moved were followed by KVM",
			  "pages that KVM followed through ", "",
			  "it moved none of the guest's pages" },
	[TALLY_LOGGED] = { "writes were logged", "writes that were logged by ", "",
			   "it logged no write" },
	[TALLY_REFUSED] = { "forbidden accesses were refused", "accesses that were refused after ",
			    "", "it forbade no access" },
};

/* The host may move the pages, or be short of large folios, at any time. A failure stands. */
static int run_undisturbed(struct script *script, struct list_outcome *outcome, struct error *err)
{
	for (int attempt = 1;; attempt++) {
		*outcome = (struct list_outcome){};
		if (!step_list_run_fairly(script->exact, &script->list, LIST_STRICT, outcome, err))
			return 0;
		if (err->status != STATUS_INVALID || attempt == ATTEMPTS)
			return -1;
		exact_step(script->exact, "once more, after %s", err->text);
	}
}

enum status script_report(struct script *script, const char *part, enum tally tally)
{
	struct exact *exact = script->exact;
	struct list_outcome outcome;
	auto_free char *text = NULL;
	struct error err;

	exact_step(exact, "%s", part);
	if (!run_undisturbed(script, &outcome, &err)) {
		if (outcome.tally[tally]) {
			exact_count(exact, part, outcome.tally[tally], wordings[tally].claim,
				    "%s%s%s", wordings[tally].before_part, part,
				    wordings[tally].after_part);
			return STATUS_PASS;
		}
		error_set(&err, STATUS_SKIP, "%s", wordings[tally].if_none);
	}
	if (err.status == STATUS_FAIL && !exact->failed) {
		step_list_cut(&script->list, MAX(outcome.reached, 1));
		text = step_list_format(&script->list);
		exact_store_steps(exact, text, true);
	}
	exact_report(exact, part, &err);
	return err.status;
}
