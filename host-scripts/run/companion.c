// SPDX-License-Identifier: MIT
#include "run/companion.h"

#include <signal.h>
#include <sys/wait.h>

#include "common/file.h"
#include "result/output.h"

#define LOG "output.log"
/* perf record writes the most when it ends. */
#define STOP_SECONDS 120

static int enter_folder(const void *context, struct error *err)
{
	const struct companion *companion = context;

	/* A shell starts a job in the background with this ignored. */
	signal(SIGINT, SIG_DFL);
	return fchdir(companion->dir) ? error_sys(err, "cannot enter %s", companion->folder) : 0;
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

int companion_start(struct companion *companion, struct run *run, const char *phase,
		    struct error *err)
{
	auto_strv struct strv argv = {};
	auto_close int log = -1;
	pid_t pid;

	*companion = (struct companion){ .dir = -1, .folder = xasprintf("probe-%s", phase) };
	strv_split(&argv, run->plan->scenario->probe.command, err);
	if (!argv.count)
		return 0;
	anchor(&argv.items[0]);
	companion->dir = output_create(&run->record->folder, companion->folder, err);
	if (companion->dir < 0)
		return -1;
	log = openat(companion->dir, LOG, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC,
		     0666);
	if (log < 0)
		return error_sys(err, "cannot create %s/" LOG, companion->folder);
	pid = process_spawn(&(struct spawn){ .argv = &argv,
					     .out = log,
					     .err = log,
					     .prepare = enter_folder,
					     .context = companion },
			    err);
	companion->pid = MAX(pid, 0);
	return pid < 0 ? error_wrap(err, "probe.command") : 0;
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

void companion_stop(struct companion *companion, struct run *run)
{
	struct record *record = run->record;
	auto_strv struct strv left = {};

	if (companion->pid) {
		auto_free char *trouble = end_program(companion->pid, &record->progress);

		/* Whatever it left in the background. */
		kill(-companion->pid, SIGKILL);
		if (trouble)
			record_warning(record, "probe.command %s; see %s/" LOG, trouble,
				       companion->folder);
		output_ship(&record->folder, companion->folder, companion->dir, &left);
	}
	for (size_t i = 0; i < left.count; i++)
		record_warning(record, "%s/%s is lost: only plain files can leave the lab",
			       companion->folder, left.items[i]);
	close_fd(&companion->dir);
	free(companion->folder);
}
