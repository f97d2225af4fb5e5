// SPDX-License-Identifier: MIT
/* probe.trace: records ftrace's events or a function graph during each phase or check. */
#include <fnmatch.h>
#include <inttypes.h>

#include "common/file.h"
#include "host/ftrace.h"
#include "probe/probe.h"

struct tracing {
	int instance;
	char *file; /* in the result; NULL between phases */
};

static int check_names(const char *value, struct error *err)
{
	auto_strv struct strv names = {};

	strv_split_list(&names, value);
	strv_for_each(name, &names)
		if (fnmatch("+([[:alnum:]_.:*-])", name, FNM_EXTMATCH))
			return error_usage(
				err,
				"\"%.60s\" is not a tracepoint or a function (try kvm:kvm_age_hva, kvm or kvm_age_gfn)",
				name);
	return 0;
}

static int open_trace(struct probe *probe, struct error *err)
{
	const struct probe_site *site = probe->site;
	struct tracing *own = probe->own;
	auto_strv struct strv names = {};
	struct ftrace_order order = {};
	int result;

	strv_split_list(&names, probe->value);
	own->instance = ftrace_choose(&order, &names, site->journal, err) ?:
				ftrace_open_instance(&order, site->journal, err);
	result = own->instance < 0 ? -1 : site->in_lab ? ftrace_dump_on_crash(&order, err) : 0;
	strv_free(&order.functions);
	strv_free(&order.events);
	return result;
}

static int start(struct probe *probe, const char *phase, struct error *err)
{
	struct tracing *own = probe->own;
	auto_close int emptied = openat(own->instance, "trace", O_WRONLY | O_TRUNC | O_CLOEXEC);

	own->file = xasprintf(FILE_TRACE("%s"), phase);
	return file_write(own->instance, "tracing_on", "1", err);
}

/* The kernel gives a page at a time. Returns whether it was read to its end. */
static bool copy_out(const struct tracing *own, struct record *record)
{
	auto_close int fd = openat(own->instance, "trace", O_RDONLY | O_CLOEXEC);
	auto_text struct text lines = {};
	ssize_t got;

	do {
		got = text_read(&lines, fd);
		if (got > 0 && lines.length < 32 * KIB)
			continue;
		record_append_bytes(record, own->file, text_str(&lines), lines.length);
		text_consume(&lines, lines.length);
		progress_tick(&record->progress);
	} while (got > 0);
	return !got;
}

static void stop(struct probe *probe)
{
	struct record *record = probe->site->record;
	struct tracing *own = probe->own;
	struct error err;
	uint64_t lost;

	if (!own->file)
		return;
	progress_step(&record->progress, "saving %s", own->file);
	file_write(own->instance, "tracing_on", "0", &err);
	lost = ftrace_count_lost(own->instance);
	if (!copy_out(own, record))
		record_warning(record, "%s is cut short: ftrace's buffer cannot be read",
			       own->file);
	if (lost)
		record_warning(record, "%s has only the end: %" PRIu64 " events were overwritten",
			       own->file, lost);
	replace_string(&own->file, NULL);
}

static void close_trace(struct probe *probe)
{
	close_fd(&((struct tracing *)probe->own)->instance);
}

const struct probe_ops trace_probe = {
	.scope = PROBE_HOST,
	.size = sizeof(struct tracing),
	.key = { "probe.trace", check_names },
	.plan_text = { "", " is traced; each event slows the host" },
	.open = open_trace,
	.prepare = start,
	.finish = stop,
	.close = close_trace,
};
