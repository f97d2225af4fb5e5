// SPDX-License-Identifier: MIT
#include "host/aging/ager.h"

#include "common/clock.h"
#include "common/file.h"

#define STOP_SECONDS 60
/* As many as a pipe holds, so that a fast driver cannot keep us reading. */
#define MAX_NEWS_AT_ONCE 4096

struct news {
	uint64_t ns;
	int errnum;
};

const struct aging_driver *aging_driver_find(const char *name)
{
	static const struct aging_driver *const drivers[] = { &lru_gen_driver, &reclaim_driver,
							      &damon_driver };

	for (size_t i = 0; i < ARRAY_SIZE(drivers); i++)
		if (streq(drivers[i]->name, name))
			return drivers[i];
	return NULL;
}

static void age_target(int fd, const struct aging_order *order, const struct aging_target *target)
{
	struct news news = {};

	while (!news.ns && !news.errnum)
		if (order->driver->pass(order, target, &news.ns))
			news.errnum = errno;
	write_all(fd, &news, sizeof(news));
}

static void be_ager(int fd, const void *context)
{
	const struct aging_order *order = context;

	for (uint64_t round = 0; !order->rounds || round < order->rounds; round++) {
		uint64_t start = clock_ns(), spent_ms;

		for (size_t i = 0; i < order->target_count; i++)
			age_target(fd, order, &order->targets[i]);
		spent_ms = (clock_ns() - start) / NS_PER_MS;
		if (spent_ms < order->interval_ms)
			sleep_ms(order->interval_ms - spent_ms);
	}
}

int ager_start(struct ager *ager, const struct aging_order *order, struct journal *journal,
	       struct error *err)
{
	const struct aging_driver *driver = order->driver;
	pid_t pid;

	if (driver->start)
		pid = driver->start(order, journal, err);
	else
		pid = helper_start(&ager->helper, "kvmpress-age", be_ager, order, err) ?:
			      ager->helper.pid;
	if (pid < 0)
		return -1;
	ager->driver = driver;
	ager->wanted = order->rounds * order->target_count;
	clock_getcpuclockid(pid, &ager->cpu_clock);
	return 0;
}

int ager_check(struct ager *ager, struct error *err)
{
	enum helper_state state = HELPER_QUIET;
	struct news news;

	for (size_t i = 0; i < MAX_NEWS_AT_ONCE; i++) {
		state = helper_read(&ager->helper, &news, sizeof(news));
		if (state != HELPER_HAS_NEWS)
			break;
		errno = news.errnum;
		if (errno)
			return error_sys(err, "the kernel refuses a pass of the aging driver %s",
					 ager->driver->name);
		histogram_add(&ager->times, news.ns);
		ager->passes++;
	}
	if (state == HELPER_ENDED && !ager_is_done(ager))
		return error_set(err, STATUS_FAIL, "the process that ages with %s was killed",
				 ager->driver->name);
	return 0;
}

bool ager_cpu_ns(const struct ager *ager, uint64_t *ns)
{
	struct timespec time;

	/* 0 is the time of day. */
	if (!ager->cpu_clock || clock_gettime(ager->cpu_clock, &time))
		return false;
	*ns = time.tv_sec * NS_PER_SEC + time.tv_nsec;
	return true;
}

int ager_stop(struct ager *ager, struct error *err)
{
	const struct aging_driver *driver = ager->driver;
	bool ended = helper_stop(&ager->helper, STOP_SECONDS);

	memset(ager, 0, sizeof(*ager));
	if (!driver)
		return 0;
	if (!ended)
		return error_set(err, STATUS_FAIL, "a pass of %s is stuck in the kernel",
				 driver->name);
	return driver->stop ? driver->stop(err) : 0;
}
