// SPDX-License-Identifier: MIT
/* Asks QEMU's monitor about a guest, and gives it commands. */
#include "machine/qmp.h"

#include <inttypes.h>
#include <poll.h>

#include "common/clock.h"
#include "support/interrupt.h"

struct monitor {
	struct agent *agent;
	struct error *err;
};

static json_t *next_answer(struct monitor *monitor)
{
	struct pollfd fd = { monitor->agent->monitor, POLLIN };
	uint64_t start = clock_ns();
	json_t *message;

	while (!interrupt_check(monitor->err) &&
	       !inbox_next(&monitor->agent->answers, &message, monitor->err)) {
		if (json_object_get(message, "return") || json_object_get(message, "error"))
			return message;
		/* The greeting, or an event. */
		if (message) {
			json_decref(message);
		} else if (seconds_since(start) > (double)monitor->agent->stall_timeout ||
			   (poll(&fd, 1, 100) > 0 &&
			    inbox_fill(&monitor->agent->answers, fd.fd) <= 0)) {
			error_set(monitor->err, STATUS_FAIL,
				  "the QEMU of %s does not answer on its monitor",
				  monitor->agent->name);
			break;
		}
	}
	return NULL;
}

/* Takes over @arguments, which may be NULL. Returns what the command did, or NULL. */
static json_t *execute(struct monitor *monitor, const char *name, json_t *arguments)
{
	auto_json json_t *answer = NULL;

	message_send(monitor->agent->monitor,
		     json_pack("{s:s, s:o*}", "execute", name, "arguments", arguments));
	answer = next_answer(monitor);
	if (json_object_get(answer, "error"))
		error_set(monitor->err, STATUS_ERROR, "QEMU refuses %s: %s", name,
			  json_get_text(json_object_get(answer, "error"), "desc"));
	return json_incref(json_object_get(answer, "return"));
}

static int command(struct monitor *monitor, const char *name, json_t *arguments)
{
	auto_json json_t *answer = execute(monitor, name, arguments);

	return answer ? 0 : -1;
}

static int greet(struct monitor *monitor)
{
	return command(monitor, "qmp_capabilities", NULL);
}

static int get_count(struct monitor *monitor, const json_t *answer, const char *key,
		     uint64_t *count)
{
	struct number number = json_number_at(answer, key);

	*count = (uint64_t)number.value;
	return number.known ? 0 :
			      error_set(monitor->err, STATUS_ERROR, "QEMU's answer has no %s", key);
}

/*	Host virtual address for 0x0 (pc.ram) is 0x7f3c5be00000 */
static int find_ram(struct monitor *monitor, uint64_t base, struct qemu_facts *facts)
{
	auto_free char *line = xasprintf("gpa2hva 0x%" PRIx64, base);
	auto_json json_t *answer =
		execute(monitor, "human-monitor-command", json_pack("{s:s}", "command-line", line));
	auto_json json_t *size =
		answer ? execute(monitor, "query-memory-size-summary", NULL) : NULL;
	const char *text = json_string_value(answer) ?: "", *address = strstr(text, " is 0x");

	if (!size)
		return -1;
	if (!address)
		return error_set(monitor->err, STATUS_ERROR,
				 "QEMU does not say where the guest's RAM is: %s", text);
	facts->ram = strtoull(address + strlen(" is "), NULL, 16);
	return get_count(monitor, size, "base-memory", &facts->ram_size);
}

static int find_vcpus(struct monitor *monitor, struct qemu_facts *facts)
{
	auto_json json_t *cpus = execute(monitor, "query-cpus-fast", NULL);

	facts->vcpus = json_array_size(cpus);
	for (size_t i = 0; i < MIN(facts->vcpus, MAX_VCPUS); i++) {
		uint64_t thread;

		if (get_count(monitor, json_array_get(cpus, i), "thread-id", &thread))
			return -1;
		facts->vcpu_threads[i] = (pid_t)thread;
	}
	return cpus ? 0 : -1;
}

static int inspect(struct monitor *monitor, const struct arch *arch, struct qemu_facts *facts)
{
	auto_json json_t *kvm = greet(monitor) ? NULL : execute(monitor, "query-kvm", NULL);
	auto_json json_t *version = kvm ? execute(monitor, "query-version", NULL) : NULL;
	uint64_t major, minor, micro;

	if (!version || get_count(monitor, version, "qemu/major", &major) ||
	    get_count(monitor, version, "qemu/minor", &minor) ||
	    get_count(monitor, version, "qemu/micro", &micro))
		return -1;
	facts->kvm = json_get_bool(kvm, "enabled");
	snprintf(facts->version, sizeof(facts->version), "%" PRIu64 ".%" PRIu64 ".%" PRIu64 " %s",
		 major, minor, micro, json_get_text(version, "package"));
	trim(facts->version);
	facts->pid = monitor->agent->pid;
	return find_vcpus(monitor, facts) ?: find_ram(monitor, arch->guest.ram_base, facts);
}

int qmp_inspect(struct agent *agent, const struct arch *arch, struct qemu_facts *facts,
		struct error *err)
{
	return inspect(&(struct monitor){ agent, err }, arch, facts);
}

int qmp_log_dirty_pages(struct agent *agent, unsigned int seconds, bool *started, struct error *err)
{
	struct monitor monitor = { agent, err };
	auto_json json_t *state = execute(&monitor, "query-dirty-rate", NULL);

	*started = state && !streq(json_get_text(state, "status"), "measuring");
	if (!*started)
		return state ? 0 : -1;
	return command(&monitor, "calc-dirty-rate",
		       json_pack("{s:i, s:s}", "calc-time", seconds, "mode", "dirty-bitmap"));
}

int qmp_inject_nmi(struct agent *agent, struct error *err)
{
	struct monitor monitor = { agent, err };

	return greet(&monitor) ?: command(&monitor, "inject-nmi", NULL);
}

int qmp_save_memory(struct agent *agent, uint64_t address, uint64_t size, const char *path,
		    struct error *err)
{
	struct monitor monitor = { agent, err };

	if (greet(&monitor))
		return -1;
	return command(&monitor, "pmemsave",
		       json_pack("{s:I, s:I, s:s}", "val", (json_int_t)address, "size",
				 (json_int_t)size, "filename", path));
}
