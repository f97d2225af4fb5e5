// SPDX-License-Identifier: MIT
/*
 * probe.command: runs a program of the user's on the host beside each phase, and keeps its files.
 */
#include <fcntl.h>
#include <signal.h>

#include "common/clock.h"
#include "common/file.h"
#include "common/process.h"
#include "probe/probe.h"
#include "scenario/keys.h"

#define LOG "output.log"
/* perf record writes the most when it ends. */
#define STOP_SECONDS 120
#define START_SECONDS 20
#define REST_MS 200

struct command_run {
	char *folder; /* NULL between phases */
	int dir;
	pid_t pid; /* 0 unless it has started */
};

static int enter_folder(const void *context, struct error *err)
{
	const struct command_run *own = context;

	/* A shell starts a job in the background with this ignored. */
	signal(SIGINT, SIG_DFL);
	return fchdir(own->dir) ? error_sys(err, "cannot enter %s", own->folder) : 0;
}

/* It starts in another folder, from which a relative path would lead elsewhere. */
static void anchor(char **program)
{
	auto_free char *found = process_find(*program), *here = getcwd(NULL, 0);

	if (!found || !here)
		return;
	free(*program);
	*program = *found == '/' ? xstrdup(found) : xasprintf("%s/%s", here, found);
}

/*	PID (NAME) STATE ..., with its faults and CPU time */
static char *read_activity(pid_t pid)
{
	auto_free char *path = xasprintf("/proc/%d/stat", pid);

	return file_read(AT_FDCWD, path) ?: xstrdup("");
}

/* A check can be over before perf has begun to record. So wait until the program is at rest. */
static void await_start(pid_t pid, struct progress *progress)
{
	auto_free char *before = read_activity(pid);

	for (uint64_t start = clock_ns(); seconds_since(start) < START_SECONDS;) {
		auto_free char *now = (sleep_ms(REST_MS), read_activity(pid));

		if (streq(before, now) && !strstr(now, ") R") && !strstr(now, ") D"))
			return;
		replace_string(&before, now);
		progress_tick(progress);
	}
}

static int start(struct probe *probe, const char *phase, struct error *err)
{
	struct record *record = probe->site->record;
	struct command_run *own = probe->own;
	auto_strv struct strv argv = {};
	auto_close int log = -1;
	pid_t pid;

	strv_split(&argv, probe->value, err);
	if (!argv.count)
		return 0;
	anchor(&argv.items[0]);
	*own = (struct command_run){ xasprintf("probe-%s", phase) };
	own->dir = record->ops->open_subfolder(record, own->folder, err);
	if (own->dir < 0)
		return -1;
	log = openat(own->dir, LOG, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666);
	if (log < 0)
		return error_sys(err, "cannot create %s/" LOG, own->folder);
	pid = process_spawn(&(struct spawn){ .argv = &argv,
					     .out = log,
					     .err = log,
					     .prepare = enter_folder,
					     .context = own },
			    err);
	if (pid < 0)
		return -1;
	own->pid = pid;
	await_start(pid, &record->progress);
	return 0;
}

/* Returns what went wrong, or NULL. */
static char *end_program(pid_t pid, struct progress *progress)
{
	uint64_t start = clock_ns();
	int status;

	if (process_wait(pid, 0, &status))
		return status ? process_describe(status) : NULL;
	kill(-pid, SIGINT);
	while (!process_wait(pid, 100, &status)) {
		progress_tick(progress);
		if (seconds_since(start) > STOP_SECONDS) {
			kill(-pid, SIGKILL);
			process_wait(pid, 5000, &status);
			return xstrdup("did not end on SIGINT, and was killed");
		}
	}
	return NULL;
}

/* perf stores addresses, and looks their names up in the kernel that runs when it reports. */
static void keep_symbols(const struct command_run *own, struct record *record)
{
	auto_free char *file = xasprintf("%s/" FILE_KALLSYMS, own->folder);
	auto_text struct text symbols = {};

	if (faccessat(own->dir, "perf.data", F_OK, 0))
		return;
	if (file_load(AT_FDCWD, "/proc/kallsyms", GIB, &symbols))
		record_warning(record, "%s is missing: /proc/kallsyms cannot be read", file);
	for (size_t at = 0; at < symbols.length; at += 32 * KIB)
		record_append_bytes(record, file, symbols.data + at,
				    MIN(symbols.length - at, 32 * KIB));
}

/* Ends it as Ctrl-C would. What goes wrong becomes a warning. */
static void stop(struct probe *probe)
{
	struct record *record = probe->site->record;
	struct command_run *own = probe->own;

	if (own->pid) {
		auto_free char *trouble = end_program(own->pid, &record->progress);

		/* Whatever it left in the background. */
		kill(-own->pid, SIGKILL);
		if (trouble)
			record_warning(record, "probe.command %s; see %s/" LOG, trouble,
				       own->folder);
		keep_symbols(own, record);
		if (record->ops->collect_subfolder)
			record->ops->collect_subfolder(record, own->folder, own->dir);
	}
	if (own->folder)
		close_fd(&own->dir);
	free(own->folder);
	*own = (struct command_run){};
}

const struct probe_ops command_probe = {
	.scope = PROBE_HOST,
	.size = sizeof(struct command_run),
	.key = { "probe.command", key_check_words, .names_program = true },
	.plan_text = { "during each phase: ", "" },
	.prepare = start,
	.finish = stop,
};
