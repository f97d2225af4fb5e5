// SPDX-License-Identifier: MIT
/* kvmpress run on a scenario with variants: each is a run of its own, in a folder of its name. */
#include <stdio.h>

#include "analysis/os-tables.h"
#include "analysis/summary.h"
#include "cli/job.h"
#include "result/checks.h"
#include "support/interrupt.h"

struct variants {
	const struct arguments *arguments;
	const struct strv *names;
	const char *root;
	struct result whole; /* with a check for each */
	json_t *results;
};

typedef int variant_step(struct variants *all, struct job *job, size_t index, struct error *err);

static int with_job(struct variants *all, size_t index, variant_step *step, struct error *err)
{
	const char *name = all->names->items[index], *label = strv_first(&all->arguments->labels);
	auto_free char *folder = xasprintf("%s/%s", all->root, name);
	auto_free struct job *job = xcalloc(1, sizeof(*job));
	struct arguments own = *all->arguments;
	int result;

	own.overrides = own.labels = (struct strv){};
	own.junit = own.markdown = NULL;
	own.output = folder;
	strv_concat(&own.overrides, &all->arguments->overrides);
	strv_addf(&own.overrides, "scenario.variant=%s", name);
	strv_addf(&own.labels, "%s%s%s", label ?: "", label ? "/" : "", name);
	result = job_init(job, &own, NULL, err) ?: step(all, job, index, err);
	job_free(job);
	strv_free(&own.overrides);
	strv_free(&own.labels);
	return result ? error_wrap(err, "variant %s", name) : 0;
}

static int with_each(struct variants *all, variant_step *step, struct error *err)
{
	for (size_t i = 0; i < all->names->count && !interrupt_signal(); i++)
		if (with_job(all, i, step, err))
			return -1;
	return 0;
}

static int print_plan(struct variants *all, struct job *job, size_t index, struct error *err)
{
	printf("%s", index ? "\n" : "");
	return job_print_plan(job, err);
}

static int try_plan(struct variants *all, struct job *job, size_t index, struct error *err)
{
	return job_plan(job, err);
}

static int carry_out(struct variants *all, struct job *job, size_t index, struct error *err)
{
	struct result *result = &job->record.result;
	auto_free char *summary = NULL;

	fprintf(stderr, "variant %zu of %zu: %s\n", index + 1, all->names->count,
		all->names->items[index]);
	if (job_carry_out(job, &phases_task, err))
		return -1;
	job_finish(job);
	summary = summary_of_variant(result);
	printf("Variant %s\n%s\n", all->names->items[index], summary);
	fflush(stdout);
	check_end(&all->whole, json_array_get(checks_of(&all->whole), index), result);
	json_object_set(all->whole.json, "scenario", json_object_get(result->json, "scenario"));
	return json_array_append(all->results, result->json);
}

static int conclude(struct variants *all, struct error *err)
{
	auto_text struct text out = {};
	json_t *check;
	size_t i;

	if (interrupt_signal() && all->whole.verdict != STATUS_INTERRUPTED)
		result_judge(&all->whole, STATUS_INTERRUPTED, "interrupted");
	checks_close(&all->whole);
	os_tables_of_results(&out, all->results);
	json_array_foreach(checks_of(&all->whole), i, check) {
		const char *reason = json_text_at(check, "reasons/0");

		text_addf(&out, "%s: %s%s%.*s\n", json_get_text(check, "name"),
			  json_get_text(check, "verdict"), *reason ? ": " : "",
			  (int)strcspn(reason, "\n"), reason);
	}
	printf("%sverdict: %s\nresults: %s\n", make_printable(out.data),
	       verdict_name(all->whole.verdict), all->root);
	return job_write_for_ci(all->arguments, &all->whole, err) ?: (int)all->whole.verdict;
}

int variants_run(const struct arguments *arguments, const struct strv *names, struct error *err)
{
	auto_free char *root =
		arguments->output ? xstrdup(arguments->output) : folder_default_path();
	auto_json json_t *results = json_array();
	struct variants all = { arguments, names, root, .results = results };
	int code;

	if (arguments->given & OPTION_DRY_RUN)
		return with_each(&all, print_plan, err);
	result_init(&all.whole);
	json_set_text(all.whole.json, "label", strv_first(&arguments->labels) ?: "its variants");
	checks_list(&all.whole, names);
	/* So that a mistake in the last does not show only after hours. */
	code = with_each(&all, try_plan, err) || with_each(&all, carry_out, err) ?
		       -1 :
		       conclude(&all, err);
	result_free(&all.whole);
	return code;
}
