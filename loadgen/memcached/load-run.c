// SPDX-License-Identifier: MIT
/* The main thread's part in a run: it starts the workers, watches them, and gathers the
 * measurement. */
#include "loadgen/memcached/load-run.h"

#include <poll.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/signalfd.h>

#include "common/message.h"
#include "common/units.h"
#include "loadgen/memcached/engines/engine.h"
#include "loadgen/memcached/mismatch.h"
#include "loadgen/memcached/output/live.h"
#include "loadgen/memcached/worker-thread.h"

#define STACK_SIZE ((size_t)256 << 10)
/* Gets a worker out of a blocking call. */
#define SIGNAL_NUDGE SIGUSR1

struct run {
	struct invocation *invocation;
	struct measurement *measurement;
	struct team team;
	struct worker **workers;
	size_t started;
	int signal_fd;
	bool protocol_checked;
	struct stats second;
};

static void on_nudge(int signal)
{
}

/* They stay blocked, so that a second Ctrl-C cannot cut the results short. */
static int catch_signals(struct run *run, struct error *err)
{
	static const int ending[] = { SIGINT, SIGTERM };
	const struct sigaction nudge = { .sa_handler = on_nudge };
	sigset_t signals;

	sigemptyset(&signals);
	for (size_t i = 0; i < ARRAY_SIZE(ending); i++)
		sigaddset(&signals, ending[i]);
	if (run->invocation->report_fd >= 0)
		sigaddset(&signals, SIGNAL_RELEASE);
	sigaction(SIGNAL_NUDGE, &nudge, NULL);
	pthread_sigmask(SIG_BLOCK, &signals, NULL);
	run->signal_fd = signalfd(-1, &signals, SFD_CLOEXEC);
	run->team.ended_fd = eventfd(0, EFD_CLOEXEC);
	return run->signal_fd < 0 || run->team.ended_fd < 0 ?
		       error_sys(err, "cannot wait for events") :
		       0;
}

static int start_threads(struct run *run, struct error *err)
{
	struct team *team = &run->team;
	pthread_attr_t attributes;
	int failure = 0;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
	while (run->started < team->options->threads && !failure) {
		struct worker *worker = run->workers[run->started];

		failure = pthread_create(&worker->thread, &attributes, worker_main, worker);
		run->started += !failure;
	}
	pthread_attr_destroy(&attributes);
	if (!failure)
		return 0;
	atomic_store(&team->stop, true);
	return error_set(err, STATUS_ERROR, "cannot start thread %zu: %s", run->started + 1,
			 strerror(failure));
}

/* Blocks until one comes. */
static void take_signal(struct run *run)
{
	struct signalfd_siginfo info;

	if (TEMP_FAILURE_RETRY(read(run->signal_fd, &info, sizeof(info))) <= 0 ||
	    info.ssi_signo == SIGNAL_RELEASE)
		return;
	run->invocation->signal = (int)info.ssi_signo;
	atomic_store(&run->team.stop, true);
}

/* The clock starts when every connection and thread is ready. */
static void release_threads(struct run *run)
{
	struct team *team = &run->team;
	uint64_t test_time = team->options->test_time;

	for (size_t i = 0; i < run->started; i++)
		TEMP_FAILURE_RETRY(sem_wait(&team->ready));
	live_start(run->invocation);
	/* The launcher releases the loads of all its guests at the same time. */
	if (run->invocation->report_fd >= 0)
		take_signal(run);
	run->measurement->start_ms = clock_read(CLOCK_REALTIME) / NS_PER_MS;
	team->start = clock_ns();
	team->deadline = test_time ? team->start + test_time * NS_PER_SEC : UINT64_MAX;
	for (size_t i = 0; i < run->started; i++)
		sem_post(&team->go);
}

static void gather(struct run *run, uint64_t now)
{
	struct collector *collector = &run->team.collector;
	uint64_t index;

	while (collector_take_second(collector, &run->second, &index)) {
		measurement_add_second(run->measurement, &run->second);
		live_second(run->invocation, index, &run->second);
	}
	collector_copy_totals(collector, &run->measurement->totals);
	run->measurement->duration = now - run->team.start;
}

static void wake_workers(struct run *run)
{
	if (run->team.engine->unblock)
		run->team.engine->unblock();
	for (size_t i = 0; i < run->started; i++)
		pthread_kill(run->workers[i]->thread, SIGNAL_NUDGE);
}

