// SPDX-License-Identifier: MIT
/* Reads the kernel's taint and lockdep's state, and re-arms its warnings. */
#include "kernelfs/taint.h"

#include "common/file.h"
#include "kernelfs/kernelfs.h"

static const struct {
	enum taint taint;
	const char *text;
} descriptions[] = {
	{ TAINT_OOPS, "an oops (taint D)" },
	{ TAINT_BAD_PAGE, "a bad page or a report from KASAN (taint B)" },
	{ TAINT_LOCKDEP_OFF, "a fault that turned lockdep off (debug_locks is 0)" },
	{ TAINT_WARN, "a WARN (taint W)" },
	{ TAINT_SOFT_LOCKUP, "a soft lockup (taint L)" },
};

/*	 debug_locks:                             1 */
unsigned int taint_parse(const char *tainted, const char *lockdep_stats)
{
	static const char key[] = "debug_locks:";
	const char *lockdep = strstr(lockdep_stats, key);
	unsigned int taints = strtoul(tainted, NULL, 10) &
			      (TAINT_BAD_PAGE | TAINT_OOPS | TAINT_WARN | TAINT_SOFT_LOCKUP);

	if (lockdep && !strtoul(lockdep + strlen(key), NULL, 10))
		taints |= TAINT_LOCKDEP_OFF;
	return taints;
}

unsigned int taint_read(void)
{
	auto_free char *tainted = file_read(AT_FDCWD, "/proc/sys/kernel/tainted");
	auto_free char *lockdep = file_read(AT_FDCWD, "/proc/lockdep_stats");

	return taint_parse(tainted ?: "", lockdep ?: "");
}

const char *taint_describe(unsigned int taints)
{
	for (size_t i = 0; i < ARRAY_SIZE(descriptions); i++)
		if (taints & descriptions[i].taint)
			return descriptions[i].text;
	return NULL;
}

/* Lockdep cannot be turned on again, and KASAN reports once. A lockup is reported each time. */
unsigned int taint_rearm(unsigned int taints)
{
	auto_close int debugfs = taints & TAINT_WARN ? kernelfs_open("debugfs") : -1;
	struct error unused;

	if (debugfs >= 0 && !file_write(debugfs, "clear_warn_once", "1", &unused))
		taints &= ~TAINT_WARN;
	return taints & ~TAINT_SOFT_LOCKUP;
}
