// SPDX-License-Identifier: MIT
/*
 * Keeps the static keys of KVM and perf on. Each flip of one patches the scheduler's text, and an
 * old QEMU may then run the half-patched code on another CPU ("Oops: int3"), or go on running the
 * old. A vCPU is then told that it is scheduled in, but was not told that it was scheduled out.
 */
#include "guest-image/static-keys.h"

#include <fcntl.h>
#include <linux/kvm.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "common/util.h"

/*
 * One key counts the VMs, and another the vCPUs without an APIC, such as a bare guest's. So a VM of
 * each kind stays, and never runs.
 */
static void hold_vms(void)
{
	auto_close int kvm = open("/dev/kvm", O_RDWR | O_CLOEXEC);

	for (int apic = 0; apic < 2; apic++) {
		int vm = ioctl(kvm, KVM_CREATE_VM, 0);

		if (!apic || !ioctl(vm, KVM_CREATE_IRQCHIP, 0))
			ioctl(vm, KVM_CREATE_VCPU, 0);
	}
}

/* A third counts the perf events that follow a task, as those of the probes do. */
static void hold_perf_event(void)
{
	struct perf_event_attr dummy = { .type = PERF_TYPE_SOFTWARE,
					 .size = sizeof(dummy),
					 .config = PERF_COUNT_SW_DUMMY,
					 .disabled = 1 };

	syscall(SYS_perf_event_open, &dummy, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

void static_keys_hold(void)
{
	hold_vms();
	hold_perf_event();
}
