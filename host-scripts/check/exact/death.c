// SPDX-License-Identifier: MIT
/*
 * Does a guest that dies under aging leave anything behind? While one process ages without pause
 * and another reclaims, guests end in each of the ways below, at random moments. Afterwards their
 * cgroup must hold no page and no page table of KVM's, and KVM must know none of them.
 */
#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "check/exact/model/access.h"
#include "check/exact/model/lru.h"
#include "check/exact/script/layout.h"
#include "common/file.h"
#include "common/process.h"
#include "support/bind.h"

/* A cgroup's statistics can be 2 s old. */
#define LEAK_SECONDS 10
#define RECLAIM_INTERVAL_MS 20
/* What one last fault may map, if the victim gets the CPU after all. */
#define LATE_ENTRIES 16

enum death {
	EXITS,
	KILLED,
	KILLED_EARLY, /* while it is being created */
	CLOSED,	      /* its process destroys it, and then lives on for a moment */
	REAPED, /* its memory is taken as by the OOM reaper, with notifiers that may not sleep */
	OOM_KILLED,
	DEATHS,
};

/* The check and its victim share it. */
struct life {
	enum death death;
	atomic_uint rounds;
	atomic_bool due;
	int vm;		     /* its descriptor, which names it in debugfs */
	size_t shared_pages; /* that reaping leaves alone */
};

struct deaths {
	struct exact *exact;
	struct life *life;
	struct ager agers[2];
	struct strv vms; /* how their folders in debugfs begin */
	uint64_t longest_start_ns, under_aging;
};

static int live(struct exact *exact, struct life *life, struct error *err)
{
	auto_script struct script script = { exact };
	static struct model model;

	bind_oom_order(OOM_FIRST);
	if (cgroup_join(&exact->cgroup, err) || layout_begin(&script, LAYOUT_NARROW, 0, err) ||
	    guest_start(&model, exact, &script.list.guest, 0, err))
		return -1;
	model.restless = true;
	life->vm = model.vm.board.vm;
	for_each_page(page, &model)
		life->shared_pages += ram_backing(&model.ram, page)->shared;
	for (; !life->due || (life->death != EXITS && life->death != CLOSED); life->rounds++) {
		if (guest_access(&model, script.all, life->rounds % 2 ? PLAIN_READ : PLAIN_WRITE,
				 err) &&
		    !life->due)
			return -1;
	}
	if (life->death == CLOSED) {
		vm_destroy(&model.vm);
		sleep_ms(dice_roll(&exact->dice, 20));
	}
	return 0;
}

static pid_t start_victim(struct deaths *deaths)
{
	pid_t pid = process_fork(false);
	struct error err;

	if (pid)
		return pid;
	if (live(deaths->exact, deaths->life, &err))
		exact_report(deaths->exact, "before its death", &err);
	_exit(0);
}

/*
 * The victim must get no CPU between the two calls, or it would unmap its memory itself. Returns
 * how many pages KVM maps for it once it has been reaped.
 */
static uint64_t kill_and_reap(const struct deaths *deaths, pid_t pid)
{
	uint64_t entries = 0;
	auto_close int pidfd = (int)syscall(SYS_pidfd_open, pid, 0);
	struct idset own;

	bound_cpus(0, &own);
	bind_cpu(0, idset_next(&own, 0));
	bind_cpu(pid, idset_next(&own, 0));
	sched_setscheduler(pid, SCHED_IDLE, &(struct sched_param){});
	bind_priority(0, 1);
	kill(pid, SIGKILL);
	if (!syscall(SYS_process_mrelease, pidfd, 0))
		entries = exact_count_entries(deaths->exact, pid, deaths->life->vm,
					      native_bare_arch.small_entries);
	sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){});
	sched_setscheduler(pid, SCHED_OTHER, &(struct sched_param){});
	bind_cpus(0, &own);
	return entries;
}

/* To lower memory.max kills a guest that cannot shrink, if the guest's own next fault does not. */
static int starve(const struct exact *exact, bool on, struct error *err)
{
	return file_write(exact->cgroup.dir, "memory.swap.max", on ? "0" : "max", err) ?:
		       file_write(exact->cgroup.dir, "memory.max", on ? "0" : "max", err);
}

static int end_life(struct deaths *deaths, pid_t pid, struct error *err)
{
	enum death death = deaths->life->death;
	uint64_t entries;
	int status;

	deaths->life->due = true;
	if (death == KILLED || death == KILLED_EARLY)
		kill(pid, SIGKILL);
	if (death == REAPED &&
	    (entries = kill_and_reap(deaths, pid)) > deaths->life->shared_pages + LATE_ENTRIES)
		return error_set(err, STATUS_FAIL,
				 "KVM still maps %" PRIu64 " pages of a guest that has been reaped",
				 entries);
	if (death == OOM_KILLED && starve(deaths->exact, true, err))
		return -1;
	if (!process_wait(pid, (unsigned int)deaths->exact->patience * 1000, &status))
		return error_set(err, STATUS_FAIL,
				 "a guest is stuck in the kernel, and does not die");
	return death == OOM_KILLED ? starve(deaths->exact, false, err) : 0;
}

static int count_passes(struct deaths *deaths, uint64_t *passes, struct error *err)
{
	if (ager_check(&deaths->agers[0], err) || ager_check(&deaths->agers[1], err))
		return -1;
	*passes = deaths->agers[0].passes + deaths->agers[1].passes;
	return 0;
}

