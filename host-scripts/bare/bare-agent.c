// SPDX-License-Identifier: MIT
/* Answers the launcher as kvmpress-init does, and reports a job as kvmpress-micro does. */
#include "bare/bare-agent.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>

#include "bare/toucher.h"
#include "common/clock.h"
#include "common/evidence.h"
#include "common/message.h"
#include "common/process.h"

#define CHANNEL FIRST_EXTRA_FD
#define MOMENT_MS 20

struct bare_agent {
	struct ram ram;
	struct vm vm;
	struct touchers touchers;
	struct inbox orders;
	char *job; /* NULL unless there is one */
	bool released, interrupted;
	uint64_t last_heartbeat;
};

/* Takes over @report. */
static void send_report(const struct bare_agent *agent, json_t *report)
{
	message_send(CHANNEL, json_pack("{s:s, s:s, s:o}", "type", "report", "job", agent->job,
					"report", report));
}

static void add_metric(json_t *totals, const char *name, struct number value, const char *unit,
		       const char *better)
{
	json_object_set_new(json_child(totals, "metrics"), name,
			    json_pack("{s:o, s:s, s:s*}", "value", json_from_number(value), "unit",
				      unit, "better", better));
}

static void add_results(json_t *totals, const struct touchers *touchers)
{
	uint64_t ops = touchers_count(touchers), unwritten = 0, end = 0;
	const struct evidence evidence = { "accesses", ops, ">=", touchers->due ?: 1, "pages" };
	double seconds;

	for (size_t i = 0; i < touchers->vm->vcpu_count; i++) {
		const struct toucher *toucher = &touchers->each[i];

		unwritten += toucher->unwritten;
		end = MAX(end, toucher->ended_at);
		if (toucher->error.status)
			json_object_set_new(totals, "error", message_from_error(&toucher->error));
	}
	seconds = ns_to_sec(end - touchers->started_at);
	add_metric(totals, "ops_per_sec", number_real((double)ops / seconds), "ops/s", "higher");
	add_metric(totals, "ops", number_count(ops), "ops", NULL);
	add_metric(totals, "unwritten", number_count(unwritten), "ops", NULL);
	add_metric(totals, "seconds", number_real(seconds), "s", NULL);
	json_array_append_new(json_list(totals, "evidence"),
			      schema_write(&evidence_schema, &evidence));
}

static void end_job(struct bare_agent *agent)
{
	json_t *totals = json_pack("{s:s, s:b, s:b}", "type", "totals", "last", true, "complete",
				   !agent->interrupted && !agent->touchers.stop);

	if (agent->released)
		add_results(totals, &agent->touchers);
	send_report(agent, totals);
	message_send(CHANNEL, json_pack("{s:s, s:s, s:i, s:s}", "type", "exit", "job", agent->job,
					"code", 0, "cause", "ended"));
	replace_string(&agent->job, NULL);
}

static int start_job(struct bare_agent *agent, const json_t *order, struct error *err)
{
	auto_strv struct strv argv = {};

	json_to_strv(json_object_get(order, "argv"), &argv);
	if (agent->job || !argv.count)
		return error_set(err, STATUS_ERROR, "a bare guest does one job of touch at a time");
	if (touch_options_parse(&agent->touchers.options, argv.items + 1, err))
		return -1;
	agent->job = xstrdup(json_get_text(order, "job"));
	agent->released = agent->interrupted = false;
	send_report(agent, message_new("start"));
	return 0;
}

/* The job may have ended while an order for it was on its way. */
static int take_order(struct bare_agent *agent, const json_t *order, struct error *err)
{
	if (message_is(order, "start"))
		return start_job(agent, order, err);
	if (agent->job && !agent->released && message_is(order, "release")) {
		agent->released = true;
		touchers_release(&agent->touchers);
	}
	if (agent->job && message_is(order, "interrupt"))
		agent->touchers.stop = agent->interrupted = true;
	return 0;
}

static int take_orders(struct bare_agent *agent, struct error *err)
{
	if (inbox_fill(&agent->orders, CHANNEL) <= 0)
		return error_set(err, STATUS_ERROR, "the launcher has gone");
	for (;;) {
		auto_json json_t *order = NULL;

		if (inbox_next(&agent->orders, &order, err))
			return -1;
		if (!order)
			return 0;
		if (take_order(agent, order, err))
			return -1;
	}
}

static void beat(struct bare_agent *agent)
{
	const struct touchers *touchers = &agent->touchers;
	double seconds = seconds_since(touchers->started_at),
	       ops = (double)touchers_count(touchers);

	agent->last_heartbeat = clock_ns();
	message_send(CHANNEL, message_new("heartbeat"));
	if (agent->job && agent->released)
		send_report(agent,
			    json_pack("{s:s, s:f, s:f, s:f}", "type", "pulse", "pulse", ops, "done",
				      touchers->due ? ops / (double)touchers->due :
						      seconds / (double)touchers->options.runtime,
				      "seconds", seconds));
}

/*
 * Its own memory is locked, so that all that is swapped in is the guest's. To ask for THPs in a
 * file would make each fault read 2M.
 */
static int create(struct bare_agent *agent, uint64_t memory, size_t vcpus, enum backing backing,
		  struct error *err)
{
	uint64_t page = getpagesize();

	if (fcntl(CHANNEL, F_GETFD) < 0)
		return error_usage(
			err, "this command is only for the launcher's own use (try kvmpress run)");
	mlockall(MCL_CURRENT | MCL_FUTURE | MCL_ONFAULT);
	agent->ram = (struct ram){
		{ { 4 * GIB, 0, memory / page, backing, .huge = backing != BACKING_FILE } }, page
	};
	agent->vm = (struct vm){ &agent->ram, vcpus, LOG_BITMAP };
	if (ram_map(&agent->ram, err) || vm_create(&agent->vm, err) ||
	    touchers_create(&agent->touchers, &agent->vm, err))
		return -1;
	message_send(CHANNEL, json_pack("{s:s, s:{s:I}}", "type", "hello", "facts", "ram",
					(json_int_t)(uintptr_t)agent->ram.start));
	return 0;
}

int bare_agent_serve(uint64_t memory, size_t vcpus, enum backing backing, struct error *err)
{
	/* Its threads use it until the process ends. */
	static struct bare_agent agent;

	if (create(&agent, memory, vcpus, backing, err)) {
		message_send(CHANNEL, message_from_error(err));
		return -1;
	}
	for (;;) {
		if (poll(&(struct pollfd){ CHANNEL, POLLIN }, 1, agent.job ? MOMENT_MS : 500) > 0 &&
		    take_orders(&agent, err))
			return -1;
		if (seconds_since(agent.last_heartbeat) >= 1)
			beat(&agent);
		if (agent.job && (agent.released || agent.interrupted) && !agent.touchers.busy)
			end_job(&agent);
	}
}
