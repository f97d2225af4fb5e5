// SPDX-License-Identifier: MIT
#include "host/ballast.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "common/file.h"
#include "common/process.h"
#include "common/units.h"
#include "host/room.h"
#include "support/bind.h"

#define LARGEST_STEP (256 * MIB)
#define STOP_MS 120000

/* Short enough to cross a pipe whole. */
struct news {
	uint64_t locked, room;
	bool full;
	int errnum;
};

/* Each CPU holds back some of its counts, which matters where the overcommit is 2%. */
static uint64_t exact_room(unsigned int node)
{
	free(file_read(AT_FDCWD, "/proc/sys/vm/stat_refresh"));
	return node_room(node);
}

static int lock_more(uint64_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	/* Not mlock(), which a sanitizer turns into nothing. */
	return memory == MAP_FAILED ? -1 : (int)syscall(SYS_mlock, memory, size);
}

static void inflate(int fd, unsigned int node, uint64_t room)
{
	struct news news = { .room = exact_room(node) };
	/* If the kernel's counts do not follow, stop before the node is gone. */
	uint64_t most = news.room - MIN(news.room, room / 2);

	while (!news.full && !news.errnum) {
		news.full = news.room <= room || news.locked >= most;
		if (!news.full) {
			uint64_t step =
				ROUND_UP(MIN(news.room - room, LARGEST_STEP), getpagesize());

			news.errnum = lock_more(step) ? errno : 0;
			news.locked += step;
			news.room = exact_room(node);
		}
		write_all(fd, &news, sizeof(news));
	}
}

static void be_ballast(int fd, unsigned int node, bool numa, uint64_t room)
{
	struct error err;

	setsid();
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	prctl(PR_SET_NAME, "kvmpress-lock");
	/* Giving the memory back takes a while, and must not hold up the journal's lock. */
	for (int other = 0; other < fd; other++)
		close(other);
	bind_oom_order(OOM_FIRST);
	if (numa && bind_memory(node, &err))
		write_all(fd, &(struct news){ .errnum = errno }, sizeof(struct news));
	else
		inflate(fd, node, room);
	for (;;)
		pause();
}

int ballast_start(struct ballast *ballast, unsigned int node, bool numa, uint64_t room,
		  struct error *err)
{
	auto_close int childs = -1;
	pid_t pid;

	*ballast = (struct ballast){ .node = node, .room = node_room(node) };
	if (process_pipe(&ballast->news, &childs, err))
		return -1;
	pid = fork();
	if (!pid)
		be_ballast(childs, node, numa, room);
	if (pid < 0) {
		close_fd(&ballast->news);
		return error_sys(err, "cannot fork");
	}
	ballast->pid = pid;
	return 0;
}

int ballast_check(struct ballast *ballast, struct error *err)
{
	struct news news;
	ssize_t got = -1;

	while (ballast->pid && (got = read(ballast->news, &news, sizeof(news))) == sizeof(news)) {
		errno = news.errnum;
		if (errno)
			return error_sys(err, "cannot lock memory on node %u as ballast",
					 ballast->node);
		ballast->locked = news.locked;
		ballast->room = news.room;
		ballast->full = news.full;
	}
	if (got)
		return 0;
	error_set(err, STATUS_FAIL, "the ballast on node %u was killed, so the pressure is gone",
		  ballast->node);
	return error_fix(
		err,
		"if kernel.log says that the node ran out of memory, lower pressure.overcommit or add swap");
}

void ballast_stop(struct ballast *ballast)
{
	int status;

	if (!ballast->pid)
		return;
	kill(ballast->pid, SIGKILL);
	process_wait(ballast->pid, STOP_MS, &status);
	close(ballast->news);
	ballast->pid = 0;
}
