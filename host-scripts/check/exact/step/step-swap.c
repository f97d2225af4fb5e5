// SPDX-License-Identifier: MIT
/* Chooses where evicted pages go from now on. To turn zram off reads its pages back in. */
#include "check/exact/changes.h"
#include "check/exact/model/lru.h"
#include "check/exact/step/step.h"
#include "common/file.h"
#include "host/zram.h"
#include "kernelfs/mm-settings.h"

#define ZRAM_SIZE (64 * MIB)
/* A CPU first uses up the slots that it has taken from another device. */
#define DECOY_PAGES 64
#define DECOY_ROUNDS 40

enum {
	ZRAM,
	ZSWAP_ON,
	DISK,
};

static int create_zram(struct exact *exact, struct error *err)
{
	auto_free char *device = zram_create(err);

	if (!device)
		return -1;
	exact_journal(exact, CHANGE_ZRAM, device);
	if (zram_format(device, ZRAM_SIZE, err))
		return -1;
	exact->zram = xstrdup(device);
	return 0;
}

static int check(struct model *model, const struct step *step, struct error *err)
{
	if (step->form->code == ZSWAP_ON && access(ZSWAP_ENABLED, F_OK))
		return error_set(err, STATUS_SKIP, "this kernel lacks CONFIG_ZSWAP");
	return step->form->code == ZRAM && !model->exact->zram ? create_zram(model->exact, err) : 0;
}

/*	Filename	Type		Size	Used	Priority */
static bool is_in_use(const char *device)
{
	auto_free char *swaps = file_read(AT_FDCWD, "/proc/swaps");
	auto_free char *line = keyed_string(swaps ?: "", device);
	char *size = line ? line + strcspn(line, "0123456789") : NULL;

	return size && strtoull(size, &size, 10) && strtoull(size, NULL, 10);
}

static int steer_to_zram(struct exact *exact, struct error *err)
{
	size_t size = DECOY_PAGES * (size_t)getpagesize();
	uint8_t *decoy =
		mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	bool arrived = false;

	if (decoy == MAP_FAILED)
		return error_sys(err, "cannot map %s", format_size(size).s);
	munlock(decoy, size);
	for (int round = 0; round < DECOY_ROUNDS && !arrived; round++) {
		madvise(decoy, size, MADV_DONTNEED);
		madvise(decoy, size, MADV_POPULATE_WRITE);
		madvise(decoy, size, MADV_PAGEOUT);
		arrived = is_in_use(exact->zram);
	}
	munmap(decoy, size);
	return arrived ? 0 : error_set(err, STATUS_SKIP, "the host prefers its other swap to zram");
}

static int run(struct model *model, const struct step *step, bool *chosen, struct error *err)
{
	struct exact *exact = model->exact;
	int code = step->form->code;

	if (!access(ZSWAP_ENABLED, F_OK) &&
	    exact_set(exact, ZSWAP_ENABLED, code == ZSWAP_ON ? "Y" : "N", err))
		return -1;
	if (exact->zram && zram_swap_off(exact->zram, err))
		return -1;
	if (code != ZRAM)
		return 0;
	return zram_swap_on(exact->zram, err) ?: steer_to_zram(exact, err);
}

const struct step_kind swap_step = {
	"swap",
	FORMS({ "zram", "the host swaps to zram from now on", ZRAM },
	      { "zswap", "the host swaps through zswap from now on", ZSWAP_ON },
	      { "disk", "the host swaps to its disk from now on, after swapoff() of any zram",
		DISK }),
	.weight = 1,
	.no_pages = true,
	.check = check,
	.run = run,
};
