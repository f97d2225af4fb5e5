// SPDX-License-Identifier: MIT
/* Multiplies a run by its matrix and its variants, and runs the cells. */
#include "campaign/cells.h"

#include "common/text.h"
#include "result/checks.h"
#include "scenario/host-set.h"
#include "scenario/matrix.h"
#include "support/interrupt.h"

/* Of two values for a key the last would win, in silence. */
static int check_clashes(const struct run_spec *base, const struct dimension *dimension,
			 struct error *err)
{
	const char *key = dimension->key;

	strv_for_each(override, &base->overrides)
		if (dimension_clashes(dimension, override))
			return error_usage(err, "--matrix and --set both set %s; keep one", key);
	if (base->sweep && dimension_clashes(dimension, base->sweep))
		return error_usage(err, "--matrix and --sweep both set %s; keep one", key);
	if (base->duration && streq(key, "scenario.duration"))
		return error_usage(err, "--duration would undo --matrix %s; keep one", key);
	return 0;
}

/* @settings are the cell's, and @variant may be NULL. Only a variant gives a folder its name. */
static void add_cell(struct batch *batch, const struct run_spec *base, const struct strv *settings,
		     const char *variant)
{
	auto_text struct text name = {}, folder = {};
	auto_free char *label = NULL;
	struct run_spec *spec;

	strv_for_each(setting, settings)
		text_addf(&name, "%s%s", name.length ? "," : "", setting);
	if (variant)
		text_addf(&name, "%s%s", name.length ? "/" : "", variant);
	if (settings->count)
		batch_name_folder(&folder, batch->runs.count, text_str(&name));
	spec = batch_add(batch, base, text_str(&name), folder.data ?: variant);
	label = xasprintf("%s%s%s", base->label ?: "", base->label ? "/" : "", text_str(&name));
	replace_string(&spec->label, label);
	strv_for_each(setting, settings) {
		if (same_key(setting, HOST_SET))
			overrides_add(&spec->overrides, setting);
		else
			overrides_replace(&spec->overrides, setting);
	}
	if (variant) {
		auto_free char *choice = xasprintf("scenario.variant=%s", variant);

		overrides_replace(&spec->overrides, choice);
	}
}

static int add_cells(struct batch *batch, const struct run_spec *base, const struct matrix *matrix,
		     size_t index, struct error *err)
{
	auto_strv struct strv settings = {}, variants = {};
	struct run_spec cell;
	int result;

	matrix_cell(matrix, index, &settings);
	spec_copy(&cell, base);
	strv_concat(&cell.overrides, &settings);
	result = spec_list_variants(&cell, &variants, err);
	spec_free(&cell);
	if (result && settings.count) {
		auto_free char *name = strv_join(&settings);

		return error_wrap(err, "cell %s", name);
	}
	strv_for_each(variant, &variants)
		add_cell(batch, base, &settings, variant);
	if (settings.count && !variants.count)
		add_cell(batch, base, &settings, NULL);
	return result;
}

void cells_list_mmu_modes(const struct setup *setup, struct strv *values)
{
	const struct arch *arch = setup->order.arch;
	const char *own = setup->scenario.lab.append;

	for_each_entry(mode, lab_uses_kvm(&setup->scenario) ? arch->lab.hardware_mmu_modes :
							      arch->lab.mmu_modes)
		strv_addf(values, "%s%s%s", own, *own ? " " : "", mode);
}

/* --matrix mmu. */
static int add_mmu_modes(struct matrix *matrix, const struct run_spec *base, struct error *err)
{
	auto_setup struct setup *setup = setup_load(base, err);
	const struct arch *arch;

	if (!setup)
		return -1;
	if (base->native)
		return error_usage(
			err, "--matrix mmu boots the lab in each mode, so it excludes --native");
	if (list_find(&matrix->dimensions, "lab.append"))
		return error_usage(
			err, "--matrix mmu sets lab.append, as another --matrix does; keep one");
	arch = setup->order.arch;
	if (!arch->lab.mmu_modes) {
		fprintf(stderr,
			"kvmpress: --matrix mmu adds nothing: the lab of %s has one MMU mode\n",
			arch->name);
		return 0;
	}
	cells_list_mmu_modes(setup, &list_get(&matrix->dimensions, "lab.append")->values);
	return 0;
}

int cells_list(struct batch *batch, const struct run_spec *base, const struct strv *values,
	       struct error *err)
{
	struct matrix matrix = {};
	bool mmu = false;
	int result = 0;

	batch_init(batch, base, values->count ? "cell" : "variant");
	strv_for_each(text, values) {
		if (!strcasecmp(text, "mmu"))
			mmu = true;
		else
			result = result ?: matrix_add(&matrix, text, err);
	}
	list_for_each(dimension, &matrix.dimensions)
		result = result ?: check_clashes(base, dimension, err);
	if (mmu)
		result = result ?: add_mmu_modes(&matrix, base, err);
	for (size_t i = 0; !result && i < matrix_cells(&matrix); i++)
		result = add_cells(batch, base, &matrix, i, err);
	matrix_free(&matrix);
	return result;
}

/* An interrupt between two cells goes to the next one, so that the reports have it. */
static void run_cell(const struct batch *batch, size_t index, struct cell_result *cell,
		     bool *interrupted)
{
	const struct batch_run *run = batch->runs.items[index];
	struct result *result = &cell->result;

	cell->name = make_printable(xstrdup(run->name));
	if (*interrupted) {
		verdict_add(&result->verdict, STATUS_SKIP, NOT_REACHED);
	} else if (interrupt_signal()) {
		verdict_add(&result->verdict, STATUS_INTERRUPTED, "interrupted");
	} else {
		fprintf(stderr, "%s %zu of %zu: %s\n", batch->noun, index + 1, batch->runs.count,
			cell->name);
		batch_run_child(&run->spec, result);
	}
	*interrupted |= result->verdict.status == STATUS_INTERRUPTED && interrupt_signal();
}

void cells_run(const struct batch *batch, struct matrix_result *outcome,
	       void (*ended)(const struct matrix_result *outcome, const void *context),
	       const void *context)
{
	bool interrupted = false;

	interrupt_catch();
	outcome->folder = xstrdup(batch->root);
	strv_concat(&outcome->warnings, &batch->warnings);
	for (size_t i = 0; i < batch->runs.count; i++) {
		run_cell(batch, i, list_add(&outcome->cells), &interrupted);
		ended(outcome, context);
	}
}

void matrix_result_free(struct matrix_result *outcome)
{
	list_for_each(cell, &outcome->cells) {
		free(cell->name);
		result_free(&cell->result);
	}
	list_free(&outcome->cells);
	strv_free(&outcome->warnings);
	free(outcome->folder);
}
