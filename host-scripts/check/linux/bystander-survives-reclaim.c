// SPDX-License-Identifier: MIT
/*
 * Do an idle guest's pages go before a host process's newer ones? Age the guest with three passes.
 * A bystander in the guest's cgroup then touches 16M once, one more pass follows, and half of the
 * guest's size is reclaimed. The bystander must live, with at most 4M of it swapped out.
 */
#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>

#include "check/check.h"
#include "common/file.h"
#include "machine/placement.h"
#include "run/watch.h"

#define BYSTANDER_SIZE (16 * MIB)

/* Its one message is an errno, or 0. It joins the guest's node, as the passes age no other. */
static void be_bystander(int fd, const void *machine)
{
	const struct machine *guest = machine;
	auto_free char *procs = xasprintf("%s/cgroup.procs", guest->cgroup->path);
	char *memory = MAP_FAILED;
	struct error err;
	int errnum = 0;

	if (!file_write(AT_FDCWD, procs, "0", &err) &&
	    !placement_bind(guest->place, guest->plan->facts->numa, &err))
		memory = mmap(NULL, BYSTANDER_SIZE, PROT_READ | PROT_WRITE,
			      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (memory == MAP_FAILED)
		errnum = errno;
	else
		memset(memory, 0x5a, BYSTANDER_SIZE);
	write_all(fd, &errnum, sizeof(errnum));
	for (;;)
		pause();
}

static int start_bystander(struct checker *checker, struct helper *bystander, struct error *err)
{
	int errnum = ESRCH;

	if (helper_start(bystander, "kvmpress-idle", be_bystander, check_guest(checker), err))
		return -1;
	while (helper_read(bystander, &errnum, sizeof(errnum)) == HELPER_QUIET)
		if (watch_idly(checker->run, err))
			return -1;
	errno = errnum;
	return errnum ? error_sys(err, "the bystander cannot get its memory") : 0;
}

/* A process that has ended has no VmSwap. */
static int read_swapped(pid_t pid, const char *whose, uint64_t *bytes, struct error *err)
{
	auto_free char *path = xasprintf("/proc/%d/status", pid),
		       *status = file_read(AT_FDCWD, path);

	if (!keyed_number(status ?: "", "VmSwap", bytes))
		return error_set(err, STATUS_INVALID, "%s has ended, or its VmSwap cannot be read",
				 whose);
	*bytes *= KIB;
	return 0;
}

static int reclaim_beside(struct checker *checker, struct helper *bystander, struct error *err)
{
	const struct machine *guest = check_guest(checker);
	uint64_t of_guest, of_bystander;
	struct aging_order reclaim;

	checker->guest_is_used = true;
	if (check_plan_reclaim(checker, &reclaim, err) || check_age(checker, 3, err) ||
	    start_bystander(checker, bystander, err) || check_age(checker, 1, err) ||
	    aging_do(checker->run, reclaim, err) ||
	    read_swapped(guest->target->pid, "the guest", &of_guest, err))
		return -1;
	if (read_swapped(bystander->pid, "the bystander", &of_bystander, err))
		return cgroup_saw_oom_kill(guest->cgroup) ?
			       error_set(err, STATUS_FAIL,
					 "the host killed the bystander for memory") :
			       -1;
	check_expect(checker, STATUS_INVALID, "swapped out of the guest", of_guest,
		     ">=", BYSTANDER_SIZE, "bytes");
	check_expect(checker, STATUS_FAIL, "swapped out of the bystander", of_bystander,
		     "<=", BYSTANDER_SIZE / 4, "bytes");
	return 0;
}

static int run(struct checker *checker, struct error *err)
{
	struct helper bystander = {};
	int result;

	if (check_needs(checker, &lru_gen_driver, err) ||
	    check_needs(checker, &reclaim_driver, err) || check_unused_guest(checker, err))
		return -1;
	result = reclaim_beside(checker, &bystander, err);
	helper_stop(&bystander, 5);
	return result;
}

const struct check bystander_survives_reclaim = {
	"bystander-survives-reclaim", run,
	"reclaim that spares an idle guest, and takes from another process"
};
