/* SPDX-License-Identifier: MIT */
/*
 * A workload is a kind of phase. It plans, fits, packs, reports and judges itself through the
 * operations below, so that nothing else needs to know which kind a phase is.
 */
#ifndef WORKLOAD_WORKLOAD_H
#define WORKLOAD_WORKLOAD_H

#include "common/text.h"
#include "common/units.h"
#include "kernelfs/facts.h"
#include "result/record.h"
#include "scenario/scenario.h"

/* What an emulated guest gets through in a minute or two. */
#define EMULATED_FOOTPRINT (48 * MIB)
#define EMULATED_SECONDS 10

/* A phase as it is planned. Its sizes are each guest's. */
struct phase {
	const char *name;
	const struct workload *workload;
	const struct scenario_phase *written;
	bool on_host;
	const struct setting *command; /* its line, for this workplan's guests */
	const char *pressure;	       /* as written_pressure() gives it */

	/* The workload fills in the rest. */
	struct strv argv;     /* the first word is one of our own programs */
	bool measured;	      /* it does more than prepare, so it must show evidence of its work */
	bool under_pressure;  /* and of pressure too */
	bool in_server;	      /* its memory is the server's, and so outlasts the phase */
	bool uses_damon;      /* it sets up a kdamond of its own, if it can */
	bool disturbed;	      /* a probe that slows the kernel watches it; the planner sets this */
	bool judged_by_count; /* a comparison judges one of its counts by default */
	bool repeats;	      /* its counts are the same in every boot */
	uint64_t footprint;
	uint64_t limit;	      /* if it has one of its own, which is for the guest's pages alone */
	uint64_t host_demand; /* what the launcher holds for it */
	uint64_t requests, seconds; /* what it is to do, and for how long; each is 0 if not fixed */
	struct {
		uint64_t bytes; /* of the folios that the host must offer it; 0 if it needs none */
		bool shmem;
	} mthp;
	struct phase *warm_up;	      /* runs first, and is not counted; may be NULL */
	const struct phase *leads_to; /* in a warm-up, the phase itself */
	void *own;		      /* is freed with the phase */
};

/* The part of a plan that the workloads make. */
struct workplan {
	const struct scenario *scenario;
	const struct facts *facts;
	LIST_OF(struct phase) phases;
	/* A guest with lines of its own has its own workplan. This one is for the rest. */
	LIST_OF(struct workplan) others;
	long guest; /* of such a workplan, or else -1 */

	/* A program that runs in each guest from its boot on. Without one, argv is empty. */
	struct {
		struct strv argv;
		const char *socket; /* it is ready once it listens here */
		const char *key;    /* with which the user adds to its flags */
		uint64_t capacity, footprint;
		uint64_t slack; /* what it touches once beyond its footprint, and never reads */
	} server;

	uint64_t footprint;		    /* of the largest phase under pressure */
	uint64_t limit;			    /* 0 if there is none */
	uint64_t guest_demand, host_demand; /* the most that the phases there hold at once */
	uint64_t lists;	       /* the part of host_demand that is the launcher's, for replays */
	uint64_t own_swap;     /* what a phase swaps out by itself */
	uint64_t scratch_size; /* of a disk for the phases' files */
	bool undisturbed; /* no tracepoint of KVM's may be counted, unless the user asks for it */
	struct strv warnings;
};

/* What an image must hold for the phases that run in it. */
struct contents {
	struct strv own;       /* our programs */
	struct strv installed; /* other programs, each followed by its Debian package */
	bool files;	       /* the phases need a real file system */
};

/* What --fit knows of the machine. */
struct fit {
	struct scenario *scenario;
	bool emulated, may_grow;
	uint64_t old_vcpus;			  /* from before the guests were fitted */
	uint64_t guest_available, host_available; /* what may be resident */
	bool resized; /* the workload sets this if its footprint has changed */
};

/* One machine's part in a phase: the program that runs there, and what it has reported. */
struct job {
	const struct phase *phase;
	const char *machine;	/* its name */
	struct number guest;	/* its index; unknown on the host */
	json_t *about;		/* the machine's description in the result */
	struct number swap_ins; /* of the machine, once the job has ended */
	bool pooled;		/* the guests compete for one limit, and are not alike */
	uint64_t pool;		/* the most that it may keep: that limit, or else its own */
	struct strv argv;	/* if prepare() sets this, it runs in place of the phase's */

	/* The workload keeps these up to date from the reports. */
	uint64_t gained;      /* any count that rises while the job gets somewhere */
	double done, seconds; /* a share of its work, and the time that it took */
	struct number rate;   /* in operations a second */
	bool more_to_come;    /* its totals alone do not complete it */
	bool found_nothing;   /* the host lacks what it needs, so it shows nothing at all */
	void *own;	      /* report_size bytes, which start as zeroes */
};

typedef LIST_OF(struct job) job_list;

/* In pages, with some limit resident. */
struct expected_swap_ins {
	double least; /* what the best choice of pages cannot avoid */
	double blind; /* what a choice at random would take */
};

