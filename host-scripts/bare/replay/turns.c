// SPDX-License-Identifier: MIT
/*
 * Reclaim depends on more than the accesses. The classic LRU balances its lists by a cgroup's
 * statistics, which are flushed by the clock and by whoever reads them. MGLRU's walk skips a
 * process that has not been scheduled in since the last one. And a new page reaches its list only
 * when its batch is full, which any process can bring about. So where counts are to repeat, nothing
 * else runs but in pauses, and each of the three happens in every pause, whether it was due or not.
 *
 * A small guest needs the flushes in any case. It can use up its inactive list between two of the
 * kernel's own, and the classic LRU, which still believes that list to be full, then finds nothing
 * to evict. Under memory.high, the next pause mends that. On a full node it would end in a kill for
 * memory, so where nothing needs to repeat, a thread also flushes in the midst of reclaim.
 */
#include "bare/replay/turns.h"

#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "common/clock.h"
#include "common/file.h"
#include "kernelfs/memcg-flush.h"
#include "support/bind.h"

#define NAP_US 200
#define LONGEST_REST_NS (4 * NS_PER_SEC)
/* The kernel throttles real-time tasks that leave the others less than a twentieth of the time. */
#define REST_SHARE 14
#define FLUSH_SHARE 5 /* a thread that flushes sleeps so many times as long as that takes */
#define STOP_POLL_MS 100

/*	0.20 0.18 0.12 1/80 11206 */
static bool others_can_run(void)
{
	char text[64] = "", *slash;
	auto_close int fd = open("/proc/loadavg", O_RDONLY | O_CLOEXEC);

	slash = read(fd, text, sizeof(text) - 1) > 2 ? strchr(text, '/') : NULL;
	return slash && strncmp(slash - 2, " 1", 2) != 0;
}

static long count_switches(void)
{
	struct rusage usage;

	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_nvcsw;
}

/*
 * On an emulated CPU that stalls, a short sleep can be over before it has begun. A task that never
 * rests, such as an aging driver, is waited for half as long each time.
 */
static void let_others_run(struct turns *turns, uint64_t least_ns)
{
	uint64_t start = clock_ns();
	long switches = count_switches();

	usleep(MAX(MIN(least_ns, NS_PER_SEC / 2) / 1000, NAP_US));
	while (count_switches() == switches || others_can_run()) {
		if (clock_ns() - start >= turns->patience_ns) {
			turns->patience_ns /= 2;
			return;
		}
		usleep(5 * NAP_US);
	}
}

/* MADV_COLD does that first, even for memory that has no page. */
static void drain_lru_batches(void)
{
	static void *nothing;

	if (!nothing) {
		nothing = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		munlock(nothing, 1);
	}
	madvise(nothing, 1, MADV_COLD);
}

static void pause_for_host(struct turns *turns)
{
	struct board *board = turns->board;

	if (!board->pauses)
		return;
	/* A guest that waits would otherwise be scheduled in only when one of its timers is due. */
	if (board->exclusive)
		syscall(SYS_futex, &board->turn, FUTEX_WAKE, INT32_MAX);
	let_others_run(turns, board->exclusive ? (clock_ns() - board->paused_at) / REST_SHARE : 0);
	drain_lru_batches();
	memcg_flush_by(turns->file);
	board->paused_at = clock_ns();
	turns->faulted = 0;
}

void turn_count_faults(struct turns *turns, uint64_t pages)
{
	turns->faulted += pages;
	if (turns->faulted >= PAUSE_PAGES)
		pause_for_host(turns);
}

static void *keep_flushing(void *context)
{
	const struct turns *turns = context;

	bind_priority(0, 1);
	while (turns->flushes) {
		uint64_t start = clock_ns();

		memcg_flush_if_changed();
		usleep(MIN(FLUSH_SHARE * (clock_ns() - start), NS_PER_SEC / 20) / 1000);
	}
	return NULL;
}

void turns_join(struct turns *turns)
{
	struct board *board = turns->board;

	board->paused_at = clock_ns();
	turns->patience_ns = LONGEST_REST_NS;
	turns->flushes = board->pauses && !board->exclusive && !turns->seat;
	if (turns->flushes && pthread_create(&turns->flusher, NULL, keep_flushing, turns))
		turns->flushes = false;
	if (board->exclusive)
		bind_priority(0, 1);
}

void turns_leave(struct turns *turns)
{
	if (atomic_exchange(&turns->flushes, false))
		pthread_join(turns->flusher, NULL);
}

/* Each seat has a bit of its own to be woken by, as far as there are bits. */
static void futex_for(struct board *board, int operation, unsigned int value, uint64_t turn,
		      const struct timespec *until)
{
	syscall(SYS_futex, &board->turn, operation, value, until, NULL,
		1U << turn % board->seat_count % 32);
}

static bool await_turn(struct turns *turns, uint64_t round)
{
	struct board *board = turns->board;
	unsigned int own = round * board->seat_count + turns->seat, now;

	while (!*turns->stop && (now = board->turn) != own) {
		uint64_t until = clock_ns() + STOP_POLL_MS * NS_PER_MS;

		futex_for(board, FUTEX_WAIT_BITSET, now, own,
			  &(struct timespec){ (time_t)(until / NS_PER_SEC),
					      (long)(until % NS_PER_SEC) });
	}
	return !*turns->stop;
}

bool turn_begin(struct turns *turns, uint64_t round)
{
	await_turn(turns, round);
	pause_for_host(turns);
	return !*turns->stop;
}

void turn_end(struct turns *turns)
{
	struct board *board = turns->board;

	futex_for(board, FUTEX_WAKE_BITSET, INT32_MAX, ++board->turn, NULL);
}

void turns_await_others(struct turns *turns)
{
	if (await_turn(turns, turns->board->turns))
		turn_end(turns);
}
