// SPDX-License-Identifier: MIT
/* Regroups results, so that the reports on a sweep can show a scenario's variants. */
#include "analysis/by-variant.h"

#include "analysis/input/sources.h"

void by_variant_of_cells(struct comparison *comparison, const struct matrix_result *matrix)
{
	struct error ignored;

	*comparison = (struct comparison){ samples_new(), { .gate = -1 } };
	list_for_each(cell, &matrix->cells)
		if (cell->result.started && cell->result.verdict.status == STATUS_PASS)
			samples_borrow(comparison->samples, &cell->result, "", cell->name);
	comparison_make(comparison, &ignored);
}

/* kvmpress run labels a variant "VARIANT", which gives way to the kernel, or "LABEL/VARIANT". */
static char *label_without_variant(const struct stored_run *run)
{
	auto_free char *tail = xasprintf("/%s", run->result.scenario.variant);
	size_t length = strlen(run->label);

	if (streq(run->label, run->result.scenario.variant))
		return xstrdup(json_get_text(run->result.host, "kernel"));
	length -= has_suffix(run->label, tail) ? strlen(tail) : 0;
	return xasprintf("%.*s", (int)length, run->label);
}

void by_variant_of_runs(struct comparison *comparison, const struct comparison *other)
{
	struct error ignored;

	*comparison = (struct comparison){ samples_new(),
					   { .gate = -1,
					     .patterns = other->options.patterns,
					     .hide_emulated = other->options.hide_emulated } };
	list_for_each(run, &other->samples->runs) {
		const char *variant = run->owner ? run->result.scenario.variant : NULL;
		auto_free char *label = variant ? label_without_variant(run) : NULL;

		if (variant)
			samples_borrow(comparison->samples, &run->result, label, variant);
	}
	comparison_make(comparison, &ignored);
}

const struct comparison *by_variant_if_shorter(struct comparison *spare,
					       const struct comparison *other)
{
	*spare = (struct comparison){};
	if (other->options.all || other->labels.count < 3 || other->samples->points.count > 1)
		return other;
	list_for_each(label, &other->labels)
		if (label->runs.count != 1 || !label->runs.items[0]->result.scenario.variant)
			return other;
	by_variant_of_runs(spare, other);
	return spare->labels.count < other->labels.count ? spare : other;
}
