/* SPDX-License-Identifier: MIT */
/*
 * The model of a bare guest's memory: what each page must hold, what the guest may do to it, and
 * whether it must be mapped, dirty and young. Steps change it, and oracle.c and aging/question.c
 * hold the kernel to it. It claims only what every healthy kernel does, and forgets the rest.
 *
 * An array of pages has one item for each page of the RAM.
 */
#ifndef CHECK_EXACT_MODEL_MODEL_H
#define CHECK_EXACT_MODEL_MODEL_H

#include <sys/mman.h>

#include "bare/vm.h"
#include "bare/wrong-pages.h"
#include "check/exact/exact.h"

/* Starts the reason for a skip that comes from the steps before, and not from the host. */
#define NO_FIT "nothing fits: "

struct content {
	uint64_t value;
	bool or_zero;	/* the host is free to drop it */
	bool furnished; /* with struct bare_furniture */
	bool walked;	/* the entry in that is marked as accessed */
};

/* By the host's mapping. */
enum access {
	MAY_WRITE,
	MAY_READ,
	MAY_NOT,
};

/* How userfaultfd watches a page. */
enum trap {
	TRAP_NONE,
	TRAP_WRITE,
	TRAP_ACCESS,
	TRAP_ASYNC,
};

/* KVM maps a page once for each of these. */
enum route {
	ROUTE_PLAIN,
	ROUTE_ALIAS,
	ROUTE_SMM,
	ROUTE_NESTED,
};

/* Those who clear and test the accessed bit, each with a memory of its own. */
enum bit_user {
	USER_RECLAIM,
	USER_DAMON,
	USER_PAGE_IDLE,
	BIT_USERS,
};

#define ALL_USERS ((1 << BIT_USERS) - 1)

struct page {
	struct content content;
	struct content in_child; /* unless the mapping is shared */
	uint64_t in_file;	 /* the value below a private mapping */
	enum access access, child_access;
	enum trap trap;
	bool unlogged;		   /* it has been written since the dirty log was collected */
	bool was_read;		   /* it or its huge page, by the guest, since that last wrote it */
	bool was_evicted;	   /* and has not been discarded since */
	bool marked;		   /* its VMA has a flag that keeps it apart from those without */
	bool moved_from, moved_to; /* mremap() has given another VMA the same place in the rmap */
	/* A bit for each route on which such an access surely causes no fault. */
	uint8_t readable, writable;
	/* A bit for each user: it made the page old; the guest touched it since; may have. */
	uint8_t aged, touched, unsure;
	const char *last_touch; /* "read by the nested guest" */
};

/* What has been shown. */
enum tally {
	TALLY_ACCESSES,
	TALLY_ANSWERS,
	TALLY_EVICTED,
	TALLY_DISCARDED,
	TALLY_MOVED,
	TALLY_LOGGED,
	TALLY_REFUSED,
	TALLIES,
};

/* What was wrong with the accessed bits, if that is why a step has failed. */
struct wrong_ages {
	bool missed;  /* a touched page was old */
	size_t stray; /* 1 more than the first idle page that was young, or 0 */
};

struct aging_method;

/* It must not move. */
struct model {
	struct exact *exact;
	bool strict;   /* a step that does not have its full effect has failed */
	bool pedantic; /* as in its plan */
	bool restless; /* the host takes pages back all the time, so its entries tell nothing */
	struct ram ram;
	struct vm vm;
	struct page *pages;
	uint64_t *entries;	     /* of pagemap, as of the last model_look() */
	uint64_t vacated[MAX_SLOTS]; /* where each slot was before it was deleted */
	uint8_t *spare;		     /* addresses to move pages to; NULL until they are wanted */
	pid_t child;
	size_t turn;	  /* of the vCPUs */
	ssize_t busy;	  /* the page that a vCPU keeps writing, or -1 */
	bool needs_flush; /* accessed bits have been cleared, and a TLB may not know */

	/* Each says that something has happened to some page, once. */
	bool made_large, shared, merged, freed, strayed, soft_dirty, young_flags;

