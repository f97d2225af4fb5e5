/* SPDX-License-Identifier: MIT */
/*
 * An aging method is one way in which the host asks KVM whether a page is young. A trial puts that
 * question for each of some pages, of which the guest has touched a known part.
 */
#ifndef CHECK_EXACT_AGING_METHOD_H
#define CHECK_EXACT_AGING_METHOD_H

#include "check/exact/guest.h"

struct trial {
	struct exact *exact;
	const struct aging_method *method;
	bool huge;	     /* the layout is LAYOUT_HUGE */
	bool *asked;	     /* the pages that it is about */
	enum touch *touches; /* what the guest does to each, in trial_touch() */
	bool *young;	     /* the method's answers */
	bool configured;     /* for the method's own use; it starts as false */
	uint64_t answers;    /* that were right, in all of the method's trials */
	/* May be NULL. More about a page for a message, such as "back from swap". */
	const char *(*describe)(const struct trial *trial, size_t page);
	const void *context;
};

struct aging_method {
	const char *name;
	unsigned long lru_gen_off; /* the bits of lru_gen/enabled that must be clear */
	bool small_only;
	/* Fails with STATUS_SKIP if this host lacks the method. */
	int (*check)(const struct exact *exact, struct error *err);
	/*
	 * Every page is mapped and young. It makes them old through the method, calls
	 * trial_touch(), and has the method fill in trial->young. It may evict those that are old.
	 */
	int (*ask)(struct trial *trial, struct error *err);
	/* May be NULL. A trial of its own, after the others on LAYOUT_WIDE. */
	int (*finish)(struct trial *trial, struct error *err);
};

extern const struct aging_method walk_method, rmap_method, look_around_method, classic_method,
	damon_method, page_idle_method;

/*
 * Calls @rounds for each method that the host has, and reports each outcome. @trial needs no more
 * than its exact, and may have huge, describe and context. Its arrays start as all zeroes.
 */
int methods_try(struct trial trial, int (*rounds)(struct trial *trial, struct error *err),
		struct error *err);
/* Asks the method, and fails unless exactly the touched pages are young. */
int trial_run(struct trial *trial, struct error *err);

/* The rest are for the methods. */
int trial_touch(struct trial *trial, struct error *err);
/* For a method that evicts what is old: a page is young if it is still there. */
int trial_read_survivors(struct trial *trial, struct error *err);

struct scanner {
	/* Puts the pages where the scan will meet them, before the guest touches any. */
	void (*prepare)(const struct exact *exact);
	/* Has reclaim look at each page once. */
	int (*scan_once)(const struct exact *exact, struct error *err);
	bool prepares_twice; /* a scan undoes that */
};

/* All of ask(), in two scans. The first must find every page young, and take none. */
int trial_ask_by_eviction(struct trial *trial, const struct scanner *scanner, struct error *err);

#endif