static int await_round(struct deaths *deaths, pid_t pid, struct error *err)
{
	uint64_t start = clock_ns();
	siginfo_t info = {};

	while (!deaths->life->rounds) {
		if (!waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) && info.si_pid)
			return error_set(err, STATUS_INVALID, "a guest ended before its time");
		sleep_ms(2);
	}
	deaths->longest_start_ns = MAX(deaths->longest_start_ns, clock_ns() - start);
	return 0;
}

static int live_and_die(struct deaths *deaths, enum death death, struct error *err)
{
	struct exact *exact = deaths->exact;
	uint64_t before, after, moment;
	pid_t pid;

	*deaths->life = (struct life){ death };
	pid = count_passes(deaths, &before, err) ?: start_victim(deaths);
	if (pid < 0)
		return err->status ? -1 : error_sys(err, "cannot fork");
	strv_addf(&deaths->vms, "%d-", pid);
	if (death != KILLED_EARLY && await_round(deaths, pid, err))
		return -1;
	moment = dice_roll(&exact->dice, deaths->longest_start_ns);
	usleep(moment / (death == KILLED_EARLY ? 1000 : 4000));
	if (end_life(deaths, pid, err) || count_passes(deaths, &after, err))
		return -1;
	deaths->under_aging += after > before;
	exact_pulse(exact);
	return 0;
}

static void list_vms(const struct deaths *deaths, struct text *left)
{
	DIR *all = fdopendir(
		openat(deaths->exact->debugfs, "kvm", O_RDONLY | O_DIRECTORY | O_CLOEXEC));

	for (struct dirent *entry; all && (entry = readdir(all));)
		strv_for_each(start, &deaths->vms)
			if (skip_prefix(entry->d_name, start))
				text_addf(left, "\n  KVM still has the VM %s in debugfs",
					  entry->d_name);
	if (all)
		closedir(all);
}

/* Swap is left out, since each CPU keeps up to 64 freed slots charged until it has more. */
static int list_memory(const struct exact *exact, struct text *left, struct error *err)
{
	auto_free char *stat = file_read(exact->cgroup.dir, "memory.stat");
	uint64_t bytes;

	if (!stat)
		return error_sys_as(err, STATUS_INVALID,
				    "cannot read what the guests' cgroup holds");
	for_each_entry(name, STRINGS("anon", "shmem", "active_anon", "inactive_anon", "unevictable",
				     "sec_pagetables"))
		if (keyed_number(stat, name, &bytes) && bytes)
			text_addf(left, "\n  %s in memory.stat is %" PRIu64, name, bytes);
	return 0;
}

/* A page that was being written to swap at the death stays in the swap cache until reclaimed. */
static int check_remains(struct deaths *deaths, struct error *err)
{
	struct exact *exact = deaths->exact;

	for (uint64_t start = clock_ns();; sleep_ms(50)) {
		auto_text struct text left = {};

		lru_drain(exact);
		if (lru_reclaim(exact, 1024, err) || list_memory(exact, &left, err))
			return -1;
		list_vms(deaths, &left);
		if (!left.length)
			return 0;
		if (seconds_since(start) > LEAK_SECONDS)
			return error_set(err, STATUS_FAIL, "dead guests have left memory behind%s",
					 left.data);
	}
}

static int start_agers(struct deaths *deaths, struct error *err)
{
	const struct exact *exact = deaths->exact;
	const struct aging_order walk = { &lru_gen_driver, &exact->target, 1 },
				 reclaim = { &reclaim_driver, &exact->target, 1,
					     RECLAIM_INTERVAL_MS, 1 };

	if (reclaim_driver.check(exact->cgroup.path, err) ||
	    ager_start(&deaths->agers[0], &reclaim, NULL, err) ||
	    (lru_can_walk(exact) && ager_start(&deaths->agers[1], &walk, NULL, err)))
		return -1;
	for (size_t i = 0; i < ARRAY_SIZE(deaths->agers); i++)
		if (deaths->agers[i].helper.pid)
			bind_cpus(deaths->agers[i].helper.pid, &exact->cpus);
	return 0;
}

static int run(struct exact *exact, struct error *err)
{
	struct deaths deaths = { exact, mmap(NULL, sizeof(struct life), PROT_READ | PROT_WRITE,
					     MAP_SHARED | MAP_ANONYMOUS, -1, 0) };
	auto_free char *events = NULL;
	uint64_t start = clock_ns(), count = 0, kills = 0;

	if (deaths.life == MAP_FAILED)
		return error_sys(err, "cannot map a page");
	if (exact_needs_swap(exact, err) || start_agers(&deaths, err))
		return -1;
	while (count < DEATHS || seconds_since(start) < (double)exact->seconds)
		if (live_and_die(&deaths, count++ % DEATHS, err))
			return -1;
	if (ager_stop(&deaths.agers[0], err) || ager_stop(&deaths.agers[1], err))
		return -1;
	events = file_read(exact->cgroup.dir, "memory.events");
	keyed_number(events ?: "", "oom_kill", &kills);
	exact_expect(exact, deaths.under_aging, DEATHS - 1, "guests",
		     "guests that ended under aging");
	exact_expect(exact, kills, 1, "guests", "guests that were killed for memory");
	return check_remains(&deaths, err);
}

const struct check death = {
	"death",
	.catches = "memory that a dead guest leaves behind, and aging that outlives its VM",
	.exact = run,
	.racy = true,
	.outside_cgroup = true,
};
