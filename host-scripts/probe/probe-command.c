// SPDX-License-Identifier: MIT
/* probe.command: runs a program of the user's on the host beside each phase, and keeps its files.
 */
#include <fcntl.h>
#include <signal.h>

#include "common/clock.h"
#include "common/process.h"
#include "probe/probe.h"
#include "scenario/keys.h"

#define LOG "output.log"
/* perf record writes the most when it ends. */
#define STOP_SECONDS 120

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
	own->pid = MAX(pid, 0);
	return pid < 0 ? -1 : 0;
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
