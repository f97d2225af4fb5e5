/* SPDX-License-Identifier: MIT */
/* An aging method is one way in which the host makes a page old, and asks KVM if it still is. */
#ifndef CHECK_EXACT_AGING_METHOD_H
#define CHECK_EXACT_AGING_METHOD_H

#include "check/exact/model/model.h"
#include "check/exact/step/form.h"

/* Which accesses an answer about a page is sure to reflect. */
enum reach {
	REACH_FOLIO, /* those to any page of its folio */
	REACH_PAGE,  /* only those to that page */
	REACH_HEAD,  /* as REACH_FOLIO, but of a THP only those to its first page */
	REACH_TABLE, /* those to any page of its page table */
};

struct aging_method {
	struct form form; /* of the steps "clear" and "ask"; its words are its name */
	enum bit_user user;
	enum reach reach;
	unsigned int stores; /* a bit for each that it can be asked about */
	bool small_only;     /* it can be asked about no large folio */
	bool takes_pages;    /* it evicts or moves the old ones, and only from the guest's node */
	bool tells_others;   /* an access that its answer uses up stays known to the other users */
	unsigned long lru_gen_off; /* the bits of lru_gen/enabled that must be clear */

	/* Fails with STATUS_SKIP if this host lacks the method. */
	int (*check)(struct exact *exact, struct error *err);
	/* Makes the chosen pages old. It and ask() take out those that they cannot answer for. */
	int (*clear)(struct model *model, bool *chosen, struct error *err);
	/* It may evict or move those that are old. */
	int (*ask)(struct model *model, bool *chosen, bool *young, struct error *err);
	/* May be NULL. It is called if there will be no ask(). */
	void (*abandon)(struct model *model);
};

#define SWAPPED_STORES (1 << STORE_NONE | 1 << STORE_SHMEM)
#define LRU_STORES (SWAPPED_STORES | 1 << STORE_DISK)

/* They end with NULL. */
extern const struct aging_method *const aging_methods[];
extern const struct aging_method walk_method, unforced_method, rmap_method, look_around_method,
	classic_method, damon_method, damon_physical_method, damon_filter_method, page_idle_method,
	khugepaged_method;

#endif
