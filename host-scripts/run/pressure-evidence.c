// SPDX-License-Identifier: MIT
/* The evidence of pressure: a limit below the footprint, aging through KVM, and swap-ins. */
#include "run/pressure-evidence.h"

#include <inttypes.h>
#include <math.h>

/* The two expectations are rounded differently. */
#define SAME_AS_BLIND 0.99

void pressure_seen_add(struct pressure_seen *seen, const struct sample *sample, uint64_t footprint)
{
	struct error absent;
	uint64_t count;

	seen->footprint += footprint;
	if (!sample_get(sample, "guest.kvm_age_hva", &count, &absent))
		seen->most_aged = number_count(MAX(count, (uint64_t)seen->most_aged.value));
	if (!sample_get(sample, "cgroup.pgsteal", &count, &absent))
		seen->evicted = number_count(count + (uint64_t)seen->evicted.value);
}

/* A host that has the right pages already has no need to age any during the phase. */
static void judge_aging(const struct job *job, struct pressure_seen seen, bool may_be_settled,
			struct verdict *verdict, evidence_list *list)
{
	struct error missing;
	uint64_t asked;

	if (sample_get(seen.rise, "guest.kvm_age_hva", &asked, &missing)) {
		job_object(job, verdict, STATUS_INVALID, "%s", missing.text);
		return;
	}
	if (!asked && may_be_settled)
		asked = (uint64_t)seen.most_aged.value;
	if (!job_evidence(job, list, (struct evidence){ "aging", asked, ">", 0, "events" }))
		job_object(job, verdict, STATUS_INVALID, "the host never asked KVM to age its RAM");
}

/* The bound has a floor, which may be more than the plan expects or can foresee. */
static void object_to_swap_ins(const struct job *job, const struct evidence *evidence,
			       struct verdict *verdict)
{
	if (evidence->expected.value >= (double)evidence->bound)
		job_object(job, verdict, STATUS_INVALID,
			   "it swapped in %" PRIu64
			   " pages; the plan expects %.0f, and at least %" PRIu64 " are needed",
			   evidence->value, evidence->expected.value, evidence->bound);
	else
		job_object(
			job, verdict, STATUS_INVALID,
			"it swapped in %" PRIu64 " pages, and it takes %" PRIu64
			" to show pressure\n  have it read its memory for longer, or raise pressure.overcommit",
			evidence->value, evidence->bound);
}

static void judge_swap_ins(const struct job *job, struct pressure_seen seen, double expected,
			   uint64_t least, struct verdict *verdict, evidence_list *list)
{
	struct evidence evidence = { "swap_ins", .relation = ">=", .unit = "pages" };
	struct error absent;

	evidence.expected = number_count((uint64_t)fmin(expected, 0x1p62));
	evidence.bound = MAX((uint64_t)ceil(SWAP_IN_SHARE * evidence.expected.value), least);
	if (!seen.from_file)
		evidence.counter = sample_swap_ins(seen.rise, &evidence.value);
	else if (!sample_get(seen.rise, "cgroup.workingset_refault_file", &evidence.value, &absent))
		evidence.counter = "workingset_refault_file";
	if (!evidence.counter)
		job_object(job, verdict, STATUS_INVALID,
			   "its swap-ins could not be measured: memory.stat gave no count of them");
	else if (!job_evidence(job, list, evidence))
		object_to_swap_ins(job, &evidence, verdict);
}

/* Neither of these depends on which pages the host chose. */
static void judge_choice(const struct job *job, struct pressure_seen seen, double blind,
			 struct verdict *verdict, evidence_list *list)
{
	uint64_t excess = (seen.footprint - MIN(seen.footprint, seen.limit)) / seen.page_size;
	struct evidence evicted = { "evicted", (uint64_t)seen.evicted.value,
				    ">=", (uint64_t)ceil(SWAP_IN_SHARE * (double)excess), "pages" };
	struct evidence length = { "blind_swap_ins", (uint64_t)fmin(blind, 0x1p62),
				   ">=", LEAST_SWAPPED_IN / seen.page_size, "pages" };

	if (!seen.evicted.known)
		job_object(
			job, verdict, STATUS_INVALID,
			"its evictions could not be measured: memory.stat gave no count of them");
	else if (!job_evidence(job, list, evicted))
		job_object(job, verdict, STATUS_INVALID,
			   "the host evicted %" PRIu64 " pages, and %" PRIu64 " do not fit",
			   evicted.value, excess);
	if (isfinite(blind) && !job_evidence(job, list, length))
		job_object(
			job, verdict, STATUS_INVALID,
			"even a host that evicts at random would swap in only %" PRIu64
			" pages, and it takes %" PRIu64
			" to show pressure\n  have it read its memory for longer, or raise pressure.overcommit",
			length.value, length.bound);
}

/*
 * Where some pages are better to keep than others, or one guest may have another's memory, few
 * swap-ins are the mark of a good policy. So the floor on them holds only where no choice helps.
 */
void judge_pressure(const struct job *job, struct pressure_seen seen, struct verdict *verdict,
		    evidence_list *list)
{
	const struct workload *workload = job->phase->workload;
	struct expected_swap_ins expected = {};
	uint64_t own_part = (uint64_t)((double)seen.limit * (double)job->phase->footprint /
				       (double)MAX(seen.footprint, 1));
	uint64_t floor = LEAST_SWAPPED_IN / seen.page_size;
	bool choice_helps;

	if (workload->expect_swap_ins)
		expected = workload->expect_swap_ins(job, seen.limit, seen.page_size);
	if (workload->expect_swap_ins && job->pooled)
		expected.blind = workload->expect_swap_ins(job, own_part, seen.page_size).blind;
	choice_helps = job->pooled || expected.least < SAME_AS_BLIND * expected.blind;
	if (!job_evidence(job, list,
			  (struct evidence){ "limit", seen.limit, "<", seen.footprint, "bytes" }))
		job_object(
			job, verdict, STATUS_INVALID,
			"it may keep %s, which is not less than the workload's %s\n  raise pressure.overcommit above 1",
			format_size(seen.limit).s, format_size(seen.footprint).s);
	if (job->guest.known)
		judge_aging(job, seen,
			    job->pooled || (choice_helps && expected.least < (double)floor),
			    verdict, list);
	judge_swap_ins(job, seen, expected.least, choice_helps ? 0 : floor, verdict, list);
	if (choice_helps)
		judge_choice(job, seen, workload->expect_swap_ins ? expected.blind : INFINITY,
			     verdict, list);
}

/* Newer kernels count a cgroup's reclaim as direct too, so the two are never set side by side. */
struct reclaim describe_reclaim(const struct sample *rise, bool by_node)
{
	const char *other = by_node ? "direct" : "cgroup";
	struct reclaim reclaim = {};
	uint64_t by_kswapd, by_other;
	struct error missing;

	if (sample_get(rise, "host.pgsteal_kswapd", &by_kswapd, &missing) ||
	    sample_get(rise, by_node ? "host.pgsteal_direct" : "cgroup.pgsteal", &by_other,
		       &missing))
		return reclaim;
	/* What kswapd takes from a guest counts in the guest's cgroup as well. */
	if (!by_node)
		by_other -= MIN(by_other, by_kswapd);
	reclaim.kind = xstrdup(by_kswapd > by_other ? "kswapd" : by_other ? other : "none");
	reclaim.kswapd = number_count(by_kswapd);
	*(by_node ? &reclaim.direct : &reclaim.cgroup) = number_count(by_other);
	return reclaim;
}
