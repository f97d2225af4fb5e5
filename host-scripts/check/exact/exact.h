/* SPDX-License-Identifier: MIT */
/*
 * An exact check drives a bare guest from a process of its own, in a cgroup of its own. So the
 * launcher survives whatever the kernel does to it, and nothing else's pages are in the way.
 */
#ifndef CHECK_EXACT_EXACT_H
#define CHECK_EXACT_EXACT_H

#include "check/check.h"
#include "check/exact/exact-reports.h"
#include "kernelfs/pagemap.h"
#include "support/dice.h"

/* What a check has in that process. */
struct exact {
	uint64_t seed, seconds;
	double patience; /* in seconds, for a step that is stuck; the launcher has more */
	struct dice dice;
	enum backing backing;
	size_t vcpus;
	struct idset cpus;     /* all that the launcher may use */
	unsigned long lru_gen; /* as the scenario has set it; the launcher puts it back */
	bool has_thp;
	bool real_cpu;	    /* the host is not emulated */
	bool stale_entries; /* the emulator may let a CPU use an entry that another has removed */
	struct error no_damon; /* why DAMON cannot be used, or STATUS_PASS */
	struct cgroup cgroup;
	struct target target;
	struct pagemap pagemap;
	int debugfs, launcher;
	uint64_t last_pulse;
	struct exact_mailbox *mailbox;
	const struct run_spec *spec;
	int other_node; /* one with memory that the guest is not on, or -1 */
	bool thorough;	/* there is time for the slow parts */
	bool failed;	/* exact_report() has had a failure */
	LIST_OF(struct exact_setting) settings;
	char *zram; /* our device, or NULL */
};

/* For the launcher: runs check->exact, and takes in what that reports. */
int exact_run(struct checker *checker, const struct check *check, struct error *err);

/* The rest are for the check. The first two say that it is getting somewhere. */
void exact_pulse(struct exact *exact);
void exact_step(struct exact *exact, const char *format, ...) PRINTF(2, 3);
void exact_note(struct exact *exact, const char *format, ...) PRINTF(2, 3);
/* Records that @value must be at least @least. If it is not, the check has proved too little. */
void exact_expect(struct exact *exact, uint64_t value, uint64_t least, const char *unit,
		  const char *format, ...) PRINTF(5, 6);
/* Records a count of pages, none of which was wrong. It is printed as "PART: all COUNT CLAIM". */
void exact_count(struct exact *exact, const char *part, uint64_t count, const char *claim,
		 const char *name_format, ...) PRINTF(5, 6);
/* For a part of the check that has failed, so that the others can go on. A skip becomes a note. */
void exact_report(struct exact *exact, const char *part, const struct error *err);

/* Has the launcher journal a change, and waits until it has. Of a setting, it reads the value. */
void exact_journal(struct exact *exact, enum change_kind kind, const char *path);
/*
 * Puts @text into the result as the check's list of steps, where it outlives a crash; "" takes it
 * out. It is @final if no shorter list is to be sought. Returns how many splats there have been.
 */
uint64_t exact_store_steps(struct exact *exact, const char *text, bool final);
/* The same count. The kernel will repeat a warning that it gives only once. */
uint64_t exact_count_splats(struct exact *exact);

/* KVM's counter of that @name, for the descriptor @vm of @pid. 0 if there is none, or no @name. */
uint64_t exact_count_entries(const struct exact *exact, pid_t pid, int vm, const char *name);

/* Fails with STATUS_SKIP and says @why, unless the host was booted for this run. */
int exact_needs_own_host(const struct exact *exact, const char *why, struct error *err);
/* Fails with STATUS_SKIP unless there is one. */
int exact_needs_other_node(const struct exact *exact, struct error *err);
/* Fails with STATUS_SKIP unless this host has THPs that are small enough. */
int exact_needs_any_thp(const struct exact *exact, struct error *err);
/* Fails with STATUS_SKIP unless the guest's memory is of a kind that goes to swap. */
int exact_needs_swap(const struct exact *exact, struct error *err);
/* Fails with STATUS_SKIP unless that memory can have THPs. */
int exact_needs_thp(const struct exact *exact, struct error *err);

#endif
