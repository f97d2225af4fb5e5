// SPDX-License-Identifier: MIT
#include "host/probes/named.h"

#include "common/file.h"
#include "host/kernelfs.h"
#include "host/kprobe.h"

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

int named_probe_open(struct tracepoint *tracepoint, const char *name, size_t number,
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
