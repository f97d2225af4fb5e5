// SPDX-License-Identifier: MIT
/* Locks memory in a child process, so that a node has only so much left. */
#include "host/ballast.h"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/sysinfo.h>

#include "common/clock.h"
#include "common/file.h"
#include "common/units.h"
#include "kernelfs/facts.h"
#include "support/bind.h"

#define LARGEST_STEP (256 * MIB)
/* The ballast is adjusted once the node has been off by that much for that many seconds. */
#define LEAST_DRIFT (4 * MIB)
#define DRIFT_SHARE 256
#define DRIFT_SECONDS 3
#define STOP_SECONDS 120

/* The child's own. It locks the start of one reservation. */
struct holder {
	struct ballast state; /* each message is a copy, which crosses the pipe whole */
	int fd;
	char *memory;
	uint64_t reserved;
};

/*
 * Reclaimable slab is not counted, since some of it never comes back. What does come back shows as
 * a drift. To be @exact, every CPU must hand in its counts, which disturbs it for a moment.
 */
static void measure(struct ballast *state, bool exact)
{
	if (exact)
		free(file_read(AT_FDCWD, "/proc/sys/vm/stat_refresh"));
	if (!node_available(state->node, false, &state->available))
		state->errnum = errno;
}

static void *reserve(void *at, uint64_t size)
{
	return mmap(at, size, PROT_NONE,
		    MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (at ? MAP_FIXED : 0), -1, 0);
}

static void tell(const struct holder *holder)
{
	write_all(holder->fd, &holder->state, sizeof(holder->state));
}

/* If the kernel's counts do not follow, it stops before the node is gone, and returns false. */
static bool grow(struct holder *holder)
{
	struct ballast *state = &holder->state;
	uint64_t most = state->locked + state->available - MIN(state->available, state->wanted / 2);

	while (!state->errnum && state->available > state->wanted && state->locked < most) {
		uint64_t step = ROUND_UP(MIN(state->available - state->wanted, LARGEST_STEP),
					 getpagesize());
		char *end = holder->memory + state->locked;

		tell(holder);
		errno = ENOMEM;
		/* Not mlock(), which a sanitizer turns into nothing. */
		if (state->locked + step > holder->reserved ||
		    mprotect(end, step, PROT_READ | PROT_WRITE) || syscall(SYS_mlock, end, step))
			state->errnum = errno;
		state->locked += step;
		measure(state, true);
	}
	return state->available <= state->wanted;
}

static void shrink(struct holder *holder)
{
	struct ballast *state = &holder->state;
	uint64_t step =
		MIN(ROUND_UP(state->wanted - state->available, getpagesize()), state->locked);

	state->locked -= step;
	if (reserve(holder->memory + state->locked, step) == MAP_FAILED)
		state->errnum = errno;
	measure(state, true);
}

static bool has_drifted(const struct ballast *state)
{
	uint64_t drift = MAX(state->wanted / DRIFT_SHARE, MIN(LEAST_DRIFT, state->wanted / 8));

	return state->available > state->wanted + drift ||
	       (state->available + drift < state->wanted && state->locked);
}

/* The kernel's own memory grows and shrinks during a run, and so does what others have locked. */
static void follow(struct holder *holder)
{
	struct ballast *state = &holder->state;

	for (unsigned int seconds = 0; !state->errnum; sleep_ms(1000)) {
		measure(state, seconds == DRIFT_SECONDS);
		seconds = has_drifted(state) ? seconds + 1 : 0;
		if (seconds <= DRIFT_SECONDS)
			continue;
		seconds = 0;
		if (state->available < state->wanted)
			shrink(holder);
		else if (!grow(holder))
			break;
		tell(holder);
	}
	tell(holder);
}

static void hold(int fd, const void *context)
{
	struct holder holder = { *(const struct ballast *)context, fd,
				 .reserved = (uint64_t)get_phys_pages() * getpagesize() };
	struct ballast *state = &holder.state;
	auto_free char *members = xasprintf("%s/cgroup.procs", state->cgroup);
	struct error err;
	bool reached;

	bind_oom_order(OOM_FIRST);
	holder.memory = reserve(NULL, holder.reserved);
	if (holder.memory == MAP_FAILED || file_write(AT_FDCWD, members, "0", &err) ||
	    (state->numa && bind_memory(state->node, &err)))
		state->errnum = errno;
	measure(state, true);
	reached = grow(&holder);
	state->full = true;
	tell(&holder);
	if (reached)
		follow(&holder);
	for (;;)
		pause();
}

int ballast_start(struct ballast *ballast, struct error *err)
{
	if (!node_available(ballast->node, false, &ballast->available))
		return error_sys(err, "cannot read /proc/zoneinfo");
	return helper_start(&ballast->helper, "kvmpress-lock", hold, ballast, err);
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

void ballast_stop(struct ballast *ballast)
{
	helper_stop(&ballast->helper, STOP_SECONDS);
}
