/* SPDX-License-Identifier: MIT */
/* Accesses to the guest's pages. Each is judged, and fails with STATUS_FAIL if it goes wrong. */
#ifndef CHECK_EXACT_MODEL_ACCESS_H
#define CHECK_EXACT_MODEL_ACCESS_H

#include "check/exact/model/model.h"

struct way {
	uint64_t flags; /* those of bare-abi.h */
	enum route route;
	const char *words;     /* "read by the nested guest" */
	const uint64_t *value; /* for all of the pages; NULL gives each a new one */
};

#define PLAIN_READ ((struct way){ 0, ROUTE_PLAIN, "read" })
#define PLAIN_WRITE ((struct way){ BARE_WRITE | BARE_FURNISH, ROUTE_PLAIN, "written" })

/* Fails with STATUS_SKIP if this guest or host has no such way. */
int way_check(struct model *model, struct way way, struct error *err);
/* Only some ways can be used on a page that is to be refused. */
bool way_fits(const struct model *model, struct way way, size_t page);

/* The vCPUs share the pages among them. Afterwards the model has looked. */
int guest_access(struct model *model, const bool *chosen, struct way way, struct error *err);
/* For pages that must be refused, at an exit each: reads the ends of each span, and a few more. */
int guest_try(struct model *model, const bool *chosen, struct error *err);
/* Where the guest finds the page now or, if its memslot is deleted, last did. */
uint64_t guest_address(const struct model *model, size_t page);

/* Fills a page's worth of @bytes with that value, and no furniture. */
void page_fill(const struct model *model, uint8_t *bytes, uint64_t value);
/* Returns @expected, or any other value that they hold. */
uint64_t page_find(const struct model *model, const uint8_t *bytes, uint64_t expected);
/* Gives it a new value through the VMM's mapping. */
void vmm_write(struct model *model, size_t page);

#endif
