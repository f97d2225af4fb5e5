// SPDX-License-Identifier: MIT
#include "host/ballast.h"

#include <sys/mman.h>
#include <sys/syscall.h>

#include "common/file.h"
#include "common/units.h"
#include "host/room.h"
#include "support/bind.h"

#define LARGEST_STEP (256 * MIB)
#define STOP_SECONDS 120

struct order {
	unsigned int node;
	bool numa;
	uint64_t room;
};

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

static void be_ballast(int fd, const void *context)
{
	const struct order *order = context;
	struct error err;

	bind_oom_order(OOM_FIRST);
	if (order->numa && bind_memory(order->node, &err))
		write_all(fd, &(struct news){ .errnum = errno }, sizeof(struct news));
	else
		inflate(fd, order->node, order->room);
	for (;;)
		pause();
}

int ballast_start(struct ballast *ballast, unsigned int node, bool numa, uint64_t room,
		  struct error *err)
{
	const struct order order = { node, numa, room };

	*ballast = (struct ballast){ .node = node, .room = node_room(node) };
	return helper_start(&ballast->helper, "kvmpress-lock", be_ballast, &order, err);
}

int ballast_check(struct ballast *ballast, struct error *err)
{
	enum helper_state state;
	struct news news;

	while ((state = helper_read(&ballast->helper, &news, sizeof(news))) == HELPER_HAS_NEWS) {
		errno = news.errnum;
		if (errno)
			return error_sys(err, "cannot lock memory on node %u as ballast",
					 ballast->node);
		ballast->locked = news.locked;
		ballast->room = news.room;
		ballast->full = news.full;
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
