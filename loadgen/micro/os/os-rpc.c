// SPDX-License-Identifier: MIT
/* Measures a Sun RPC call, over sockets that are already connected and so need no rpcbind. */
#include <rpc/rpc.h>

#include "loadgen/micro/os/os-channel.h"

#define PROGRAM 0x20006b76 /* in the range for local use */
#define VERSION 1
#define ECHO 1
#define XDR_BYTE ((xdrproc_t)(void (*)(void))xdr_char)

static void answer(struct svc_req *request, SVCXPRT *transport)
{
	char byte;

	if (svc_getargs(transport, XDR_BYTE, &byte))
		svc_sendreply(transport, XDR_BYTE, &byte);
}

static void serve_on(SVCXPRT *transport)
{
	if (transport && svc_register(transport, PROGRAM, VERSION, answer, 0))
		svc_run();
}

static void serve_udp(struct channel *channel)
{
	serve_on(svc_dg_create(channel->in, 0, 0));
}

static void serve_tcp(struct channel *channel)
{
	serve_on(svc_fd_create(channel->in, 0, 0));
}

static int call(void *context, uint64_t count)
{
	const struct timeval patience = { .tv_sec = 60 };
	CLIENT *client = context;

	while (count--) {
		char sent = (char)count, got = 0;

		if (clnt_call(client, ECHO, XDR_BYTE, &sent, XDR_BYTE, &got, patience) !=
			    RPC_SUCCESS ||
		    got != sent) {
			errno = EPROTO;
			return -1;
		}
	}
	return 0;
}

int os_rpc(struct timing *timing)
{
	auto_channel struct channel channel = CHANNEL_CLOSED;
	bool udp = timing->how == BY_UDP;
	struct sockaddr_in address;
	struct netbuf server = { sizeof(address), sizeof(address), &address };
	CLIENT *client;
	int result;

	if (channel_open(&channel, timing, timing->how, udp ? serve_udp : serve_tcp) ||
	    getpeername(channel.in, &address, &server.len))
		return -1;
	client = (udp ? clnt_dg_create : clnt_vc_create)(channel.in, &server, PROGRAM, VERSION, 0,
							 0);
	if (!client) {
		errno = EPROTO;
		return -1;
	}
	result = os_time_loop(timing, call, client);
	clnt_destroy(client);
	return result;
}