struct workload {
	/* First "phase.NAME", which gives a phase this workload, and then any other key. */
	struct extra_key keys[2];
	const char *value;	/* stands for the first key's value in messages */
	const char *guest_only; /* why it cannot run on the host, or NULL if it can */
	bool for_bare_guests;	/* it runs in those, and in no others */
	const char *stalled;	/* completes "guest 0 is alive, but ... for 60s" */
	bool sized_by_user;	/* it takes the phase's keys footprint and timeout */
	bool pressure_is_default;
	bool has_own_pressure; /* it takes the phase's keys lru_gen, pressure and overcommit */

	/* May be NULL. The workload for this @line, where one key serves several. */
	const struct workload *(*choose)(const char *line);
	/* Fills in @phase, which is the last in @work so far. @line is the value of its key. */
	int (*plan)(struct workplan *work, struct phase *phase, const char *line,
		    struct error *err);
	/* May be NULL. It is called after the last phase, even if no phase has this workload. */
	int (*plan_server)(struct workplan *work, struct error *err);
	/* Adds what follows "phase NAME: " in the plan's text. */
	void (*describe)(const struct workplan *work, const struct phase *phase, struct text *out);
	/* May be NULL. The pages that it will swap in. If it is timed, it makes @timed requests. */
	double (*plan_swap_ins)(const struct workplan *work, const struct phase *phase,
				double timed);
	/* May be NULL. Rewrites the keys of its own phases. @work is planned from the old ones. */
	int (*fit)(struct fit *fit, const struct workplan *work, struct error *err);
	/* @line is NULL for an image that must serve any phase. */
	void (*pack)(struct contents *contents, const char *line);

	size_t report_size;
	/* May be NULL. It comes before the jobs start. */
	int (*prepare)(const job_list *jobs, const struct workplan *work, struct error *err);
	/* Gets each message of the job's program, and fails if one makes no sense. */
	int (*take_report)(struct job *job, const json_t *report, struct error *err);
	void (*free_report)(struct job *job);
	/* Adds the metrics of all the phase's @jobs, and says why any is missing. */
	void (*record)(const job_list *jobs, struct record *record, struct phase_result *about);

	/* May be NULL. Whether anything came back wrong. The job may have been cut short. */
	void (*judge_data)(const struct job *job, struct verdict *verdict);
	/* Whether a complete job did its work. */
	void (*judge_work)(const struct job *job, struct verdict *verdict, evidence_list *list);
	/* May be NULL. */
	struct expected_swap_ins (*expect_swap_ins)(const struct job *job, uint64_t limit,
						    uint64_t page_size);
};

static inline const char *workload_name(const struct workload *workload)
{
	return strchr(workload->keys[0].name, '.') + 1;
}

/* Whether its evidence is of the kind that the scenario asks for. A run needs one such phase. */
static inline bool phase_proves(const struct workplan *work, const struct phase *phase)
{
	return pressure_is_asked(work->scenario) ? phase->under_pressure : phase->measured;
}

/* Puts the key of @phase's workload, and where it was set, in front of @err. Returns -1. */
static inline int phase_blame(const struct workplan *work, const struct phase *phase,
			      struct error *err)
{
	return scenario_blame(work->scenario, phase->command->key, err);
}

static inline bool has_aging_driver(const struct scenario *scenario)
{
	const char *driver = scenario_value(scenario, "aging.driver");

	return *driver && strcasecmp(driver, "none") != 0;
}

static inline bool workplan_has_replay(const struct workplan *work)
{
	list_for_each(phase, &work->phases)
		if (phase->limit)
			return true;
	return false;
}

/* Whether every phase in the guests has a limit of its own, as only a replay does. */
static inline bool workplan_only_replays(const struct workplan *work)
{
	list_for_each(phase, &work->phases)
		if (!phase->on_host && !phase->limit)
			return false;
	return true;
}

/* Adds a warning, unless it is there already. */
void workplan_warn(struct workplan *work, const char *warning);

/*
 * Splits a command as it stands in a mail. It leaves out a prompt, a first word that is one of the
 * @programs, the backslashes of continued lines, and the > in front of quoted ones.
 */
int pasted_split(struct strv *words, const char *line, const char *programs, struct error *err);
/* The same, with ${guest.vcpus} filled in. */
int phase_split(const struct workplan *work, struct strv *words, const char *line,
		const char *programs, struct error *err);

/* Gives @phase the arguments @args, if --fit has listed any change since there were @changes. */
int fit_rewrite(const struct fit *fit, const struct phase *phase, const struct strv *args,
		size_t changes, struct error *err);

/* Adds a reason that names the phase and the guest. */
void job_object(const struct job *job, struct verdict *verdict, enum status status,
		const char *format, ...) PRINTF(4, 5);
/* Adds @evidence to @list as that of the job's guest. Returns whether it holds. */
bool job_evidence(const struct job *job, evidence_list *list, struct evidence evidence);

#endif
