// The two ways that Slack's events arrive: over Socket Mode, or as signed HTTP requests.
import { HTTPReceiver, type App, type Receiver, type ReceiverEvent } from '@slack/bolt';
import { SocketModeClient, type SocketModeOptions } from '@slack/socket-mode';
import type { FastifyInstance } from 'fastify';
import { OpsError, type Logger } from '#libs/base';
import { createDispatcher } from '#libs/runtime';
import { toSlackFailure, slackLibraryLogger } from './api.ts';
import type { SlackSettings } from './settings.ts';

const EVENTS_PATH = '/slack/events';
const MAX_EVENT_BYTES = 1_000_000;

interface Envelope {
  body: ReceiverEvent['body'];
  retry_num?: number;
  ack: (response: unknown) => Promise<void>;
}

/**
 * Makes the receiver of Slack's events. By default Bolt, Slack's framework, acknowledges an event before its listeners
 * run. This receiver waits until the listeners have succeeded.
 */
export async function createReceiver(settings: SlackSettings, http: FastifyInstance, log: Logger): Promise<Receiver> {
  const { transport, apiUrl, proxy } = settings;
  if (transport.kind === 'http') return signedReceiver(transport.signingSecret, http, log);
  // Without a dispatcher of its own, the Socket Mode client would ignore the proxy and connect directly.
  const dispatcher = proxy && (await createDispatcher(proxy, { alwaysTunnel: true }));
  return socketReceiver({ appToken: transport.appToken, dispatcher }, apiUrl, log);
}

function socketReceiver(options: SocketModeOptions, slackApiUrl: string, log: Logger): Receiver {
  const client = new SocketModeClient({
    ...options,
    logger: slackLibraryLogger(log),
    // The client retries for ever, because running out of retries while reconnecting would be an unhandled rejection.
    clientOptions: { slackApiUrl, timeout: 10_000, retryConfig: { forever: true, maxTimeout: 30_000, unref: true } },
  });

  async function relay(app: App, { body, retry_num: retryNum, ack }: Envelope): Promise<void> {
    let response: unknown;
    await app.processEvent({
      body,
      retryNum,
      ack: async (given: unknown) => {
        response = given;
      },
    });
    await ack(response);
  }

  return {
    init(app) {
      client.on('slack_event', (envelope: Envelope) => {
        relay(app, envelope).catch(() => log.warn('slack event left for redelivery'));
      });
    },
    start: () =>
      client.start().catch((cause: unknown) => {
        const { reason, code } = toSlackFailure(cause);
        throw new OpsError(`Socket Mode did not connect (${reason}). Check SLACK_APP_TOKEN.`, { code, cause });
      }),
    stop: () => client.disconnect(),
  };
}

function signedReceiver(signingSecret: string, http: FastifyInstance, log: Logger): Receiver {
  const receiver = new HTTPReceiver({
    signingSecret,
    endpoints: EVENTS_PATH,
    processBeforeResponse: true,
    bodyLimit: MAX_EVENT_BYTES,
    logger: slackLibraryLogger(log),
  });

  return {
    init: (app) => receiver.init(app),
    async start() {
      void http.register(async (scope) => {
        // The signature covers the raw bytes, so Bolt must be the one to read them.
        scope.removeAllContentTypeParsers();
        scope.addContentTypeParser('*', (_request, _body, done) => done(null));
        scope.post(EVENTS_PATH, (request, reply) => {
          reply.hijack();
          // Bolt checks the URL again, and throws on an encoded form of it that Fastify accepts.
          request.raw.url = EVENTS_PATH;
          receiver.requestListener(request.raw, reply.raw);
        });
      });
    },
    // There is nothing to stop, because the route closes with the HTTP server.
    stop: async () => {},
  };
}