	struct {
		const struct aging_method *method; /* NULL unless that user's answer is awaited */
		uint64_t *entries;		   /* when it had made the pages old */
	} questions[BIT_USERS];
	struct {
		const struct kvm_record *record;
		uint64_t address;
	} last_record;
	uint64_t tally[TALLIES];
	struct wrong_ages ages;
};

/* A new array of zeroes. */
#define model_array(model, type) ((type *)xcalloc((model)->ram.pages, sizeof(type)))

#define for_each_page(page, model) for (size_t(page) = 0; (page) < (model)->ram.pages; (page)++)
#define for_each_chosen(page, model, chosen) \
	for_each_page(page, model)           \
		if ((chosen)[page])

/* Chosen pages that lie side by side in one kind of memory. */
struct span {
	size_t first, count;
};

/* Moves @span on to the next. Returns false at the end. */
bool model_next_span(const struct model *model, const bool *chosen, struct span *span);
#define for_each_span(span, model, chosen) \
	for (struct span span = {}; model_next_span(model, chosen, &(span));)

/* The aligned @size pages around that one, or none unless all are there, side by side. */
struct span model_block(const struct model *model, size_t page, size_t size);

size_t model_count(const struct model *model, const bool *chosen);

static inline uint8_t *model_address(const struct model *model, size_t page)
{
	return ram_host_address(&model->ram, page);
}

static inline size_t model_size(const struct model *model, struct span span)
{
	return span.count * model->ram.page_size;
}

static inline size_t model_slot(const struct model *model, size_t page)
{
	return ram_slot(&model->ram, page) - model->ram.slots;
}

static inline enum store model_store(const struct model *model, size_t page)
{
	return ram_backing(&model->ram, page)->store;
}

/* The size of the host's page there, which for a THP is still that of a small one. */
static inline uint64_t model_grain(const struct model *model, size_t page)
{
	return model_store(model, page) == STORE_HUGETLB ? huge_page_size() : model->ram.page_size;
}

/* Whether it is anonymous or shmem, and so goes to swap. */
static inline bool model_swaps(const struct model *model, size_t page)
{
	return model_store(model, page) <= STORE_SHMEM;
}

/* Whether reclaim can take it. */
static inline bool model_is_evictable(const struct model *model, size_t page)
{
	return model_store(model, page) <= STORE_DISK;
}

/* Whether the host may write it, and userfaultfd leaves it alone. */
static inline bool model_is_open(const struct model *model, size_t page)
{
	return model->pages[page].access == MAY_WRITE && !model->pages[page].trap;
}

/* Whether KVM is known to warn if the guest writes that page after it has read it. */
static inline bool model_would_warn(const struct model *model, size_t page)
{
	return native_bare_arch.warns_of_soft_dirty && !model->pedantic &&
	       (model->soft_dirty || model_store(model, page));
}

/* Has KVM unmap the aligned @bytes around a page that the host may write, and changes no more. */
void model_invalidate(const struct model *model, size_t page, uint64_t bytes);

/* Why the guest may not do that, as in "its memslot is deleted", or NULL. */
const char *model_forbids(const struct model *model, size_t page, bool write);
/* "in a memfd, back from swap" */
char *model_describe(const struct model *model, size_t page);

/* Fills in model->entries. */
int model_look(struct model *model, struct error *err);

static inline uint64_t model_frame(const struct model *model, size_t page)
{
	return pagemap_frame(model->entries[page]);
}

/* madvise() on each span. Returns 0, or -1 with the errno of a failure, but tries them all. */
int model_advise(const struct model *model, const bool *chosen, int advice);

/* The page has lost what was written to it. */
void model_expect_discarded(struct model *model, size_t page);
/* It has a new VMA. */
void model_expect_remapped(struct model *model, size_t page);
/* The guest has made an access, or has tried to. @words is for messages. */
void model_expect_touched(struct model *model, size_t page, enum route route, bool write,
			  const char *words);
/* KVM may have dropped any of its entries. */
void model_forget_mappings(struct model *model);

#endif
