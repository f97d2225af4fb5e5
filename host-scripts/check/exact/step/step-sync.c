// SPDX-License-Identifier: MIT
/* The host writes a file's pages back. The guest's next write must make them dirty again. */
#include <fcntl.h>

#include "check/exact/step/step.h"

static bool fits(const struct model *model, const struct step *step, size_t page)
{
	return ram_slot(&model->ram, page)->backing == BACKING_FILE;
}

static int act(const struct model *model, const struct step *step, struct span span,
	       struct error *err)
{
	if (sync_file_range(model->ram.files[BACKING_FILE],
			    ram_file_offset(&model->ram, span.first),
			    (off_t)model_size(model, span),
			    SYNC_FILE_RANGE_WAIT_BEFORE | SYNC_FILE_RANGE_WRITE |
				    SYNC_FILE_RANGE_WAIT_AFTER))
		return error_sys(err, "cannot write the guest's file");
	return 0;
}

const struct step_kind sync_step = {
	"sync",
	FORMS({ "", "the host writes the pages back to their file", .may_be_busy = true }),
	.weight = 2,
	.fits = fits,
	.act = act,
};
