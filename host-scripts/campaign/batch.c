// SPDX-License-Identifier: MIT
/* Plans the runs of a batch, and starts each as a child. */
#include "campaign/batch.h"

#include <ctype.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>

#include "common/file.h"
#include "launch/execute.h"
#include "launch/setup.h"
#include "plan/plan-text.h"
#include "result/checks.h"
#include "scenario/scenario-file.h"
#include "support/interrupt.h"

#define LONGEST_NAME 48

static char *read_scenario(const struct run_spec *spec)
{
	auto_free char *file = NULL;
	struct error reported_later;
	char *text = NULL;

	if (!spec->task->scenario)
		scenario_file_read(spec->scenario ?: DEFAULT_SCENARIO, &file, &text,
				   &reported_later);
	return text;
}

void batch_init(struct batch *batch, const struct run_spec *base, const char *noun)
{
	*batch = (struct batch){ base->output ? xstrdup(base->output) : folder_default_path(), noun,
				 !base->output };
}

void batch_free(struct batch *batch)
{
	list_for_each(run, &batch->runs) {
		free(run->name);
		spec_free(&run->spec);
	}
	list_free(&batch->runs);
	strv_free(&batch->warnings);
	free(batch->scenario_text);
	free(batch->root);
}

static int claim_root(struct batch *batch, struct error *err)
{
	auto_free char *root = folder_create_default(err);

	if (!root)
		return -1;
	list_for_each(run, &batch->runs) {
		auto_free char *folder =
			xasprintf("%s%s", root, run->spec.output + strlen(batch->root));

		replace_string(&run->spec.output, folder);
	}
	replace_string(&batch->root, root);
	batch->unnamed = false;
	return 0;
}

int batch_create_root(struct batch *batch, struct error *err)
{
	if (!(batch->unnamed ? claim_root(batch, err) : make_folders(batch->root, 0777, err)))
		return 0;
	err->status = STATUS_USAGE;
	return error_wrap(err, "-o %s", batch->root);
}

struct run_spec *batch_add(struct batch *batch, const struct run_spec *base, const char *name,
			   const char *subfolder)
{
	auto_free char *folder = xasprintf("%s/%s", batch->root, subfolder);
	struct batch_run *run = list_add(&batch->runs);

	run->name = xstrdup(name);
	spec_copy(&run->spec, base);
	replace_string(&run->spec.output, folder);
	batch->scenario_text = batch->scenario_text ?: read_scenario(base);
	replace_string(&run->spec.text, batch->scenario_text);
	return &run->spec;
}

/* The number keeps it apart from the others, and the rest is for people. */
void batch_name_folder(struct text *path, size_t index, const char *name)
{
	text_addf(path, "%zu-", index + 1);
	for (name += strlen(name) - MIN(strlen(name), LONGEST_NAME); *name; name++)
		text_addf(path, "%c",
			  isalnum((unsigned char)*name) || strchr(".-=", *name) ? *name : '_');
}

static void batch_warn(struct batch *batch, char *warning)
{
	strv_add(&batch->warnings, make_printable(warning));
	fprintf(stderr, "kvmpress: warning: %s\n", warning);
}

/* The runs of ab are quiet, and it prints no plan. */
static void pass_on_warnings(struct batch *batch, const char *name, const struct plan *plan)
{
	strv_for_each(text, &plan->work.warnings) {
		auto_free char *warning = xasprintf("%s: %s", name, text);

		batch_warn(batch, warning);
	}
}

static void warn_if_same(struct batch *batch, const struct strv *essences)
{
	size_t last = essences->count - 1, twin = 0;
	auto_free char *warning = NULL;

	while (!streq(essences->items[twin], essences->items[last]))
		twin++;
	if (twin == last || !*essences->items[last])
		return;
	warning = xasprintf("%s and %s have the same plan, so any difference between them is noise",
			    batch->runs.items[twin]->name, batch->runs.items[last]->name);
	batch_warn(batch, warning);
}

