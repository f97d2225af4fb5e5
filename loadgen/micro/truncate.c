// SPDX-License-Identifier: MIT
/* truncate: how fast the page cache of deleted files is dropped. */
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/vfs.h>

#include "common/file.h"
#include "loadgen/micro/team.h"
#include "loadgen/micro/work.h"

#define CHUNK (128 * KIB)
#define WINDOW_PAGES 16384

struct files {
	struct work *work;
	int dir;
	uint64_t size; /* of each */
	struct lap *laps;
	atomic_int errnum;
	uint64_t read, dropped, freed, ns, rounds;
};

static struct formatted name_of(size_t thread)
{
	struct formatted name;

	snprintf(name.s, sizeof(name.s), "%zu", thread);
	return name;
}

static uint64_t fail(struct files *files)
{
	files->errnum = errno;
	return 0;
}

/* Returns the bytes read. */
static uint64_t fill(void *context, size_t thread)
{
	struct files *files = context;
	auto_close int fd =
		openat(files->dir, name_of(thread).s, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
	auto_free char *buffer = xcalloc(1, CHUNK);
	uint64_t done = 0;
	ssize_t got;

	if (fd < 0 || ftruncate(fd, (off_t)files->size))
		return fail(files);
	do {
		got = read(fd, buffer, CHUNK);
		done += MAX(got, 0);
	} while (got > 0 && work_continues(files->work));
	return got < 0 ? fail(files) : done;
}

static uint64_t count_cached(void *context, size_t thread)
{
	struct files *files = context;
	auto_close int fd = openat(files->dir, name_of(thread).s, O_RDONLY | O_CLOEXEC);
	uint64_t page = getpagesize(), cached = 0;
	unsigned char resident[WINDOW_PAGES];

	for (uint64_t at = 0; at < files->size; at += WINDOW_PAGES * page) {
		uint64_t length = MIN(files->size - at, WINDOW_PAGES * page);
		void *window = mmap(NULL, length, PROT_READ, MAP_SHARED, fd, (off_t)at);

		if (window == MAP_FAILED || mincore(window, length, resident))
			return fail(files);
		munmap(window, length);
		for (size_t i = 0; i < DIV_ROUND_UP(length, page); i++)
			cached += resident[i] & 1;
		work_continues(files->work);
	}
	return cached;
}

static uint64_t drop(void *context, size_t thread)
{
	struct files *files = context;

	return unlinkat(files->dir, name_of(thread).s, 0) ? fail(files) : 1;
}

static int all_do(struct files *files, team_body *body, struct lap *total, struct error *err)
{
	size_t threads = files->work->options->threads;

	if (team_run(threads, body, files, files->laps, err))
		return -1;
	*total = team_total(files->laps, threads);
	errno = files->errnum;
	return errno ? error_sys(err, "a file of %s in %s", format_size(files->size).s,
				 files->work->folder) :
		       0;
}

static uint64_t whole_cache(void)
{
	auto_free char *vmstat = file_read(AT_FDCWD, "/proc/vmstat");
	uint64_t pages = 0;

	keyed_number(vmstat ?: "", "nr_file_pages", &pages);
	return pages;
}

static int run_round(struct files *files, struct error *err)
{
	struct lap filled, cached, dropped;
	uint64_t before, after;

	if (all_do(files, fill, &filled, err) || all_do(files, count_cached, &cached, err))
		return -1;
	before = whole_cache();
	if (all_do(files, drop, &dropped, err))
		return -1;
	after = whole_cache();
	files->freed += before - MIN(before, after);
	files->read += filled.ops / getpagesize();
	files->dropped += cached.ops;
	files->ns += dropped.end - dropped.start;
	files->rounds++;
	return 0;
}

static void report(const struct files *files)
{
	struct work *work = files->work;
	double seconds = ns_to_sec(MAX(files->ns, 1));

	if (files->dropped)
		work_metric(work, "throughput",
			    (double)files->dropped * getpagesize() / KIB / seconds, "KiB/s",
			    "higher");
	else
		work_unmeasured(work, "throughput", "nothing was cached");
	work_metric(work, "seconds", seconds, "s", "neither");
	work_count(work, "pages", files->dropped, "pages");
	work_count(work, "cache_shrank", files->freed, "pages");
	work_count(work, "rounds", files->rounds, "rounds");
	work_evidence(work,
		      (struct evidence){ "pages", files->dropped, ">", files->read / 2, "pages" });
}

int truncate_run(struct work *work, struct error *err)
{
	const struct micro_options *options = work->options;
	auto_free struct lap *laps = xcalloc(options->threads, sizeof(*laps));
	auto_close int dir = open(work->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	struct files files = { work, dir, .laps = laps };
	uint64_t left = options->size;
	struct statfs system;

	if (!fstatfs(dir, &system) && system.f_type == TMPFS_MAGIC) {
		error_usage(err, "%s is on tmpfs, where holes take no page cache", work->folder);
		return error_fix(err, "give --folder one on a disk");
	}
	raise_file_limit();
	work_begin(work);
	do {
		uint64_t unit = MIN(left, options->unit);

		files.size = DIV_ROUND_UP(unit, options->threads);
		if (run_round(&files, err))
			return -1;
		left -= unit;
		work->progress->done = 1 - (double)left / (double)options->size;
	} while (left && work_continues(work));
	report(&files);
	return 0;
}
