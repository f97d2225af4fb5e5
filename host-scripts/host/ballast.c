// SPDX-License-Identifier: MIT
/* Locks memory in a child process, until a node has only so much left. */
#include "host/ballast.h"

#include <sys/mman.h>
#include <sys/syscall.h>

#include "common/file.h"
#include "common/units.h"
#include "host/facts.h"
#include "support/bind.h"

#define LARGEST_STEP (256 * MIB)

/* Each CPU holds back some of its counts, which matters where the overcommit is 2%. */
static void measure(struct ballast *state)
{
	free(file_read(AT_FDCWD, "/proc/sys/vm/stat_refresh"));
	if (!node_available(state->node, &state->available))
		state->errnum = errno;
}

static int lock_more(uint64_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	/* Not mlock(), which a sanitizer turns into nothing. */
	return memory == MAP_FAILED ? -1 : (int)syscall(SYS_mlock, memory, size);
}

/* The child. Each message is its own copy of the ballast, which crosses the pipe whole. */
static void inflate(int fd, const void *context)
{
	struct ballast state = *(const struct ballast *)context;
	struct error err;
	uint64_t most;

	bind_oom_order(OOM_FIRST);
	if (state.numa && bind_memory(state.node, &err))
		state.errnum = errno;
	measure(&state);
	/* If the kernel's counts do not follow, stop before the node is gone. */
	most = state.available - MIN(state.available, state.wanted / 2);
	while (!state.errnum && state.available > state.wanted && state.locked < most) {
		uint64_t step =
			ROUND_UP(MIN(state.available - state.wanted, LARGEST_STEP), getpagesize());

		write_all(fd, &state, sizeof(state));
		state.errnum = lock_more(step) ? errno : 0;
		state.locked += step;
		measure(&state);
	}
	state.full = true;
	write_all(fd, &state, sizeof(state));
	for (;;)
		pause();
}

int ballast_start(struct ballast *ballast, unsigned int node, bool numa, uint64_t available,
		  struct error *err)
{
	*ballast = (struct ballast){ .node = node, .numa = numa, .wanted = available };
	if (!node_available(node, &ballast->available))
		return error_sys(err, "cannot read /proc/zoneinfo");
	return helper_start(&ballast->helper, "kvmpress-lock", inflate, ballast, err);
}

int ballast_check(struct ballast *ballast, struct error *err)
{
	enum helper_state state;
	struct ballast child;

	while ((state = helper_read(&ballast->helper, &child, sizeof(child))) ==
	       HELPER_HAS_MESSAGE) {
		errno = child.errnum;
		if (errno)
			return error_sys(err, "cannot lock memory on node %u as ballast",
					 ballast->node);
		ballast->locked = child.locked;
		ballast->available = child.available;
		ballast->full = child.full;
	}
	if (state == HELPER_QUIET)
		return 0;
	error_set(err, STATUS_FAIL, "the ballast on node %u was killed, so the pressure is gone",
		  ballast->node);
	return error_fix(
		err,
		"if kernel.log says that the node ran out of memory, lower pressure.overcommit or add swap");
}
