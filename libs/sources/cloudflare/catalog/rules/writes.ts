// Recognizes a program's write as one of the actions. A recognized write becomes a step of a plan, and is not sent.
import { z } from 'zod';
import { parseJson } from '#libs/base';
import type { ActionDefinition, Lookup, RequestedChange } from '../actions/definition.ts';
import { writeRoutes } from '../actions/index.ts';
import { Minutes, timeLimitMs } from '../actions/time-limit.ts';
import { ForbiddenCall, malformed } from '../forbidden.ts';
import { HostName } from '../names.ts';
import { CallArgument, readAddress, summarize } from './address.ts';
import { expandScope } from './routes.ts';
import { compileTemplate } from './template.ts';

export interface MatchedWrite {
  summary: string;
  /** Works out the requested change. Throws a `ForbiddenCall` if the arguments turn out to match no action. */
  recognize(lookup: Lookup): Promise<RequestedChange>;
}

const ROUTES = writeRoutes.map((route) => {
  const template = expandScope(route.path);
  return { route, parts: template.split('/').slice(1), match: compileTemplate(template) };
});

/**
 * The argument of a write. Unknown keys are refused, because ignoring a key such as `headers` would make the change
 * silently differ from the request.
 */
const StrictCallArgument = z.strictObject({
  ...CallArgument.shape,
  contentType: z.literal('application/json').optional(),
  body: z.preprocess(fromJsonText, z.record(z.string(), z.unknown(), 'Expected an object')),
});

function fromJsonText(body: unknown): unknown {
  return typeof body === 'string' ? (parseJson(body) ?? body) : body;
}

/** Matches a call to the route of an action. Any other call goes to `classify`, which refuses every write. */
export function matchWrite(given: unknown): MatchedWrite | undefined {
  const call = CallArgument.safeParse(given).data;
  const address = call && call.method !== 'GET' && tryReadAddress(call);
  const found = address && ROUTES.find(({ route, match }) => route.method === call.method && match(address.segments));
  if (!found) return undefined;

  const { segments, query } = address;
  return {
    summary: summarize(`${call.method} /${segments.join('/')}`),
    async recognize(lookup) {
      const whole = StrictCallArgument.safeParse(given);
      if (!whole.success) throw malformed(z.prettifyError(whole.error));
      const unknown = Object.keys(query).filter((name) => name !== 'jurisdiction' || !segments.includes('r2'));
      if (unknown.length > 0) throw malformed(`This write takes no query parameter ${unknown.join(', ')}.`);

      const ids = segments.filter((_, index) => found.parts[index]?.startsWith('{'));
      return found.route.recognize({ ids, body: whole.data.body, jurisdiction: query.jurisdiction?.join() }, lookup);
    },
  };
}

function tryReadAddress({ path, query }: z.infer<typeof CallArgument>): ReturnType<typeof readAddress> | undefined {
  try {
    return readAddress(path, query);
  } catch (error) {
    if (error instanceof ForbiddenCall) return undefined;
    throw error;
  }
}

const Placed = z.looseObject({ on: HostName, minutes: Minutes.optional() });

/** A program's call of a function that stands for an action, because Cloudflare's own route takes an expression. */
export function firewallWrite(action: ActionDefinition, given: unknown): MatchedWrite {
  return {
    summary: action.name,
    async recognize(lookup) {
      const placed = Placed.safeParse(given);
      if (!placed.success) throw malformed(z.prettifyError(placed.error));
      const { on, minutes, ...fields } = placed.data;
      const { id, name, account } = await lookup.zone(on);
      const args = { mode: 'block', ...fields, zoneId: id, ...(on !== name && { hosts: [on] }) };
      return { action, account, args, forMs: timeLimitMs(minutes) };
    },
  };
}
