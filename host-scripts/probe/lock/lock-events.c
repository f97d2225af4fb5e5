// SPDX-License-Identifier: MIT
/* Sets up the kprobes and tracepoints for a lock, and hands their records to the tally. */
#include "probe/lock/lock-events.h"

#include <sys/prctl.h>
#include <sys/utsname.h>
#include <sys/wait.h>

#include "host/kprobe.h"

/* In a kprobe's record, after the common fields, the probe's own address and the lock's. */
#define CALLER_FIELD 24
#define GLANCES (2 * SHORT_HOLDS)
#define INLINED(what)                   \
	"this kernel inlines its " what \
	" functions; build it with CONFIG_PREEMPTION, or with --config locks"

struct switch_record {
	struct perf_event_header header;
	uint32_t other_pid, other_tid, pid, tid;
	uint64_t time;
};

static void add_source(struct lock_sources *sources, const char *event, enum lock_step step,
		       bool filtered)
{
	sources->each[sources->count++] = (struct lock_source){ event, step, filtered };
}

static bool add_kprobe(struct lock_sources *sources, struct journal *journal, const char *event,
		       enum lock_step step, const char *function)
{
	bool takes = step == LOCK_FOR_READING || step == LOCK_FOR_WRITING;
	auto_free char *place =
		xasprintf("%s lock_addr=%s%s%s", function, sources->arch->first_argument,
			  takes ? " caller=" : "", takes ? sources->arch->return_address : "");

	if (!kprobe_try(journal, event, 'p', place))
		return false;
	add_source(sources, event, step, true);
	return true;
}

static const char *why_no_lock_functions(void)
{
	struct utsname kernel;

	if (uname(&kernel) || !strstr(kernel.version, "PREEMPT_RT"))
		return INLINED("lock");
	return "with CONFIG_PREEMPT_RT, mmu_lock is a sleeping lock, which the probe cannot follow; build the kernel without it";
}

static void find_lock_functions(struct lock_sources *sources, const struct arch *arch,
				struct journal *journal)
{
	bool spinlock = arch->spinlock_slow_paths;
	size_t locks;

	if (!add_kprobe(sources, journal, KPROBE_SYSTEM "/write_lock", LOCK_FOR_WRITING,
			spinlock ? "_raw_spin_lock" : "_raw_write_lock") ||
	    (!spinlock && !add_kprobe(sources, journal, KPROBE_SYSTEM "/read_lock",
				      LOCK_FOR_READING, "_raw_read_lock"))) {
		sources->no_acquisitions = sources->no_holds = why_no_lock_functions();
		sources->count = 0;
		return;
	}
	locks = sources->count;
	if (add_kprobe(sources, journal, KPROBE_SYSTEM "/write_unlock", UNLOCK,
		       spinlock ? "_raw_spin_unlock" : "_raw_write_unlock") &&
	    (spinlock || add_kprobe(sources, journal, KPROBE_SYSTEM "/read_unlock", UNLOCK,
				    "_raw_read_unlock")))
		return;
	sources->no_holds = INLINED("unlock");
	sources->count = locks;
}

static const char *find_slow_path(struct lock_sources *sources, const struct arch *arch,
				  struct journal *journal)
{
	for_each_entry(function, arch->spinlock_slow_paths) {
		if (!kprobe_try(journal, KPROBE_SYSTEM "/wait_ends", 'r', function))
			continue;
		if (!add_kprobe(sources, journal, KPROBE_SYSTEM "/wait_begins", WAIT_BEGINS,
				function))
			break;
		add_source(sources, KPROBE_SYSTEM "/wait_ends", WAIT_ENDS, false);
		return NULL;
	}
	return "this kernel's spinlocks have no slow path that can be probed";
}

static const char *find_contention(struct lock_sources *sources)
{
	if (!tracepoint_exists("lock/contention_begin"))
		return "this kernel lacks lock:contention_begin, which came with Linux 5.19";
	add_source(sources, "lock/contention_begin", WAIT_BEGINS, true);
	add_source(sources, "lock/contention_end", WAIT_ENDS, true);
	return NULL;
}

int lock_sources_find(struct lock_sources *sources, const struct arch *arch,
		      struct journal *journal, struct error *err)
{
	*sources = (struct lock_sources){ arch };
	find_lock_functions(sources, arch, journal);
	sources->no_waits = arch->spinlock_slow_paths ? find_slow_path(sources, arch, journal) :
							find_contention(sources);
	if (sources->count)
		return 0;
	error_set(err, STATUS_SKIP, "%s", sources->no_waits);
	return error_fix(err, "%s", sources->no_acquisitions);
}

