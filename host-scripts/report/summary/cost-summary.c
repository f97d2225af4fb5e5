// SPDX-License-Identifier: MIT
/* Lays out what aging and reclaim cost in one run, and says why a figure is missing. */
#include "report/summary/cost-summary.h"

#include "report/show.h"
#include "report/table/grid.h"

bool is_cost_phase(const struct phase_result *phase)
{
	return phase->workload && streq(phase->workload, "cost");
}

bool is_proven_cost_phase(const struct phase_result *phase)
{
	list_for_each(item, &phase->work)
		if (!evidence_holds(item))
			return false;
	return is_cost_phase(phase);
}

static void add_line(struct grid *grid, const struct result *result, const char *figure,
		     struct strv *reasons)
{
	struct strv *cells = grid_add_line(grid, figure);

	list_for_each(phase, &result->phases) {
		auto_free char *name = xasprintf("%s.%s", phase->name, figure);
		const struct named_text *reason = list_find(&result->unmeasured, name);
		const struct metric *metric = list_find(&result->metrics, name);

		if (!is_cost_phase(phase))
			continue;
		strv_add(cells, metric ? show_short(metric->value.value).s : reason ? "-" : "");
		if (reason && reason->text && !strv_contains(reasons, reason->text))
			strv_add(reasons, reason->text);
	}
}

/* Returns one of the metrics, since all have the same unit; or NULL. */
static const struct metric *list_figures(const struct result *result, struct strv *phases,
					 struct strv *figures)
{
	const struct metric *any = NULL;

	list_for_each(phase, &result->phases) {
		if (!is_cost_phase(phase))
			continue;
		strv_addf(phases, "%s%s", phase->name, phase->complete ? "" : "*");
		strv_for_each(name, &phase->reported) {
			any = any ?: result_metric(result, phase->name, name);
			if (!strv_contains(figures, name))
				strv_add(figures, name);
		}
	}
	return any;
}

static void add_note(struct text *note, const struct result *result, const struct strv *reasons)
{
	size_t held = 0;

	strv_for_each(reason, reasons)
		text_addf(note, "%sNot measured: %s.", note->length ? " " : "", reason);
	list_for_each(phase, &result->phases)
		held += is_proven_cost_phase(phase) && phase->work.count;
	if (held)
		text_addf(note, "%sAll evidence of work holds in %zu phase%s.",
			  note->length ? " " : "", held, plural(held));
}

void cost_summary(struct text *out, const struct result *result)
{
	auto_strv struct strv phases = {}, figures = {}, reasons = {};
	const struct metric *any = list_figures(result, &phases, &figures);
	auto_grids struct grids grids = {};
	struct grid *grid = grid_new(&grids, "Cost%s%s%s:", any && any->unit ? ", in " : "",
				     any && any->unit ? any->unit : "",
				     any && any->emulated ? " (emulated)" : "");

	strv_concat(grid_add_line(grid, ""), &phases);
	strv_for_each(figure, &figures)
		add_line(grid, result, figure, &reasons);
	add_note(&grid->note, result, &reasons);
	grids_to_text(out, &grids, TERMINAL_WIDTH);
}
