// SPDX-License-Identifier: MIT
/* For kvmpress series: finds out which of the functions that the patches change a run reaches. */
#include "host/kprobe.h"
#include "probe/probe.h"
#include "probe/tracepoint.h"

/* A small function in a header can be inlined thousands of times. */
#define MOST_PLACES 48

struct watched {
	char *name;
	struct tracepoint counter; /* of all its places together */
	size_t places, probed;
};

typedef LIST_OF(struct watched) watched_list;

/* @line is "NAME PLACE...". Whatever cannot be probed is only left out. */
static int watch(struct watched *function, const char *line, size_t number, struct journal *journal,
		 struct error *err)
{
	auto_free char *event = xasprintf(KPROBE_SYSTEM "/reach%zu", number);
	auto_strv struct strv words = {};

	strv_split_list(&words, line);
	function->name = xstrdup(strv_first(&words) ?: "");
	function->places = words.count - !!words.count;
	for (size_t i = 1; i <= MIN(function->places, MOST_PLACES); i++) {
		if (!kprobe_add(journal, event, words.items[i], err))
			function->probed++;
		else if (err->status == STATUS_ERROR)
			return -1;
	}
	if (function->probed && tracepoint_open(&function->counter, event, NULL, err))
		function->probed = 0;
	return 0;
}

static int open_reach(struct probe *probe, struct error *err)
{
	watched_list *all = probe->own;

	strv_for_each(line, probe->site->reach) {
		struct watched *function = list_add(all);

		if (watch(function, line, all->count, probe->site->journal, err))
			return -1;
		progress_tick(&probe->site->record->progress);
	}
	return 0;
}

static void judge(struct probe *probe, bool any_time)
{
	struct result *result = &probe->site->record->result;

	list_for_each(function, (watched_list *)probe->own) {
		auto_free char *metric = xasprintf("probe.%s", function->name);
		uint64_t hits = 0;
		const char *missing = function->probed ?
					      tracepoint_count(&function->counter, &hits) :
					      "the kernel refuses a kprobe there";

		if (!missing && !hits && function->probed < function->places)
			missing = "only some of its inlined copies could be probed";
		if (missing)
			replace_string(&list_get(&result->unmeasured, metric)->text, missing);
		else
			list_get(&result->probes, function->name)->number = number_count(hits);
	}
}

static void close_reach(struct probe *probe)
{
	list_for_each(function, (watched_list *)probe->own) {
		tracepoint_close(&function->counter);
		free(function->name);
	}
	list_free(probe->own);
}

const struct probe_ops reach_probe = {
	.scope = PROBE_HOST,
	.size = sizeof(watched_list),
	.open = open_reach,
	.judge = judge,
	.close = close_reach,
};
