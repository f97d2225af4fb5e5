// SPDX-License-Identifier: MIT
/* Generates a connection's sequence of requests. */
#include "loadgen/memcached/stream.h"

void key_init(struct key *key, const char *prefix)
{
	key->prefix_length = stpcpy(key->text, prefix) - key->text;
}

void stream_init(struct stream *stream, const struct load_options *options, uint64_t index,
		 unsigned int seed)
{
	*stream = (struct stream){ .options = options, .keys = load_client_keys(options, index) };
	stream->set_cursor = stream->get_cursor = stream->keys.min;
	random_seed(&stream->random, seed);
}

/* The hot keys are one block of ids, so that a sequential fill makes them neighbours in memory. */
static uint64_t hot_or_cold_id(struct stream *stream, uint64_t second)
{
	const struct load_options *options = stream->options;
	uint64_t all = range_size(stream->keys);
	uint64_t moves = options->hot_move	    ? second / options->hot_move :
			 options->hot_move_requests ? stream->ops / options->hot_move_requests :
						      0;

	return stream->keys.min + random_hot_or_cold(&stream->random, all,
						     hot_set_size(all, options->hot_keys),
						     stream->hot, moves);
}

static uint64_t next_id(struct stream *stream, char pattern, uint64_t *cursor, uint64_t second)
{
	const struct load_options *options = stream->options;
	uint64_t id = *cursor;

	switch (pattern) {
	case 'R':
		return random_in(&stream->random, stream->keys);
	case 'G':
		return random_gaussian(&stream->random, stream->keys, options->key_median,
				       options->key_stddev);
	case 'Z':
		return random_zipf(&stream->random, stream->keys, options->zipf_exponent);
	case 'H':
		return hot_or_cold_id(stream, second);
	default:
		*cursor = id == stream->keys.max ? stream->keys.min : id + 1;
		return id;
	}
}

static uint64_t next_listed_size(struct stream *stream)
{
	const struct size_list *list = &stream->options->size_list;

	if (stream->list_used == list->items[stream->list_index].weight) {
		stream->list_index = (stream->list_index + 1) % list->count;
		stream->list_used = 0;
	}
	stream->list_used++;
	return list->items[stream->list_index].size;
}

static uint64_t next_size(struct stream *stream, uint64_t id)
{
	const struct load_options *options = stream->options;
	const struct range sizes = options->size_range, keys = stream->keys;
	double along;

	if (options->data_size)
		return options->data_size;
	if (options->size_list.count)
		return next_listed_size(stream);
	if (options->size_pattern == 'R')
		return random_in(&stream->random, sizes);
	/* In doubles, and over the client's own keys, to round as memtier_benchmark does. */
	along = id == keys.min ? 0 : (double)(id - keys.min) / (double)(keys.max - keys.min);
	return (uint64_t)((double)(sizes.max - sizes.min) * along + (double)sizes.min);
}

void stream_next(struct stream *stream, uint64_t second, struct request *request)
{
	const struct load_options *options = stream->options;
	uint64_t cycle = options->ratio.sets + options->ratio.gets;
	bool set = stream->step < options->ratio.sets;
	char pattern = (char)(set ? options->pattern.set : options->pattern.get);

	request->first = !stream->keys_left;
	if (request->first) {
		stream->keys_left =
			set ? 1 : MIN(options->multi_key_get ?: 1, cycle - stream->step);
		stream->hot = pattern == 'H' && random_chance(&stream->random, options->hot_reads);
	}
	request->last = !--stream->keys_left;
	if (++stream->step == cycle)
		stream->step = 0;

	request->id =
		next_id(stream, pattern, set ? &stream->set_cursor : &stream->get_cursor, second);
	request->kind = set ? OP_SET : stream->hot ? OP_HOT_GET : OP_GET;
	request->size = set ? next_size(stream, request->id) : 0;
	request->expiry =
		set && options->expiry.max ? random_in(&stream->random, options->expiry) : 0;
	stream->ops += request->last;
}
