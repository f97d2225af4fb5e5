// SPDX-License-Identifier: MIT
/* Writes to 48M of memory again and again. In a smaller cgroup, that keeps the host swapping. */
#include <stddef.h>
#include <unistd.h>

int main(void)
{
	static volatile char memory[48 << 20];

	for (size_t page = 0;; page++) {
		memory[page * 4096 % sizeof(memory)]++;
		/* The lab has one CPU, and the guest needs most of it. */
		if (page % 256 == 0)
			usleep(50000);
	}
}