/* Only a run that has had no answer asks, and only once, so that others send nothing extra. */
static int check_protocol(struct run *run, struct error *err)
{
	const struct stats *stats = &run->measurement->totals.stats;

	if (run->protocol_checked || stats_ops(stats) || stats_refused(stats))
		return 0;
	run->protocol_checked = true;
	return mismatch_check(&run->team.endpoint, run->team.options, err);
}

/* Workers hand a second in within a tick of its end, so look a little later than that. */
static int watch(struct run *run, struct error *err)
{
	struct team *team = &run->team;
	struct pollfd fds[] = { { team->ended_fd, POLLIN, 0 }, { run->signal_fd, POLLIN, 0 } };
	uint64_t look = team->start + NS_PER_SEC + 2 * TICK_NS;
	int result = 0;

	for (size_t ended = 0; ended < run->started;) {
		uint64_t now = clock_ns();
		bool stopping = atomic_load(&team->stop);
		eventfd_t count;

		if (now >= look) {
			gather(run, now - (now - team->start) % NS_PER_SEC);
			live_progress(run->invocation, team->run_number, run->measurement);
			look = team->start + run->measurement->duration + NS_PER_SEC + 2 * TICK_NS;
			if (!stopping && check_protocol(run, err)) {
				atomic_store(&team->stop, true);
				result = -1;
			}
		}
		if (stopping)
			wake_workers(run);
		if (poll(fds, ARRAY_SIZE(fds),
			 stopping ? 10 : (int)DIV_ROUND_UP(look - now, NS_PER_MS)) <= 0)
			continue;
		if (fds[0].revents && !eventfd_read(team->ended_fd, &count))
			ended += count;
		if (fds[1].revents)
			take_signal(run);
	}
	return result;
}

static int finish(struct run *run, int result, struct error *err)
{
	uint64_t end = run->team.start;

	for (size_t i = 0; i < run->started; i++) {
		struct worker *worker = run->workers[i];

		pthread_join(worker->thread, NULL);
		end = MAX(end, worker->now);
		if (worker->failed && !result) {
			*err = worker->err;
			result = -1;
		}
	}
	gather(run, end);
	if (result && err->status == STATUS_FAIL)
		check_protocol(run, err);
	run->measurement->partial = result || run->invocation->signal;
	run->measurement->connection_errors = result && err->status == STATUS_FAIL;
	live_end(run->invocation, run->team.run_number, run->measurement);
	return result;
}

/* A limit on the address space would otherwise end us half-way through connecting. */
static int check_memory(const struct load_options *options, struct error *err)
{
	uint64_t size = load_client_count(options) * wire_buffer_size(options);
	void *trial = mmap(NULL, size, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

	if (trial != MAP_FAILED)
		return munmap(trial, size);
	error_sys(err, "cannot allocate %s for the connections' buffers", format_size(size).s);
	return error_fix(err, "raise ulimit -v, or lower --threads, --clients or the values' size");
}

static int execute(struct run *run, struct error *err)
{
	struct team *team = &run->team;
	int result;

	if (check_memory(team->options, err) ||
	    endpoint_resolve(&team->endpoint, team->options, err))
		return -1;
	/* Logging in would wait for the whole time-out. */
	if (team->options->authenticate && check_protocol(run, err))
		return -1;
	for (size_t i = 0; i < team->options->threads; i++)
		if (worker_prepare(run->workers[i], err))
			return -1;
	if (catch_signals(run, err))
		return -1;
	result = start_threads(run, err);
	release_threads(run);
	if (watch(run, err))
		result = -1;
	return finish(run, result, err);
}

int load_run(struct invocation *invocation, uint64_t number, struct measurement *measurement,
	     struct error *err)
{
	auto_free struct run *run = xcalloc(1, sizeof(*run));
	size_t threads = invocation->options->threads;
	struct team *team = &run->team;
	int result;

	run->invocation = invocation;
	run->measurement = measurement;
	run->signal_fd = team->ended_fd = -1;
	team->options = invocation->options;
	team->engine = invocation->engine;
	team->seed = invocation->seed;
	team->run_number = number;
	sem_init(&team->ready, 0, 0);
	sem_init(&team->go, 0, 0);
	collector_init(&team->collector, threads);
	run->workers = xcalloc(threads, sizeof(struct worker *));
	for (size_t i = 0; i < threads; i++)
		run->workers[i] = worker_new(team, i);

	measurement->partial = true;
	result = execute(run, err);

	for (size_t i = 0; i < threads; i++)
		worker_free(run->workers[i]);
	free(run->workers);
	collector_free(&team->collector);
	close_fd(&run->signal_fd);
	close_fd(&team->ended_fd);
	return result;
}
