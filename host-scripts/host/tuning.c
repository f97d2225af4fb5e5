// SPDX-License-Identifier: MIT
/* The table of such settings. */
#include "host/tuning.h"

#include "host/settings.h"
#include "scenario/host-set.h"

static const struct obstacle {
	const char *path;
	const char *bad; /* NULL for any value but the good one */
	const char *good, *effect;
} obstacles[] = {
	{ "/proc/sys/vm/swappiness", "0", "60", "a cgroup's reclaim swaps nothing out" },
	{ LRU_GEN_MIN_TTL, NULL, "0", "MGLRU kills a process sooner than evict young pages" },
	{ "/sys/kernel/mm/numa/demotion_enabled", "true", "false",
	  "reclaim moves pages to a slower node in place of swap" },
	{ "/proc/sys/vm/panic_on_oom", "2", "1",
	  "a cgroup that runs out of memory panics the host" },
	{ "/proc/sys/kernel/hung_task_warnings", "0", "10", "a hung task is not reported" },
};

static int remove_obstacle(struct journal *journal, const struct obstacle *it, bool keep,
			   struct strv *warnings, struct error *err)
{
	auto_free char *value = setting_read(it->path);

	if (!value || (it->bad ? !streq(value, it->bad) : streq(value, it->good)))
		return 0;
	if (keep) {
		strv_addf(warnings, "%s is %s, so %s; host.tuning = keep leaves it so", it->path,
			  value, it->effect);
		return 0;
	}
	strv_addf(warnings,
		  "%s is %s for this run, because with %s %s; to leave it: --set host.tuning=keep",
		  it->path, it->good, value, it->effect);
	return setting_change(journal, it->path, it->good, err);
}

int tuning_apply(struct journal *journal, bool keep, const char *set, struct strv *warnings,
		 struct error *err)
{
	for (size_t i = 0; i < ARRAY_SIZE(obstacles); i++)
		if (!host_set_names(set, obstacles[i].path) &&
		    remove_obstacle(journal, &obstacles[i], keep, warnings, err))
			return -1;
	return 0;
}
