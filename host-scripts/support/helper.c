// SPDX-License-Identifier: MIT
/* Forks a helper, reads its messages and kills it. */
#include "support/helper.h"

#include <signal.h>
#include <sys/prctl.h>

#include "common/process.h"

int helper_start(struct helper *helper, const char *name, helper_body *body, const void *context,
		 struct error *err)
{
	auto_close int childs = -1;
	pid_t pid;

	if (process_pipe(&helper->pipe, &childs, err))
		return -1;
	pid = process_fork(true);
	if (pid < 0) {
		close_fd(&helper->pipe);
		return error_sys(err, "cannot fork");
	}
	helper->pid = pid;
	if (pid)
		return 0;
	prctl(PR_SET_NAME, name);
	/* Its death may take a while, and must not hold up the journal's lock. */
	dup2(childs, 0);
	closefrom(1);
	body(0, context);
	_exit(0);
}

enum helper_state helper_read(const struct helper *helper, void *message, size_t size)
{
	ssize_t got = helper->pid ? read(helper->pipe, message, size) : -1;

	return got == (ssize_t)size ? HELPER_HAS_MESSAGE : got ? HELPER_QUIET : HELPER_ENDED;
}

bool helper_stop(struct helper *helper, unsigned int seconds)
{
	pid_t pid = helper->pid;
	int status;

	if (!pid)
		return true;
	kill(pid, SIGKILL);
	close(helper->pipe);
	*helper = (struct helper){};
	return process_wait(pid, seconds * 1000, &status);
}
