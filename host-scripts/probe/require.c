// SPDX-License-Identifier: MIT
/* probe.require: counts the hits of functions and tracepoints, each of which a run must reach. */
#include <fnmatch.h>

#include "common/file.h"
#include "host/kprobe.h"
#include "kernelfs/kernelfs.h"
#include "probe/probe.h"
#include "probe/tracepoint.h"
#include "result/checks.h"

#define MAX_NAMES 16

struct required {
	struct strv names;
	struct tracepoint counters[MAX_NAMES];
	uint64_t in_phases[MAX_NAMES];
	const char *unreadable[MAX_NAMES]; /* why some phase has no count, or NULL */
};

/* The names go to the kernel as part of a command. */
static int check_names(const char *value, struct error *err)
{
	auto_strv struct strv names = {};

	strv_split_list(&names, value);
	if (names.count > MAX_NAMES)
		return error_usage(err, "it takes at most %d names", MAX_NAMES);
	strv_for_each(name, &names)
		if (fnmatch("[[:alpha:]_]*([[:alnum:]_.:])", name, FNM_EXTMATCH))
			return error_usage(
				err,
				"\"%.60s\" is not a function or a tracepoint (try kvm_age_gfn or kvm:kvm_age_hva)",
				name);
	return 0;
}

/*	kvm:kvm_age_hva */
static char *find_event(const char *name)
{
	auto_close int tracefs = kernelfs_open("tracefs");
	auto_free char *events = file_read(tracefs, "available_events");
	char *rest = events;

	for (char *line; (line = strsep(&rest, "\n"));) {
		char *colon = strchr(line, ':');

		if (colon && (streq(line, name) || streq(colon + 1, name))) {
			*colon = '/';
			return xstrdup(line);
		}
	}
	return NULL;
}

/* A name without a colon is a function's if there is one, and else a tracepoint's. */
static int open_counter(struct tracepoint *tracepoint, const char *name, size_t number,
			struct journal *journal, struct error *err)
{
	auto_free char *own = xasprintf(KPROBE_SYSTEM "/required%zu", number), *event = NULL;

	if (strchr(name, ':'))
		error_set(err, STATUS_INVALID, "this kernel has no tracepoint %s", name);
	else if (!kprobe_add(journal, own, name, err))
		return tracepoint_open(tracepoint, own, NULL, err);
	event = find_event(name);
	return event ? tracepoint_open(tracepoint, event, NULL, err) : -1;
}

static int open_required(struct probe *probe, struct error *err)
{
	struct required *own = probe->own;

	strv_split_list(&own->names, probe->value);
	for (size_t i = 0; i < own->names.count; i++)
		if (open_counter(&own->counters[i], own->names.items[i], i, probe->site->journal,
				 err))
			return -1;
	return 0;
}

static void read_required(struct probe *probe, struct sample *sample)
{
	const struct required *own = probe->own;

	for (size_t i = 0; i < own->names.count; i++) {
		struct reading *reading =
			sample_add(sample, "probe", own->names.items[i], "events", NULL);

		reading->missing = tracepoint_count(&own->counters[i], &reading->value);
	}
}

static void record(struct probe *probe, const char *phase, const struct sample *rise)
{
	struct required *own = probe->own;

	for (size_t i = 0; i < own->names.count; i++) {
		auto_free char *name = xasprintf("probe.%s", own->names.items[i]);
		struct number *total =
			&list_get(&probe->site->record->result.probes, own->names.items[i])->number;
		struct error missing;
		uint64_t hits;

		if (sample_get(rise, name, &hits, &missing))
			own->unreadable[i] = "its counter could not be read in every phase";
		else
			own->in_phases[i] += hits;
		*total = own->unreadable[i] ? (struct number){} : number_count(own->in_phases[i]);
	}
}

static void judge(struct probe *probe, bool any_time)
{
	struct result *result = &probe->site->record->result;
	struct check_result *check = list_find(&result->checks, REQUIRE_CHECK);
	const struct required *own = probe->own;
	auto_verdict struct verdict findings = {};

	for (size_t i = 0; i < own->names.count; i++) {
		const char *name = own->names.items[i];
		uint64_t hits = own->in_phases[i];
		const char *missing =
			any_time ? tracepoint_count(&own->counters[i], &hits) : own->unreadable[i];

		list_get(&result->probes, name)->number =
			missing ? (struct number){} : number_count(hits);
		if (missing)
			verdict_add(&findings, STATUS_INVALID, "the hits of %s are not known: %s",
				    name, missing);
		else if (!hits)
			verdict_add(&findings, STATUS_INVALID, "the run never reached %s", name);
	}
	if (check)
		check_end(result, check, &findings);
	else
		verdict_fold(&result->verdict, REQUIRE_CHECK, &findings);
}

static void close_required(struct probe *probe)
{
	struct required *own = probe->own;

	for (size_t i = 0; i < own->names.count; i++)
		tracepoint_close(&own->counters[i]);
	strv_free(&own->names);
}

const struct probe_ops require_probe = {
	.scope = PROBE_HOST,
	.size = sizeof(struct required),
	.key = { "probe.require", check_names },
	.plan_text = { "", " must be hit; each hit slows the host" },
	.open = open_required,
	.read = read_required,
	.record = record,
	.judge = judge,
	.close = close_required,
};
