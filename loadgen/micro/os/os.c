// SPDX-License-Identifier: MIT
/* os: measures the chosen latencies and bandwidths of the kernel, one after another. */
#include "loadgen/micro/os/os.h"

#include <sys/statvfs.h>

#include "common/file.h"

static os_method *const methods[OS_METHODS] = {
	[OS_NULL_CALL] = os_null_call,
	[OS_NULL_IO] = os_null_io,
	[OS_STAT] = os_stat,
	[OS_OPEN] = os_open,
	[OS_SELECT] = os_select,
	[OS_SIG_INSTALL] = os_sig_install,
	[OS_SIG_HANDLE] = os_sig_handle,
	[OS_FORK] = os_fork,
	[OS_CONTEXT] = os_context,
	[OS_ROUND_TRIP] = os_round_trip,
	[OS_RPC] = os_rpc,
	[OS_CONNECT] = os_connect,
	[OS_CREATE] = os_create,
	[OS_DELETE] = os_delete,
	[OS_MMAP] = os_mmap,
	[OS_PROT_FAULT] = os_prot_fault,
	[OS_PAGE_FAULT] = os_page_fault,
	[OS_STREAM] = os_stream,
	[OS_REREAD] = os_reread,
	[OS_REREAD_MAPPED] = os_reread_mapped,
	[OS_SWEEP] = os_sweep,
	[OS_CHASE] = os_chase,
};

/* Returns whether the column's work was done. */
static bool measure(struct os *os, size_t index)
{
	const struct os_column *column = &os_columns[index];
	struct work *work = os->work;
	uint64_t size = work->options->size / OS_CHUNK * OS_CHUNK;
	struct timing timing = { os, column->how, column->size == OS_SIZED ? size : column->size };
	auto_free char *name = os_metric_name(index, size);
	const char *unit = os_table_of(index)->unit;

	if (methods[column->method](&timing)) {
		work_unmeasured(work, name, strerror(errno));
		return false;
	}
	if (timing.ns <= 0)
		work_unmeasured(work, name,
				"it is lost in the noise of the overhead that is taken off");
	else if (timing.bytes)
		work_metric(work, name, (double)timing.bytes * 1000 / timing.ns, unit, "higher");
	else
		work_metric(work, name, timing.ns / (streq(unit, "us") ? 1000 : 1), unit, "lower");
	return true;
}

/* On AMD, sysconf() gives the sum of caches that no one CPU can use. */
static uint64_t last_cache(void)
{
	auto_free char *text =
		file_read(AT_FDCWD, "/sys/devices/system/cpu/cpu0/cache/index3/size");
	struct error unknown;
	uint64_t size;

	return !text || parse_size(text, &size, &unknown) ? 0 : size;
}

static int check_size(struct work *work, struct error *err)
{
	uint64_t size = work->options->size, cache = last_cache();
	bool sized = false;
	struct statvfs disk;

	for (size_t i = 0; i < OS_COLUMNS; i++)
		sized |= (work->options->columns >> i & 1) && os_columns[i].size == OS_SIZED;
	if (sized && size < 2 * cache)
		work_warn(work, "--size %s is not well beyond the last cache, of %s",
			  format_size(size).s, format_size(cache).s);
	if (!sized || statvfs(work->folder, &disk) || !disk.f_blocks ||
	    disk.f_bavail * disk.f_frsize >= size)
		return 0;
	error_usage(err, "%s has no room for a file of %s", work->folder, format_size(size).s);
	return error_fix(err, "lower --size, or give another --folder");
}

int os_run(struct work *work, struct error *err)
{
	auto_free char *buffer = xcalloc(1, OS_CHUNK);
	uint64_t columns = work->options->columns, wanted = __builtin_popcountll(columns), done = 0;
	struct os os = { work, -1, buffer };

	if (check_size(work, err))
		return -1;
	if (chdir(work->folder))
		return error_sys(err, "cannot enter %s", work->folder);
	work_begin(work);
	for (size_t i = 0; i < OS_COLUMNS && work_continues(work); i++) {
		if (!(columns >> i & 1))
			continue;
		done += measure(&os, i);
		work->progress->done = (double)done / (double)wanted;
		work_publish(work);
	}
	close_fd(&os.file);
	work_evidence(work, (struct evidence){ "columns", done, ">=", wanted, "columns" });
	return 0;
}
