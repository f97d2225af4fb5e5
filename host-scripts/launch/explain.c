// SPDX-License-Identifier: MIT
/* Decodes the traces in a result, and works out how to repeat its failure. */
#include "launch/explain.h"

#include "common/text.h"
#include "kernel/symbols.h"
#include "result/checks.h"
#include "scenario/matrix.h"
#include "support/interrupt.h"

void explain_traces(struct record *record, const char *tree)
{
	auto_free char *vmlinux = symbols_find(tree, json_get_text(record->result.host, "kernel"));
	struct named_lines *console = list_find(&record->result.console, LAB_NAME);
	struct progress *progress = &record->progress;
	struct error err;

	if (!vmlinux || interrupt_signal())
		return;
	if (symbols_annotate(vmlinux, &record->result.splat, progress, &err) ||
	    (console && symbols_annotate(vmlinux, &console->lines, progress, &err)))
		record_warning(record, "the trace has no files and lines: %s", err.text);
}

/* A splat fails the check of the log, which comes last. Alone, the check that caused it fails. */
static const struct check_result *first_culprit(const struct result *result)
{
	list_for_each(check, &result->checks)
		if (check->verdict.status == STATUS_FAIL ||
		    strv_contains(&check->notes, SPLAT_NOTE))
			return check;
	return NULL;
}

char *explain_how_to_repeat(const struct run_spec *spec, const struct result *result,
			    const char *folder)
{
	const struct check_result *culprit = first_culprit(result);
	auto_free char *seed = xasprintf("%.0f", result->seed.value);
	auto_strv struct strv argv = {}, overrides = {}, only = {};
	auto_free char *steps = xasprintf("%s/" SEQUENCES_CHECK STEPS_SUFFIX, folder ?: ".");
	struct run_spec shorter = *spec;

	/* One check alone may not reach what the whole run must. */
	strv_for_each(override, &spec->overrides)
		if (!culprit || !same_key(override, "probe.require"))
			strv_add(&overrides, override);
	if (culprit) {
		strv_add(&only, culprit->name);
		shorter.only = only;
		shorter.tier = spec_has_tier(spec, "soak") ? spec->tier : NULL;
	}
	shorter.overrides = overrides;
	shorter.seed = result->seed.known ? seed : NULL;
	shorter.label = NULL;
	if (culprit && culprit->steps && streq(culprit->name, SEQUENCES_CHECK)) {
		shorter.replay = steps;
		shorter.only = (struct strv){};
		shorter.tier = shorter.seed = NULL;
		shorter.duration = spec->replay ? spec->duration : NULL;
	}
	strv_add(&argv, "kvmpress");
	spec_to_arguments(&shorter, &argv);
	return strv_join(&argv);
}