int batch_plan(struct batch *batch, size_t count, bool tolerant, struct text *plans,
	       struct error *err)
{
	/* They are read once, since free memory changes from one moment to the next. */
	auto_free struct facts *facts = xcalloc(1, sizeof(*facts));
	bool known = !facts_read(facts, err);
	auto_strv struct strv essences = {};

	for (size_t i = 0; i < count; i++) {
		const struct batch_run *run = batch->runs.items[i];
		auto_setup struct setup *setup = setup_load(&run->spec, err);
		auto_free char *text = NULL, *essence = NULL;

		if (setup) {
			setup->known = known ? facts : NULL;
			text = setup_describe(setup, err);
		}
		if (!text &&
		    (!tolerant || err->status == STATUS_USAGE || err->status == STATUS_INTERRUPTED))
			return batch->noun ? error_wrap(err, "%s %s", batch->noun, run->name) : -1;
		if (text && !plans && !tolerant)
			pass_on_warnings(batch, run->name, &setup->plan);
		if (plans && i)
			text_addf(plans, "\n");
		if (plans && tolerant)
			text_addf(plans, "%-12s%s\n", batch->noun, run->name);
		if (plans && text)
			text_addf(plans, "%s", text);
		else if (plans)
			text_addf(plans, "%-12s%s\n", verdict_name(err->status), err->text);
		essence = plan_text_essence(text ?: "");
		strv_add(&essences, essence);
		warn_if_same(batch, &essences);
	}
	return 0;
}

/* For a run that left no result: prints @err, and makes it all that @result holds. */
static enum status replace_by_error(struct result *result, const struct error *err)
{
	error_print(err);
	result_free(result);
	*result = (struct result){};
	verdict_add_error(&result->verdict, err);
	return err->status;
}

/* Leaves the result in @channel, as JSON. */
static enum status be_child(const struct run_spec *spec, int channel)
{
	struct folder folder;
	struct error err;
	struct result *result = &folder.record.result;
	bool broke =
		folder_init(&folder, spec->output, &err) || run_into_folder(spec, &folder, &err);
	enum status code = broke ? replace_by_error(result, &err) : result->verdict.status;
	auto_json json_t *json = NULL;

	checks_refuse_skips(result, spec_refused_skips(spec));
	json = schema_write(&result_schema, result);
	json_dumpfd(json, channel, 0);
	return code;
}

static int await_child(pid_t pid, int channel, struct result *result, struct error *err)
{
	auto_json json_t *json = NULL;
	auto_free char *cause = NULL;
	int status;

	while (!process_wait(pid, 100, &status))
		if (interrupt_check(err))
			kill(pid, interrupt_signal());
	lseek(channel, 0, SEEK_SET);
	json = json_loadfd(channel, 0, NULL);
	if (WIFEXITED(status) && !result_read(result, json, err))
		return WEXITSTATUS(status);
	cause = process_describe(status);
	return error_set(err, interrupt_signal() ? STATUS_INTERRUPTED : STATUS_ERROR, "the run %s",
			 cause);
}

enum status batch_run_child(const struct run_spec *spec, struct result *result)
{
	auto_close int channel = memfd_create("result", MFD_CLOEXEC);
	pid_t pid = channel < 0 || fflush(NULL) ? -1 : process_fork(true);
	struct error err;
	int code;

	/* It keeps only the channel, or it would hold the lock of a folder after we are killed. */
	if (!pid) {
		dup2(channel, FIRST_EXTRA_FD);
		closefrom(FIRST_EXTRA_FD + 1);
		fcntl(FIRST_EXTRA_FD, F_SETFD, FD_CLOEXEC);
		_exit(be_child(spec, FIRST_EXTRA_FD));
	}
	*result = (struct result){};
	code = pid < 0 ? error_sys(&err, "cannot start a run") :
			 await_child(pid, channel, result, &err);
	return code < 0 ? replace_by_error(result, &err) : (enum status)code;
}
