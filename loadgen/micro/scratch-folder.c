// SPDX-License-Identifier: MIT
/* Creates a temporary folder, and a process that removes it when we exit. */
#include "loadgen/micro/scratch-folder.h"

#include <signal.h>
#include <sys/wait.h>

#include "common/file.h"
#include "common/shared-path.h"

static void run_cleaner(const char *path, int alive_fd)
{
	sigset_t all;
	char nothing;

	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	setsid();
	dup2(alive_fd, 0);
	closefrom(1);
	TEMP_FAILURE_RETRY(read(0, &nothing, 1));
	_exit(remove_tree(path) ? errno : 0);
}

int scratch_create(struct scratch *scratch, const char *parent, struct error *err)
{
	const char *usual = getenv("TMPDIR");
	auto_free char *path = NULL;
	int ends[2];

	parent = parent ?: usual && *usual ? usual : "/var/tmp";
	if (shared_path_check(parent, err))
		return -1;
	path = xasprintf("%s/kvmpress-micro-XXXXXX", parent);
	if (!mkdtemp(path)) {
		error_sys_as(err, STATUS_USAGE, "cannot create a folder in %s", parent);
		return error_fix(err, "give --folder one that you can write");
	}
	scratch->cleaner = pipe2(ends, O_CLOEXEC) ? -1 : fork();
	if (scratch->cleaner < 0) {
		error_sys(err, "cannot fork");
		rmdir(path);
		return -1;
	}
	if (!scratch->cleaner)
		run_cleaner(path, ends[0]);
	close(ends[0]);
	scratch->alive_fd = ends[1];
	scratch->path = xstrdup(path);
	return 0;
}

int scratch_remove(struct scratch *scratch, struct error *err)
{
	auto_free char *path = scratch->path;

	if (!path)
		return 0;
	scratch->path = NULL;
	close(scratch->alive_fd);
	waitpid(scratch->cleaner, NULL, 0);
	/* If the cleaner failed, trying again here tells why. */
	return remove_tree(path) ? error_sys(err, "cannot remove %s", path) : 0;
}
