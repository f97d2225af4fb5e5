// SPDX-License-Identifier: MIT
/*
 * Makes an emulated x86 lab lose timer interrupts. For 90 seconds it takes short naps, beside a
 * guest that exits all the time while KVM waits for it to accept an interrupt.
 */
#include <err.h>
#include <fcntl.h>
#include <linux/kvm.h>
#include <signal.h>
#include <stdint.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PAGE 4096
#define RESET_VECTOR 0xfffffff0

static void run_guest(void)
{
	static const uint8_t cpuid_for_ever[] = { 0x0f, 0xa2, 0xeb, 0xfc };
	static _Alignas(PAGE) uint8_t rom[PAGE];
	const struct kvm_userspace_memory_region region = {
		.guest_phys_addr = RESET_VECTOR - RESET_VECTOR % PAGE,
		.memory_size = PAGE,
		.userspace_addr = (uintptr_t)rom,
	};
	int vm = ioctl(open("/dev/kvm", O_RDWR | O_CLOEXEC), KVM_CREATE_VM, 0);
	int vcpu = ioctl(vm, KVM_CREATE_VCPU, 0);
	struct kvm_run *run = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_SHARED, vcpu, 0);

	if (run == MAP_FAILED || ioctl(vm, KVM_SET_USER_MEMORY_REGION, &region))
		err(1, "cannot make a guest");
	memcpy(rom + RESET_VECTOR % PAGE, cpuid_for_ever, sizeof(cpuid_for_ever));
	run->request_interrupt_window = 1;
	ioctl(vcpu, KVM_RUN, 0);
	errx(1, "the guest stopped, for reason %u", run->exit_reason);
}

int main(void)
{
	time_t end = time(NULL) + 90;
	pid_t guest = fork();
	int status;

	if (guest < 0)
		err(1, "fork");
	if (!guest)
		run_guest();
	while (time(NULL) < end)
		usleep(200);
	kill(guest, SIGKILL);
	return waitpid(guest, &status, 0) != guest || !WIFSIGNALED(status);
}
