// SPDX-License-Identifier: MIT
/* The driver lru_gen starts a new generation, with a forced page-table walk. It evicts nothing. */
#include <inttypes.h>

#include "common/file.h"
#include "driver/driver.h"
#include "host/settings.h"
#include "kernelfs/generations.h"
#include "kernelfs/kernelfs.h"

static int open_debugfs(void)
{
	return kernelfs_open("debugfs");
}

static int check(const char *cgroup, struct error *err)
{
	auto_close int debugfs = open_debugfs();
	auto_free char *text = file_read(debugfs, GENERATIONS_FILE);
	unsigned long bits = lru_gen_bits();

	if (!(bits & LRU_GEN_CORE)) {
		error_set(err, STATUS_SKIP, "MGLRU is off, or this kernel lacks CONFIG_LRU_GEN");
		return error_fix(err, "try --set host.lru_gen=y");
	}
	if (!(bits & LRU_GEN_WALK))
		return error_set(
			err, STATUS_SKIP,
			NOT_APPLICABLE
			"MGLRU walks no page tables here (lru_gen reads 0x%04lx), so only eviction asks KVM",
			bits);
	if (text)
		return 0;
	error_set(err, STATUS_SKIP, "cannot read " GENERATIONS_FILE " in debugfs");
	return error_fix(err, "the kernel needs CONFIG_DEBUG_FS, without lockdown");
}

static int pass(int debugfs, const struct aging_order *order, const struct target *target,
		struct stopwatch *watch)
{
	auto_close int fd = openat(debugfs, GENERATIONS_FILE, O_WRONLY | O_CLOEXEC);
	struct generations before, after;
	auto_free char *command = NULL;
	struct stopwatch own;

	if (fd < 0 || !generations_of(debugfs, target, &before)) {
		errno = ENOENT;
		return -1;
	}
	command = xasprintf("+ %" PRIu64 " %u %" PRIu64 " 1 1", before.memcg, target->node,
			    before.max_seq);
	stopwatch_start(&own);
	/* Newer kernels answer EEXIST when another pass has made that generation first. */
	if (write_all(fd, command, strlen(command)))
		return errno == EEXIST ? 0 : -1;
	stopwatch_stop(&own);
	/* The write also succeeds when it leaves the work to a walk that is under way. */
	if (generations_of(debugfs, target, &after) && after.max_seq > before.max_seq)
		*watch = own;
	return 0;
}

const struct aging_driver lru_gen_driver = {
	.name = "lru_gen", .check = check, .open = open_debugfs, .pass = pass
};
