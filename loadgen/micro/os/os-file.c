// SPDX-License-Identifier: MIT
/* Measures creating and deleting small files, and reading and mapping a large one. */
#include <inttypes.h>
#include <sys/mman.h>

#include "common/file.h"
#include "loadgen/micro/os/os.h"

#define TOUCHED_PART 10
#define TOUCH_STRIDE (16 * KIB)

static struct formatted name_of(uint64_t number)
{
	struct formatted name;

	snprintf(name.s, sizeof(name.s), "%" PRIx64, number);
	return name;
}

static int create_files(void *context, uint64_t count)
{
	const struct timing *timing = context;

	while (count--) {
		auto_close int fd = open(name_of(count).s, O_WRONLY | O_CREAT | O_TRUNC, 0600);

		if (fd < 0 || write_all(fd, timing->os->buffer, timing->size))
			return -1;
	}
	return 0;
}

static int delete_files(void *unused, uint64_t count)
{
	while (count--)
		if (unlink(name_of(count).s))
			return -1;
	return 0;
}

int os_create(struct timing *timing)
{
	return os_time(timing,
		       &(struct timed){ timing, { { create_files, 1 } }, .after = delete_files });
}

int os_delete(struct timing *timing)
{
	return os_time(timing,
		       &(struct timed){ timing, { { delete_files, 1 } }, .before = create_files });
}

/* It is synced, so that no writeback runs while it is timed. */
static int make_large_file(const struct timing *timing)
{
	struct os *os = timing->os;
	auto_close int fd = -1;

	if (os->file >= 0)
		return 0;
	fd = open("large", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	if (fd < 0 || unlink("large"))
		return -1;
	memset(os->buffer, 1, OS_CHUNK);
	for (uint64_t at = 0; at < timing->size; at += OS_CHUNK) {
		if (write_all(fd, os->buffer, OS_CHUNK))
			return -1;
		work_continues(os->work);
	}
	os->file = fsync(fd) ? -1 : fcntl(fd, F_DUPFD_CLOEXEC, 0);
	return os->file < 0 ? -1 : 0;
}

struct mapping {
	struct timing *timing;
	volatile char *at;
	uint64_t *order, pages; /* for the page faults */
	uint64_t faults, passes;
};

static int map(void *context, uint64_t unused)
{
	struct mapping *mapping = context;

	mapping->at = mmap(NULL, mapping->timing->size, PROT_READ | PROT_WRITE, MAP_SHARED,
			   mapping->timing->os->file, 0);
	return mapping->at == MAP_FAILED ? -1 : 0;
}

static int unmap(void *context, uint64_t unused)
{
	struct mapping *mapping = context;

	return munmap((void *)mapping->at, mapping->timing->size);
}

static int map_and_touch(void *context, uint64_t count)
{
	struct mapping *mapping = context;

	while (count--) {
		if (map(mapping, 1))
			return -1;
		for (uint64_t at = 0; at < mapping->timing->size / TOUCHED_PART; at += TOUCH_STRIDE)
			mapping->at[at] = 1;
		unmap(mapping, 1);
	}
	return 0;
}

int os_mmap(struct timing *timing)
{
	return make_large_file(timing) ?:
		       os_time_loop(timing, map_and_touch, &(struct mapping){ timing });
}

static int touch_each_page(void *context, uint64_t unused)
{
	struct mapping *mapping = context;
	uint64_t before = faults_so_far();

	for (uint64_t i = 0; i < mapping->pages; i++)
		(void)mapping->at[mapping->order[i]];
	mapping->faults += faults_so_far() - before;
	mapping->passes++;
	return 0;
}

int os_page_fault(struct timing *timing)
{
	uint64_t page = getpagesize(), pages = timing->size / page, seed = 0;
	auto_free uint64_t *order = xcalloc(pages, sizeof(*order));
	struct mapping mapping = { timing, .order = order, .pages = pages };

	for (uint64_t i = 0; i < pages; i++) {
		uint64_t other = random_below(&seed, i + 1);

		order[i] = order[other];
		order[other] = i * page;
	}
	if (make_large_file(timing) ||
	    os_time(timing,
		    &(struct timed){ &mapping, { { touch_each_page, 1 } }, map, unmap, true }))
		return -1;
	errno = ENODATA;
	if (!mapping.faults)
		return -1;
	timing->ns *= (double)mapping.passes / (double)mapping.faults;
	return 0;
}

static int read_file(void *context, uint64_t count)
{
	const struct timing *timing = context;

	for (uint64_t at = 0; at < count * timing->size; at += OS_CHUNK) {
		if (pread(timing->os->file, timing->os->buffer, OS_CHUNK,
			  (off_t)(at % timing->size)) != OS_CHUNK)
			return -1;
		os_read_words(timing->os->buffer, OS_CHUNK);
	}
	return 0;
}

int os_reread(struct timing *timing)
{
	timing->bytes = timing->size;
	return make_large_file(timing) ?: os_time_loop(timing, read_file, timing);
}

static int read_mapping(void *context, uint64_t count)
{
	const struct mapping *mapping = context;

	while (count--)
		os_read_words((const void *)mapping->at, mapping->timing->size);
	return 0;
}

int os_reread_mapped(struct timing *timing)
{
	struct mapping mapping = { timing };
	int result;

	timing->bytes = timing->size;
	if (make_large_file(timing) || map(&mapping, 1))
		return -1;
	result = os_time_loop(timing, read_mapping, &mapping);
	unmap(&mapping, 1);
	return result;
}
