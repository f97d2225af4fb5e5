// SPDX-License-Identifier: MIT
/* Sets ftrace up through tracefs, and takes that down again. */
#include "host/ftrace.h"

#include "common/file.h"
#include "kernelfs/kernelfs.h"

/* It holds for every instance. */
#define GRAPH_FILTER "set_graph_function"
/* A crash prints the global buffer on a slow console, so that one holds only a few screens. */
#define CRASH_BUFFER_KB "8"

/* Without O_APPEND, a write would replace the whole list. */
static int append(int dir, const char *file, const char *word)
{
	auto_close int fd = openat(dir, file, O_WRONLY | O_APPEND | O_CLOEXEC);
	auto_free char *line = xasprintf("%s\n", word);

	return fd < 0 ? -1 : write_all(fd, line, strlen(line));
}

static bool names_events(int tracefs, const char *name)
{
	auto_free char *group = xasprintf("events/%s/enable", name);

	return strchr(name, ':') || !faccessat(tracefs, group, F_OK, 0);
}

/*	#### all functions enabled #### */
static int claim_filter(int tracefs, struct journal *journal, struct error *err)
{
	auto_free char *filter = file_read(tracefs, GRAPH_FILTER);

	if (filter && *filter != '#') {
		error_set(err, STATUS_SKIP, "something else has set ftrace's " GRAPH_FILTER);
		return error_fix(err, "empty it, or trace only events");
	}
	return filter ? journal_add(journal, CHANGE_FTRACE, GRAPH_FILTER, NULL, err) : 0;
}

int ftrace_choose(struct ftrace_order *order, const struct strv *names, struct journal *journal,
		  struct error *err)
{
	auto_close int tracefs = kernelfs_open("tracefs");

	strv_for_each(name, names) {
		bool event = names_events(tracefs, name);

		if (!event && !order->functions.count && claim_filter(tracefs, journal, err))
			return -1;
		event = event || append(tracefs, GRAPH_FILTER, name);
		strv_add(event ? &order->events : &order->functions, name);
	}
	return 0;
}

static int refuse(int dir, const char *name, struct error *err)
{
	auto_free char *tracers = file_read(dir, "available_tracers");

	error_set(err, STATUS_INVALID, "this kernel has no %s %s",
		  strchr(name, ':') ? "tracepoint" : "tracepoint or traceable function", name);
	if (strchr(name, ':'))
		return error_fix(err, "kvmpress shell -- cat /sys/kernel/tracing/available_events");
	return error_fix(
		err, strstr(tracers ?: "", "function_graph") ?
			     "if the compiler inlined it, name its caller" :
			     "a function graph needs Linux 6.10 and CONFIG_FUNCTION_GRAPH_TRACER");
}

static int set_up(int dir, const struct ftrace_order *order, struct error *err)
{
	strv_for_each(event, &order->events)
		if (append(dir, "set_event", event))
			return refuse(dir, event, err);
	if (order->functions.count && file_write(dir, "current_tracer", "function_graph", err))
		return refuse(dir, order->functions.items[0], err);
	return 0;
}

int ftrace_open_instance(const struct ftrace_order *order, struct journal *journal,
			 struct error *err)
{
	auto_free char *path = xasprintf("instances/kvmpress-%d", getpid());
	auto_close int tracefs = kernelfs_open("tracefs");
	int dir = -1;

	if (journal_add(journal, CHANGE_FTRACE, path, NULL, err))
		return -1;
	if (!mkdirat(tracefs, path, 0700))
		dir = openat(tracefs, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (dir < 0)
		return error_sys_as(err, STATUS_SKIP, "cannot make an instance of ftrace");
	if (file_write(dir, "tracing_on", "0", err) || set_up(dir, order, err))
		close_fd(&dir);
	return dir;
}

int ftrace_dump_on_crash(const struct ftrace_order *order, struct error *err)
{
	auto_close int tracefs = kernelfs_open("tracefs");

	return -(file_write(tracefs, "buffer_size_kb", CRASH_BUFFER_KB, err) ||
		 set_up(tracefs, order, err) ||
		 file_write(AT_FDCWD, "/proc/sys/kernel/ftrace_dump_on_oops", "1", err));
}

/*	overrun: 1234 */
uint64_t ftrace_count_lost(int instance)
{
	uint64_t total = 0;

	for (long cpu = 0; cpu < sysconf(_SC_NPROCESSORS_CONF); cpu++) {
		auto_free char *path = xasprintf("per_cpu/cpu%ld/stats", cpu);
		auto_free char *stats = file_read(instance, path);
		uint64_t lost = 0;

		keyed_number(stats ?: "", "overrun", &lost);
		total += lost;
	}
	return total;
}

int ftrace_remove(const char *path, const char *unused, struct error *err)
{
	auto_close int tracefs = kernelfs_open("tracefs"), emptied = -1;

	if (streq(path, GRAPH_FILTER))
		emptied = openat(tracefs, path, O_WRONLY | O_TRUNC | O_CLOEXEC);
	if (streq(path, GRAPH_FILTER) ? emptied < 0 :
					unlinkat(tracefs, path, AT_REMOVEDIR) && errno != ENOENT)
		return error_sys(err, "cannot remove ftrace's %s", path);
	return 0;
}