static void take_sample(struct lock_recorder *recorder, size_t cpu,
			const struct trace_sample *sample)
{
	uint16_t id = (uint16_t)trace_sample_field(sample, 0);

	for (size_t i = 0; i < recorder->sources->count; i++)
		if (recorder->events[i].id == id)
			lock_tally_add(
				&recorder->tally, cpu,
				&(struct lock_event){ recorder->sources->each[i].step, sample->tid,
						      sample->time,
						      trace_sample_field(sample, CALLER_FIELD) });
}

static void take_record(void *context, size_t cpu, const struct perf_event_header *record)
{
	struct lock_recorder *recorder = context;

	if (record->type == PERF_RECORD_SAMPLE)
		take_sample(recorder, cpu, (const void *)record);
	else if (record->type == PERF_RECORD_SWITCH_CPU_WIDE)
		lock_tally_add(&recorder->tally, cpu,
			       &(struct lock_event){
				       TASK_SWITCH,
				       .time = ((const struct switch_record *)record)->time });
	else if (record->type == PERF_RECORD_LOST)
		lock_tally_add(&recorder->tally, cpu, &(struct lock_event){ EVENTS_LOST });
}

/* They record nothing until they have a filter. */
int lock_recorder_open(struct lock_recorder *recorder, const struct lock_sources *sources,
		       struct error *err)
{
	struct perf_event_attr attr = ring_attributes;

	memset(recorder, 0, sizeof(*recorder));
	recorder->sources = sources;
	recorder->ring_size = RING_SIZE_BUSY;
	attr.disabled = attr.sample_id_all = true;
	for (size_t i = 0; i < sources->count; i++) {
		attr.context_switch = !i && !sources->no_holds;
		if (tracepoint_open(&recorder->events[i], sources->each[i].event, &attr, err))
			return -1;
	}
	return 0;
}

/* The events that end something come last, and so are started first and stopped last. */
int lock_recorder_start(struct lock_recorder *recorder, const char *filter, struct error *err)
{
	const struct lock_sources *sources = recorder->sources;

	recorder->tally.cpus = xcalloc(recorder->events->cpus, sizeof(*recorder->tally.cpus));
	if (rings_map(&recorder->rings, recorder->ring_size, recorder->events, take_record,
		      recorder, err) ||
	    rings_start_reader(&recorder->rings, err))
		return -1;
	for (size_t i = sources->count; i--;) {
		const struct tracepoint *event = &recorder->events[i];

		if ((i && rings_share(&recorder->rings, event, err)) ||
		    (sources->each[i].filtered && tracepoint_filter(event, filter, err)) ||
		    tracepoint_enable(event, err))
			return -1;
	}
	return 0;
}

void lock_recorder_stop(struct lock_recorder *recorder)
{
	for (size_t i = 0; i < recorder->sources->count; i++) {
		enum lock_step step = recorder->sources->each[i].step;
		uint64_t count;

		tracepoint_disable(&recorder->events[i]);
		recorder->uncounted =
			tracepoint_count(&recorder->events[i], &count) ?: recorder->uncounted;
		if (step == LOCK_FOR_READING || step == LOCK_FOR_WRITING)
			recorder->acquisitions += count;
		else if (step == WAIT_BEGINS)
			recorder->contentions += count;
	}
	rings_unmap(&recorder->rings);
}

void lock_recorder_close(struct lock_recorder *recorder)
{
	rings_unmap(&recorder->rings);
	for (size_t i = 0; i < MAX_LOCK_SOURCES; i++)
		tracepoint_close(&recorder->events[i]);
	free(recorder->tally.cpus);
	memset(recorder, 0, sizeof(*recorder));
}

/* The first takes an rwlock for some forty instructions, and the second a spinlock. */
static void glance(void)
{
	char name[16];

	waitid(P_PID, getpid(), &(siginfo_t){}, WEXITED | WNOHANG);
	prctl(PR_GET_NAME, name);
}

uint64_t lock_sources_cost(const struct lock_sources *sources)
{
	auto_free char *filter = xasprintf("common_pid == %d", gettid());
	auto_free struct lock_recorder *recorder = xcalloc(1, sizeof(*recorder));
	struct error ignored;
	uint64_t cost;

	if (!lock_recorder_open(recorder, sources, &ignored) &&
	    !lock_recorder_start(recorder, filter, &ignored))
		for (int i = 0; i < GLANCES; i++)
			glance();
	lock_recorder_stop(recorder);
	/* The median of the briefest lock's holds. A single one can be a quarter too short. */
	cost = recorder->tally.short_holds[SHORT_HOLDS - 1];
	lock_recorder_close(recorder);
	return cost;
}
