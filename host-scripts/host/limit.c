// SPDX-License-Identifier: MIT
/* Lowers a cgroup's limit, and waits until reclaim has got there. */
#include "host/limit.h"

#include <inttypes.h>
#include <signal.h>

#include "common/clock.h"
#include "common/file.h"
#include "common/process.h"
#include "kernelfs/memcg-flush.h"

#define HIGH "memory.high"
/* A guest that runs is always a little above its limit. */
#define SLACK_PAGES 128
#define RETRY_MS 20

static bool is_writing_back(const struct cgroup *cgroup)
{
	auto_free char *stat = NULL;
	uint64_t bytes;

	memcg_flush();
	stat = file_read(cgroup->dir, "memory.stat");
	/* Despite its name, it counts pages on their way to swap too. */
	return keyed_number(stat ?: "", "file_writeback", &bytes) && bytes;
}

/*
 * The kernel gives up after a few rounds that free nothing, and a page frees nothing until the disk
 * has taken it. memory.high then leaves the cgroup above its limit, and memory.max kills it.
 */
static int reclaim_down(const struct cgroup *cgroup, uint64_t limit, const char *value,
			struct error *err)
{
	uint64_t least = UINT64_MAX, now;

	for (;; sleep_ms(RETRY_MS)) {
		bool was_writing = least != UINT64_MAX && is_writing_back(cgroup);

		if (file_write(cgroup->dir, HIGH, value, err))
			return -1;
		if (cgroup_resident(cgroup, &now, err) ||
		    now <= limit + (uint64_t)SLACK_PAGES * getpagesize() ||
		    (now >= least && !was_writing))
			return 0;
		least = MIN(least, now);
	}
}

static int lower(const struct cgroup *cgroup, const char *knob, uint64_t limit, struct error *err)
{
	auto_free char *value = xasprintf("%" PRIu64, limit);

	if (reclaim_down(cgroup, limit, value, err))
		return -1;
	if (streq(knob, HIGH))
		return 0;
	if (file_write(cgroup->dir, knob, value, err))
		return -1;
	return file_write(cgroup->dir, HIGH, "max", err);
}

int limit_write_start(struct limit_write *writer, const struct cgroup *cgroup, const char *knob,
		      uint64_t limit, struct error *err)
{
	pid_t pid = process_fork(true);

	if (!pid)
		_exit(lower(cgroup, knob, limit, err) ? errno : 0);
	*writer = (struct limit_write){ MAX(pid, 0), knob };
	return pid < 0 ? error_sys(err, "cannot fork") : 0;
}

int limit_write_check(struct limit_write *writer, struct error *err)
{
	int status;

	if (!writer->pid || !process_wait(writer->pid, 0, &status))
		return 0;
	writer->pid = 0;
	errno = WIFEXITED(status) ? WEXITSTATUS(status) : EINTR;
	return errno ? error_sys(err, "cannot set %s", writer->knob) : 0;
}

void limit_write_cancel(struct limit_write *writer)
{
	int status;

	if (writer->pid && !kill(writer->pid, SIGKILL))
		process_wait(writer->pid, 5000, &status);
}
