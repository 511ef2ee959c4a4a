// A request's `origin` is stored and signed as one value, but it answers two questions: who asked, and where the reply
// goes. Only this file reads its fields. To add a new way of asking, add a case to `readOrigin`.
import { isSharedPlace, type Place } from './place.ts';
import type { Origin, Request } from './request.ts';

/** Who asked, and how. What they are allowed to do is in the request's `asker`. */
export type Principal = {
  /** Where the request came from, as the audit log names it: `http`, `slack:<channel>` or `watch:<id>`, for example. */
  via: string;
} &
  /** A member of the Slack workspace. `sentFiles` means that the question came with files that are not read. */
  (
    | { kind: 'member'; sentFiles: boolean }
    /** A person or a script with an API key. The console and the command line ask this way too. */
    | { kind: 'key' }
    /** An AI agent over MCP. It keeps its own context, and is shown tokens in place of personal data. */
    | { kind: 'agent' }
    /** A run of the watch, or a look at the group of alerts, whose id is `of`. */
    | { kind: 'watch' | 'alert'; of: string; place: Place }
  );

export interface SlackThread {
  channel: string;
  threadTs: string;
}

/** Where the reply goes. `isShared` says whether anyone but the asker can read it there. */
export type Destination =
  /** The caller waits for the reply, or fetches it later by the request's id. */
  | { kind: 'caller'; isShared: false }
  /** The reply is posted in a Slack thread. */
  | ({ kind: 'thread'; isShared: boolean } & SlackThread)
  /** Nobody waits. The reply is handed to the watch or the alert, which may show it in `place`. */
  | { kind: 'handler'; isShared: boolean; place: Place };

type HasOrigin = Pick<Request, 'origin'>;

const CALLER: Destination = { kind: 'caller', isShared: false };

function readOrigin(origin: Origin): { principal: Principal; destination: Destination } {
  switch (origin.surface) {
    case 'http':
      return { principal: { kind: 'key', via: 'http' }, destination: CALLER };
    case 'mcp':
      return { principal: { kind: 'agent', via: `mcp:${origin.agent}` }, destination: CALLER };
    case 'watch':
    case 'alert': {
      const { surface: kind, of, place } = origin;
      return {
        principal: { kind, via: `${kind}:${of}`, of, place },
        destination: { kind: 'handler', place, isShared: isSharedPlace(place) },
      };
    }
    case 'slack': {
      const { channel, threadTs, hasFiles = false } = origin;
      return {
        principal: { kind: 'member', via: `slack:${channel}`, sentFiles: hasFiles },
        destination: { kind: 'thread', channel, threadTs, isShared: !isDirectChannel(channel) },
      };
    }
  }
}

export const whoAsked = ({ origin }: HasOrigin): Principal => readOrigin(origin).principal;

export const replyDestination = ({ origin }: HasOrigin): Destination => readOrigin(origin).destination;

export const isUnattended = (request: HasOrigin): boolean => replyDestination(request).kind === 'handler';

/**
 * Whether a Slack conversation is between one person and the app. Personal data may be shown only there. A group
 * message counts as a channel, and its id does not begin with D.
 */
export function isDirectChannel(id: string): boolean {
  return id.startsWith('D');
}

/**
 * Copies a Slack request so that its reply goes to another thread. The copy is for display only, because its signature
 * no longer matches.
 */
export function redirectedTo(request: Request, thread: SlackThread): Request {
  const { origin } = request;
  return origin.surface === 'slack' ? { ...request, origin: { ...origin, ...thread } } : request;
}
