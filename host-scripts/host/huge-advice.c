// SPDX-License-Identifier: MIT
/* Makes madvise(MADV_HUGEPAGE) fail, with a seccomp filter. */
#include "host/huge-advice.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

int huge_advice_refuse(struct error *err)
{
	/* Every architecture here is little-endian, so an argument begins with its low half. */
	struct sock_filter filter[] = {
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_madvise, 0, 3),
		BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[2])),
		BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, MADV_HUGEPAGE, 0, 1),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EINVAL),
		BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
	};
	struct sock_fprog program = { ARRAY_SIZE(filter), filter };

	/* Without the flag, a filter can turn on mitigations that slow the guest down. */
	if (!syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_SPEC_ALLOW,
		     &program))
		return 0;
	error_sys_as(err, STATUS_SKIP, "guest.backing = file: cannot filter QEMU's MADV_HUGEPAGE");
	return error_fix(err, "the host's kernel needs CONFIG_SECCOMP_FILTER");
}
