// SPDX-License-Identifier: MIT
/* Moves a range in as few pieces as halving finds. */
#include "check/exact/step/mremap.h"

#include <errno.h>
#include <sys/mman.h>

int mremap_all(uint8_t *from, uint8_t *to, size_t size, size_t grain, int flags)
{
	for (size_t done = 0, piece = size; done < size;) {
		if (mremap(from + done, piece, piece, MREMAP_MAYMOVE | MREMAP_FIXED | flags,
			   to + done) != MAP_FAILED) {
			done += piece;
			piece = size - done;
		} else if (errno == EFAULT && piece > grain) {
			piece = piece / grain / 2 * grain;
		} else {
			return -1;
		}
	}
	return 0;
}
