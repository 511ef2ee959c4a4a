import { z } from 'zod';
import type { Lookup, Wish } from '../actions/definition.ts';
import { writeRoutes } from '../actions/index.ts';
import { malformed, Refusal } from '../forbidden.ts';
import { Call, readAddress, summarize } from './address.ts';
import { expandScope } from './routes.ts';
import { compileTemplate } from './template.ts';

export interface Write {
  summary: string;
  /** Throws a `Refusal` when its arguments make it no action after all. */
  recognize(lookup: Lookup): Promise<Wish>;
}

const ROUTES = writeRoutes.map((route) => {
  const template = expandScope(route.path);
  return { route, parts: template.split('/').slice(1), match: compileTemplate(template) };
});

/** Whatever is ignored here, such as a header, would be missing from the change without a word. */
const WholeCall = z.strictObject({
  ...Call.shape,
  contentType: z.literal('application/json').optional(),
  body: z.preprocess(fromJsonText, z.record(z.string(), z.unknown(), 'Expected an object')),
});

function fromJsonText(body: unknown): unknown {
  try {
    return typeof body === 'string' ? JSON.parse(body) : body;
  } catch {
    return body;
  }
}

/** The call, if its route is one that a change takes. Any other is for `classify`, which refuses every write. */
export function writeOf(given: unknown): Write | undefined {
  const call = Call.safeParse(given).data;
  const address = call && call.method !== 'GET' && addressOf(call);
  const found = address && ROUTES.find(({ route, match }) => route.method === call.method && match(address.segments));
  if (!found) return undefined;

  const { segments, query } = address;
  return {
    summary: summarize(`${call.method} /${segments.join('/')}`),
    async recognize(lookup) {
      const whole = WholeCall.safeParse(given);
      if (!whole.success) throw malformed(z.prettifyError(whole.error));
      const unknown = Object.keys(query).filter((name) => name !== 'jurisdiction' || !segments.includes('r2'));
      if (unknown.length > 0) throw malformed(`This write takes no query parameter ${unknown.join(', ')}.`);

      const ids = segments.filter((_, index) => found.parts[index]?.startsWith('{'));
      return found.route.recognize({ ids, body: whole.data.body, jurisdiction: query.jurisdiction?.join() }, lookup);
    },
  };
}

function addressOf({ path, query }: z.infer<typeof Call>): ReturnType<typeof readAddress> | undefined {
  try {
    return readAddress(path, query);
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
