// How the fake Slack delivers events and clicks: by signed HTTP requests or over Socket Mode.
import { createHmac, randomInt, randomUUID } from 'node:crypto';
import type { Server } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocketServer } from 'ws';
import { SLACK } from './workspace.ts';

export interface DeliveryOptions {
  /** Redeliveries of an event that is not acknowledged. Slack makes three. */
  retries?: number;
  /** Before each redelivery. By default they follow at once. */
  pausesMs?: number[];
  /** How long to wait for an acknowledgement. Longer than Slack's 3 seconds, for the sake of busy machines. */
  deadlineMs?: number;
}

type Payload = { type: string };

const FORM = { 'content-type': 'application/x-www-form-urlencoded' };
const isInteraction = ({ type }: Payload) => type === 'block_actions';

export function signedHeaders(body: string, { secret = SLACK.signingSecret, at = Date.now() } = {}) {
  const timestamp = String(Math.floor(at / 1000));
  return {
    'content-type': 'application/json',
    'x-slack-request-timestamp': timestamp,
    'x-slack-signature': `v0=${createHmac('sha256', secret).update(`v0:${timestamp}:${body}`).digest('hex')}`,
  };
}

/** Delivers to any of the request URLs once there is one, and otherwise to each Socket Mode connection in turn. */
export function createEvents(server: Server) {
  const sockets = new WebSocketServer({ server, path: '/link' });
  const awaited = new Map<string, () => void>();
  let requestUrls: string[] = [];
  let turn = 0;

  sockets.on('connection', (socket) => {
    socket.on('message', (data: Buffer) => awaited.get(JSON.parse(data.toString()).envelope_id)?.());
    socket.send(JSON.stringify({ type: 'hello', num_connections: sockets.clients.size }));
  });

  async function overSocket(payload: Payload, retry: number, signal: AbortSignal) {
    const socket = [...sockets.clients][turn++ % sockets.clients.size];
    if (socket === undefined) return false;
    const id = randomUUID();
    const { promise, resolve } = Promise.withResolvers<boolean>();
    awaited.set(id, () => resolve(true));
    signal.addEventListener('abort', () => resolve(false));
    const kind = isInteraction(payload) ? { type: 'interactive' } : { type: 'events_api', retry_attempt: retry };
    socket.send(JSON.stringify({ ...kind, envelope_id: id, payload }));
    return promise.finally(() => awaited.delete(id));
  }

  async function overHttp(url: string, payload: Payload, retry: number, signal: AbortSignal) {
    const json = JSON.stringify(payload);
    const body = isInteraction(payload) ? new URLSearchParams({ payload: json }).toString() : json;
    const retryHeaders = retry > 0 && { 'x-slack-retry-num': String(retry), 'x-slack-retry-reason': 'http_error' };
    const headers = { ...signedHeaders(body), ...retryHeaders, ...(isInteraction(payload) && FORM) };
    return fetch(url, { method: 'POST', body, headers, signal }).then(
      ({ ok }) => ok,
      () => false,
    );
  }

  /** True when it was acknowledged. */
  function send(payload: Payload, deadlineMs = 15_000, retry = 0) {
    const signal = AbortSignal.timeout(deadlineMs);
    const requestUrl = requestUrls.length > 0 && requestUrls[randomInt(requestUrls.length)];
    return requestUrl ? overHttp(requestUrl, payload, retry, signal) : overSocket(payload, retry, signal);
  }

  return {
    send,

    sendEventsTo(origins: string[]) {
      requestUrls = origins.map((origin) => new URL('/slack/events', origin).href);
    },

    /** Sends one event under a new event id. True when it was acknowledged. */
    async emit(event: object, isSharedExternally: boolean, options: DeliveryOptions = {}) {
      const { retries = 3, pausesMs = [], deadlineMs } = options;
      const payload = {
        type: 'event_callback',
        team_id: SLACK.team,
        event_id: `Ev${randomUUID()}`,
        authorizations: [{ team_id: SLACK.team, user_id: SLACK.botUser, is_bot: true }],
        is_ext_shared_channel: isSharedExternally,
        event,
      };
      for (let retry = 0; retry <= retries; retry++) {
        if (await send(payload, deadlineMs, retry)) return true;
        if (retry < retries) await sleep(pausesMs[retry] ?? 0, undefined, { ref: false });
      }
      return false;
    },

    /** Asks each client to move to a new connection, as Slack does every few hours, and then drops the old one. */
    async refreshSockets() {
      for (const socket of Array.from(sockets.clients)) {
        socket.send(JSON.stringify({ type: 'disconnect', reason: 'refresh_requested' }));
        await new Promise((resolve) => sockets.once('connection', resolve));
        await new Promise((resolve) => socket.once('close', resolve).close());
      }
    },

    close() {
      requestUrls = [];
      for (const socket of sockets.clients) socket.terminate();
      sockets.close();
    },
  };
}
