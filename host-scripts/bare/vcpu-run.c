// SPDX-License-Identifier: MIT
/* Runs a vCPU of a bare guest until it has carried out its order. */
#include <inttypes.h>
#include <signal.h>

#include "bare/vm.h"

static _Thread_local volatile sig_atomic_t in_kvm_run, met_poison;

/* KVM tells of a poisoned page with this signal. A fault of our own comes again, and kills us. */
static void take_bus_error(int number)
{
	met_poison = true;
	if (!in_kvm_run)
		signal(SIGBUS, SIG_DFL);
}

void vcpu_expect_poison(void)
{
	signal(SIGBUS, take_bus_error);
}

/* @due is what order->done will be at the end. */
static struct bare_access *current_access(const struct vcpu *vcpu, uint64_t due)
{
	struct bare_order *order = vcpu->order;
	uint64_t left = due - order->done;

	return left && left <= order->count ? &order->accesses[order->count - left] : NULL;
}

/* Returns 1 if the guest has reached where there is no memslot, and is to go on. */
static int take_exit(struct vcpu *vcpu, struct bare_access *access, struct error *err)
{
	struct kvm_run *run = vcpu->run;

	if (run->exit_reason == KVM_EXIT_MMIO && run->mmio.phys_addr >= RAM_LEAST_ADDRESS &&
	    access) {
		memset(run->mmio.data, 0xff, sizeof(run->mmio.data));
		access->address |= BARE_REFUSED;
		return 1;
	}
	if (run->exit_reason == native_bare_arch.stop_exit)
		return 0;
	return error_set(err, STATUS_FAIL, "vCPU %td of the bare guest crashed, with KVM's exit %u",
			 vcpu - vcpu->vm->vcpus, run->exit_reason);
}

/* The vCPU would try that access for ever, so it starts afresh with the next. */
static int skip_access(struct vcpu *vcpu, struct bare_access *access, struct error *err)
{
	access->address |= BARE_REFUSED;
	vcpu->order->first = access + 1 - vcpu->order->accesses;
	vcpu->order->done++;
	return native_bare_arch.restart(&vcpu->cpu) ? error_sys(err, "cannot restart a vCPU") : 1;
}

static int enter(struct vcpu *vcpu, bool may_be_refused, uint64_t due, struct error *err)
{
	struct bare_access *access;
	int result;

	met_poison = false;
	in_kvm_run = true;
	result = ioctl(vcpu->cpu.fd, KVM_RUN, 0);
	in_kvm_run = false;
	access = current_access(vcpu, due);
	if (!result)
		return take_exit(vcpu, access, err);
	if (met_poison)
		errno = EHWPOISON;
	if (errno == EINTR || errno == EAGAIN)
		return 1;
	if (may_be_refused && access && (errno == EFAULT || errno == EHWPOISON))
		return skip_access(vcpu, access, err);
	return error_sys_as(err, errno == ENOMEM ? STATUS_ERROR : STATUS_FAIL,
			    "KVM_RUN fails for vCPU %td of the bare guest", vcpu - vcpu->vm->vcpus);
}

int vcpu_run(struct vcpu *vcpu, unsigned int level, struct error *err)
{
	struct bare_order *order = vcpu->order;
	uint64_t due = order->done + order->count;
	int more = 1;

	order->accesses[order->count] = (struct bare_access){};
	/* Always written: POWER warns if the guest is the first to make that page soft-dirty. */
	order->nested =
		level ? native_bare_arch.enter_nested(&vcpu->vm->board, &vcpu->cpu, level - 1) : 0;
	while (more > 0)
		more = enter(vcpu, vcpu->may_be_refused && !level, due, err);
	order->first = order->count = 0;
	if (more || order->done == due)
		return more;
	return error_set(err, STATUS_FAIL, "the %s guest stopped %" PRIu64 " accesses early",
			 level ? "nested" : "bare", due - order->done);
}
