// SPDX-License-Identifier: MIT
/* Opens userfaultfd once for the process, and serves its faults. */
#include "check/exact/model/traps.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/syscall.h>

#include "check/exact/model/access.h"

#define SERVED_FEATURES                                                               \
	(UFFD_FEATURE_PAGEFAULT_FLAG_WP | UFFD_FEATURE_WP_HUGETLBFS_SHMEM |           \
	 UFFD_FEATURE_MINOR_SHMEM | ABI_UFFD_FEATURE_POISON | ABI_UFFD_FEATURE_MOVE | \
	 ABI_UFFD_FEATURE_RWP)
#define ASYNC_FEATURES (ABI_UFFD_FEATURE_WP_ASYNC | ABI_UFFD_FEATURE_WP_UNPOPULATED)

static struct {
	bool tried;
	uint64_t features;
	int served, async;
	uint8_t *page; /* the thread's */
	const struct model *_Atomic model;
} traps;

/* It tells which features there are. */
static int open_with(uint64_t *features)
{
	struct uffdio_api api = { UFFD_API, *features };
	int fd = (int)syscall(SYS_userfaultfd, O_CLOEXEC);

	if (fd >= 0 && ioctl(fd, UFFDIO_API, &api))
		close_fd(&fd);
	*features = fd < 0 ? 0 : api.features;
	return fd;
}

static size_t find_page(const struct model *model, uint64_t address)
{
	const struct ram *ram = &model->ram;
	const struct slot *slot = ram->slots;
	uint64_t offset = address - (uintptr_t)ram->start;

	while (slot[1].pages && slot[1].offset <= offset)
		slot++;
	return slot->first + (offset - slot->offset) / ram->page_size;
}

static int resolve(const struct model *model, size_t page, struct uffdio_range range,
		   uint64_t flags)
{
	if (flags & UFFD_PAGEFAULT_FLAG_WP)
		return ioctl(traps.served, UFFDIO_WRITEPROTECT,
			     &(struct uffdio_writeprotect){ range });
	if (flags & ABI_UFFD_FAULT_RWP)
		return ioctl(traps.served, ABI_UFFD_RWPROTECT,
			     &(struct uffdio_writeprotect){ range });
	if (flags & UFFD_PAGEFAULT_FLAG_MINOR)
		return ioctl(traps.served, UFFDIO_CONTINUE, &(struct uffdio_continue){ range });
	page_fill(model, traps.page, model->pages[page].content.value);
	return ioctl(traps.served, UFFDIO_COPY,
		     &(struct uffdio_copy){ range.start, (uintptr_t)traps.page, range.len });
}

/* A fault that cannot be resolved just now is woken, and comes again. */
static void *serve(void *unused)
{
	for (struct uffd_msg message;;) {
		const struct model *model;
		struct uffdio_range range;
		size_t page;

		if (read(traps.served, &message, sizeof(message)) != sizeof(message))
			continue;
		model = traps.model;
		page = find_page(model, message.arg.pagefault.address);
		range.len = model_grain(model, page);
		range.start = message.arg.pagefault.address & -range.len;
		if (resolve(model, page, range, message.arg.pagefault.flags))
			ioctl(traps.served, UFFDIO_WAKE, &range);
	}
	return NULL;
}

static void start(void)
{
	auto_close int first = open_with(&traps.features);
	uint64_t served = traps.features & SERVED_FEATURES, async = ASYNC_FEATURES;
	pthread_t thread;

	traps.tried = true;
	traps.page = xcalloc(1, getpagesize());
	traps.served = open_with(&served);
	traps.async = open_with(&async);
	if (traps.served >= 0 && pthread_create(&thread, NULL, serve, NULL))
		close_fd(&traps.served);
}

bool traps_have(uint64_t features)
{
	if (!traps.tried)
		start();
	return traps.served >= 0 && (traps.features & features) == features;
}

int traps_check(uint64_t features, const char *what, struct error *err)
{
	if (traps_have(features))
		return 0;
	return error_set(err, STATUS_SKIP, "it needs %s",
			 traps.served < 0 ? "CONFIG_USERFAULTFD" : what);
}

int traps_fd(enum trap trap)
{
	return trap == TRAP_ASYNC ? traps.async : traps.served;
}

int traps_register(const struct model *model, enum trap trap, struct span span, uint64_t mode)
{
	traps.model = model;
	return ioctl(traps_fd(trap), UFFDIO_REGISTER,
		     &(struct uffdio_register){ traps_range(model, span), mode });
}

int traps_unregister(const struct model *model, enum trap trap, struct span span)
{
	struct uffdio_range range = traps_range(model, span);

	return ioctl(traps_fd(trap), UFFDIO_UNREGISTER, &range);
}
