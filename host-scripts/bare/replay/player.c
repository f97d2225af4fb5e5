// SPDX-License-Identifier: MIT
/* Replays a list, verifies what the guest reads, and counts its refaults and its resident pages. */
#include "bare/replay/player.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "bare/replay/own-memory.h"
#include "bare/vcpu-batch.h"

#define LONGEST_BATCH 256 /* in pages */
#define MOST_SAMPLES 256
#define FOLIO_TRIES 16

int player_create(struct player *player, struct vm *vm, const char *cgroup, struct error *err)
{
	player->vm = vm;
	player->cgroup = cgroup;
	return own_memory_settle(vm, &player->attributes, err);
}

int player_prepare(struct player *player, char *const *args, struct error *err)
{
	int file = args[0] && args[1] ? open(args[0], O_RDWR | O_CLOEXEC) : -1;
	struct board *board =
		file < 0 ? MAP_FAILED :
			   mmap(NULL, lseek(file, 0, SEEK_END) - board_offset(),
				PROT_READ | PROT_WRITE, MAP_SHARED, file, board_offset());

	if (board == MAP_FAILED)
		return error_sys(err, "cannot map the launcher's list of accesses");
	player->turns = (struct turns){ board, file, strtoul(args[1], NULL, 10), &player->stop };
	player->seat = &board->seats[player->turns.seat];
	return 0;
}

/* A write to one page shows the size of its folio. On a full node, it may by chance get none. */
static int check_folios(struct player *player, struct error *err)
{
	uint64_t folio = player->seat->folio, before = 0, after;
	uint64_t pages = MIN(player->seat->pages, FOLIO_TRIES * folio);
	struct ram *ram = player->vm->ram;

	player->lacks_folios = folio > 1;
	for (uint64_t page = 0; player->lacks_folios && page < pages;
	     page += folio, before = after) {
		ram_write(ram, page);
		if (ram_count_resident(ram, pages, &after, err))
			return -1;
		player->lacks_folios = after - before != folio;
	}
	return 0;
}

static int renew_pages(struct player *player, struct error *err)
{
	struct ram *ram = player->vm->ram;
	uint64_t folio = player->seat->folio;
	bool huge = ram->slots->huge;
	int result;

	ram->slots->huge = false;
	result = ram_renew(ram, err);
	ram->slots->huge = folio > 1;
	result = result ?: own_memory_restock(ram, player->cgroup, err);
	ram->slots->huge = huge;
	return result ?: check_folios(player, err);
}

static struct rusage own_usage(void)
{
	struct rusage usage;

	getrusage(RUSAGE_THREAD, &usage);
	return usage;
}

/* The @count pages are the next of those that @list covers, from its page @skip on. */
static int touch_pages(struct player *player, const uint32_t *list, size_t skip, size_t count,
		       struct error *err)
{
	uint64_t folio = player->seat->folio;
	struct vcpu_batch batch;

	vcpu_batch_begin(&batch, player->vm->vcpus);
	for (size_t i = skip; i < skip + count; i++)
		vcpu_batch_add(&batch, access_page(list[i / folio]) * folio + i % folio,
			       list[i / folio] & ACCESS_WRITES);
	return vcpu_run(batch.vcpu, 0, err) ?: vcpu_batch_verify(&batch, err);
}

/*
 * The kernel counts faults only by thread, so a batch holds either hot or cold accesses. A folio
 * that was split faults several times, which is one refault, so such an access is a batch by
 * itself.
 */
static size_t batch_length(const struct player *player, const uint32_t *list, size_t most)
{
	const struct board *board = player->turns.board;
	uint64_t folio = player->seat->folio;
	size_t length = 1;

	most = MIN(most, DIV_ROUND_UP(board->pauses ? PAUSE_PAGES / 2 : LONGEST_BATCH, folio));
	if (board->renews)
		return most;
	while (folio == 1 && length < most && !((list[length] ^ *list) & ACCESS_HOT))
		length++;
	return length;
}

static int play_batch(struct player *player, uint64_t most, struct error *err)
{
	struct seat *seat = player->seat;
	uint64_t index = seat->from + seat->done, faults = own_usage().ru_majflt;
	const uint32_t *list = board_list(player->turns.board, seat) + index;
	size_t length = batch_length(player, list, most), pages = length * seat->folio;

	for (size_t done = 0; done < pages; done += LONGEST_BATCH)
		if (touch_pages(player, list, done, MIN(pages - done, LONGEST_BATCH), err))
			return -1;
	faults = MIN(own_usage().ru_majflt - faults, length);
	*(*list & ACCESS_HOT ? &seat->hot_refaults : &seat->cold_refaults) += faults;
	seat->done += length;
	turn_count_faults(&player->turns,
			  index * seat->folio < seat->pages ? pages : faults * seat->folio);
	return 0;
}

static int sample_resident(struct player *player, struct error *err)
{
	struct seat *seat = player->seat;
	uint64_t resident;

	if (ram_count_resident(player->vm->ram, seat->pages, &resident, err))
		return -1;
	seat->samples++;
	seat->kept += resident;
	if (!seat->most_kept || resident <= seat->most_kept)
		return 0;
	return error_set(err, STATUS_FAIL,
			 "the host's reclaim does not hold it to its limit: %" PRIu64
			 " of its %" PRIu64 " pages are resident",
			 resident, seat->pages);
}

static int take_turn(struct player *player, uint64_t round, struct error *err)
{
	const struct board *board = player->turns.board;
	struct seat *seat = player->seat;
	uint64_t due = (round + 1) * (seat->to - seat->from) / board->turns;

	if (!round && board->renews && renew_pages(player, err))
		return -1;
	seat->lacks_folios = player->lacks_folios;
	while (!seat->lacks_folios && !player->stop && seat->done < due)
		if (play_batch(player, due - seat->done, err))
			return -1;
	return round % DIV_ROUND_UP(board->turns, MOST_SAMPLES) ? 0 : sample_resident(player, err);
}

static int play(struct player *player, struct error *err)
{
	struct turns *turns = &player->turns;
	long before;

	/* KVM may sleep when a vCPU comes to a new thread, and that must not be within a turn. */
	if (vcpu_run(player->vm->vcpus, 0, err))
		return -1;
	before = own_usage().ru_nivcsw;
	for (uint64_t round = 0; round < turns->board->turns && turn_begin(turns, round); round++) {
		if (take_turn(player, round, err))
			return -1;
		turn_end(turns);
	}
	if (turns->board->renews)
		player->preemptions = 0;
	player->preemptions += own_usage().ru_nivcsw - before;
	player->seat->preemptions = player->preemptions;
	turns_await_others(turns);
	return 0;
}

static void *run_thread(void *context)
{
	struct player *player = context;

	turns_join(&player->turns);
	play(player, &player->error);
	turns_leave(&player->turns);
	player->busy = false;
	return NULL;
}

int player_start(struct player *player, struct error *err)
{
	player->error = (struct error){};
	player->stop = false;
	player->busy = true;
	errno = pthread_create(&player->thread, &player->attributes, run_thread, player);
	return errno ? error_sys(err, "cannot start the thread that replays") : 0;
}

uint64_t player_progress(const struct player *player)
{
	const struct board *board = player->turns.board;
	uint64_t sum = board->turn;

	for (uint64_t i = 0; i < board->seat_count; i++)
		sum += board->seats[i].done;
	return sum;
}

void player_finish(struct player *player)
{
	pthread_join(player->thread, NULL);
	munmap(player->turns.board, player->turns.board->size);
	close(player->turns.file);
}
