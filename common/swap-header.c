// SPDX-License-Identifier: MIT
/* Writes the header of a Linux swap area. */
#include "common/swap-header.h"

#include "common/file.h"

/* The first page has a version and the last page's number at 1024, and the magic at its end. */
#define FIELDS_OFFSET 1024
#define MAGIC "SWAPSPACE2"

int swap_header_write(int fd, uint64_t size, uint64_t page_size)
{
	const uint32_t fields[] = { 1, MIN(size / page_size - 1, UINT32_MAX) };
	auto_free char *page = xcalloc(page_size + 1, 1);

	memcpy(page + FIELDS_OFFSET, fields, sizeof(fields));
	memcpy(page + page_size - strlen(MAGIC), MAGIC, sizeof(MAGIC));
	return write_all(fd, page, page_size);
}
