// SPDX-License-Identifier: MIT
/* Keeps runs that have passed in the cache, under a description of all that decides them. */
#include "campaign/reuse.h"

#include "campaign/inputs.h"
#include "campaign/resume.h"
#include "kernel/hold.h"
#include "support/file-hash.h"
#include "support/tool.h"

/* A CI service keeps it together with the kernels. */
#define CACHE BUILD_CACHE "/runs"

/* Under KVM the CPU has a say, and the next job may get another. */
static bool is_emulated(const struct scenario *scenario)
{
	return !lab_uses_kvm(scenario);
}

/* The place tells the rounds of a comparison apart. */
static char *describe(const struct run_spec *spec, const char *root, struct error *err)
{
	auto_free char *self = xasprintf("/proc/%d/exe", getpid());
	auto_free char *launcher = file_hash(self, NULL, err);
	auto_strv struct strv words = {};

	if (!launcher || inputs_list(spec, &words, err))
		return NULL;
	strv_add_all(&words, launcher, spec->output + strlen(root), spec->text);
	spec_to_arguments(spec, &words);
	return strv_join(&words);
}

static char *ask_cache(const char *order, const struct run_spec *spec, const char *description,
		       struct error *err)
{
	return tool_fill_cache("keep-run", CACHE, STRINGS(order, spec->output, description), NULL,
			       err);
}

/* Without it, the next command only takes longer. */
static void keep(const struct run_spec *spec, const char *description)
{
	struct error err = {};
	auto_free char *kept = ask_cache("keep", spec, description, &err);

	if (!kept)
		fprintf(stderr, "kvmpress: warning: cannot keep this run in the cache: %s\n",
			err.text);
}

int reuse_or_run(const struct run_spec *spec, const char *root, struct result *result,
		 struct error *err)
{
	auto_free char *description = NULL, *taken = NULL;
	enum status status;
	bool done = false;

	if (!spec_scenario_is(spec, is_emulated))
		return batch_run_child(spec, result);
	description = describe(spec, root, err);
	taken = description ? ask_cache("take", spec, description, err) : NULL;
	if (!taken || (*taken && resume_find(spec->output, result, &done, err)))
		return -1;
	if (done) {
		fprintf(stderr, "it is copied from the cache, where an earlier command left it\n");
		return STATUS_PASS;
	}
	status = batch_run_child(spec, result);
	if (status == STATUS_PASS)
		keep(spec, description);
	return status;
}
