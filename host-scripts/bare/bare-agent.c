// SPDX-License-Identifier: MIT
/* Answers the launcher as kvmpress-init does, and reports a job as kvmpress-micro does. */
#include "bare/bare-agent.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>

#include "bare/bare-job.h"
#include "common/clock.h"
#include "common/message.h"
#include "common/process.h"

#define CHANNEL FIRST_EXTRA_FD
#define MOMENT_MS 20

struct bare_agent {
	struct bare_guest guest;
	struct inbox orders;
	char *job; /* NULL unless there is one */
	const struct bare_job *kind;
	bool released, interrupted;
	uint64_t released_at, last_heartbeat;
};

/* Takes over @report. */
static void send_report(const struct bare_agent *agent, json_t *report)
{
	message_send(CHANNEL, json_pack("{s:s, s:s, s:o}", "type", "report", "job", agent->job,
					"report", report));
}

static void end_job(struct bare_agent *agent)
{
	json_t *totals = json_pack("{s:s, s:b}", "type", "totals", "last", true);
	bool complete = agent->released && agent->kind->finish(&agent->guest, totals);

	json_object_set_new(totals, "complete", json_boolean(complete && !agent->interrupted));
	send_report(agent, totals);
	message_send(CHANNEL, json_pack("{s:s, s:s, s:i, s:s}", "type", "exit", "job", agent->job,
					"code", 0, "cause", "ended"));
	replace_string(&agent->job, NULL);
}

static int start_job(struct bare_agent *agent, const json_t *order, struct error *err)
{
	auto_strv struct strv argv = {};

	json_to_strv(json_object_get(order, "argv"), &argv);
	agent->kind = agent->job ? NULL : bare_job_find(strv_first(&argv) ?: "");
	if (!agent->kind)
		return error_set(err, STATUS_ERROR,
				 "a bare guest does one job of touch or cost at a time");
	if (agent->kind->prepare(&agent->guest, argv.items + 1, err))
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
		agent->released_at = clock_ns();
		return agent->kind->release(&agent->guest, err);
	}
	if (agent->job && message_is(order, "interrupt")) {
		agent->interrupted = true;
		agent->kind->stop(&agent->guest);
	}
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
	double seconds = seconds_since(agent->released_at), done, pulse;

	agent->last_heartbeat = clock_ns();
	message_send(CHANNEL, message_new("heartbeat"));
	if (!agent->job || !agent->released)
		return;
	pulse = (double)agent->kind->progress(&agent->guest, seconds, &done);
	send_report(agent, json_pack("{s:s, s:f, s:f, s:f}", "type", "pulse", "pulse", pulse,
				     "done", done, "seconds", seconds));
}

/*
 * Its own memory is locked, so that all that is swapped in is the guest's. To ask for THPs in a
 * file would make each fault read 2M.
 */
static int create(struct bare_guest *guest, const struct bare_setup *setup, struct error *err)
{
	uint64_t page = getpagesize();

	if (fcntl(CHANNEL, F_GETFD) < 0)
		return error_usage(
			err, "this command is only for the launcher's own use (try kvmpress run)");
	mlockall(MCL_CURRENT | MCL_FUTURE | MCL_ONFAULT);
	guest->ram = (struct ram){ { { 4 * GIB, 0, setup->memory / page, setup->backing,
				       .huge = setup->backing != BACKING_FILE } },
				   page };
	guest->vm = (struct vm){ &guest->ram, setup->vcpus, LOG_BITMAP };
	if (ram_map(&guest->ram, err) || vm_create(&guest->vm, err) ||
	    vcpu_threads_create(&guest->threads, &guest->vm, err))
		return -1;
	if (setup->replays && player_create(&guest->player, &guest->vm, setup->cgroup, err))
		return -1;
	guest->bench.vm = &guest->vm;
	guest->bench.target = (struct target){ setup->cgroup, setup->node, getpid() };
	guest->bench.may_use_damon = setup->may_use_damon;
	message_send(CHANNEL, json_pack("{s:s, s:{s:I}}", "type", "hello", "facts", "ram",
					(json_int_t)(uintptr_t)guest->ram.start));
	return 0;
}

int bare_agent_serve(const struct bare_setup *setup, struct error *err)
{
	/* Its threads use it until the process ends. */
	static struct bare_agent agent;

	if (create(&agent.guest, setup, err)) {
		message_send(CHANNEL, message_from_error(err));
		return -1;
	}
	for (;;) {
		if (poll(&(struct pollfd){ CHANNEL, POLLIN }, 1, agent.job ? MOMENT_MS : 500) > 0 &&
		    take_orders(&agent, err))
			return -1;
		if (seconds_since(agent.last_heartbeat) >= 1)
			beat(&agent);
		if (agent.job && (agent.released || agent.interrupted) &&
		    !agent.kind->is_busy(&agent.guest))
			end_job(&agent);
	}
}
