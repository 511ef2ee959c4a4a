// Opens the envelope in which Cloudflare wraps every result, along with any errors and paging details.
import { z } from 'zod';
import { clip } from '#libs/base';
import type { HttpReply } from './client.ts';
import { explainFailure } from './failures.ts';

/** The most characters kept of an error's text. It leaves room for an error that names all ten zones of a query. */
const MAX_DETAIL_LENGTH = 600;

const Count = z.coerce.number().int().nonnegative().nullish().catch(undefined);
const Cursor = z.string().nullish().catch(undefined);
const Problem = z.looseObject({
  code: z.unknown().optional(),
  message: z.string().catch(''),
  /** A GraphQL error keeps its code here. */
  extensions: z.looseObject({ code: z.unknown().optional() }).optional().catch(undefined),
});

/** A REST envelope or a GraphQL reply. Only the fields needed for paging and error handling are checked. */
const Envelope = z.looseObject({
  success: z.boolean().nullish(),
  errors: z.array(Problem.catch({ message: '' })).nullish(),
  result: z.unknown().optional(),
  data: z.unknown().optional(),
  result_info: z
    .looseObject({
      page: Count,
      per_page: Count,
      total_count: Count,
      total_pages: Count,
      cursor: Cursor,
      cursors: z.looseObject({ after: Cursor }).nullish(),
    })
    .nullish(),
});
export type Envelope = z.infer<typeof Envelope>;

export function success(result: unknown): Envelope {
  return { success: true, errors: [], messages: [], result };
}

/** Returns the body of a successful reply, or throws. Cloudflare can report a failure even with HTTP 200. */
export function openEnvelope({ status, body }: HttpReply, permission: string): Envelope {
  const envelope = Envelope.safeParse(body).data;
  const problems = envelope?.errors ?? [];
  const succeeded = status >= 200 && status < 300;
  if (
    succeeded &&
    envelope &&
    (envelope.success ?? (problems.length === 0 && Boolean(envelope.data ?? envelope.result)))
  ) {
    return envelope;
  }

  const said = problems.map(({ code, message }) => (typeof code === 'number' ? `${message} (${code})` : message));
  const detail = clip([...new Set(said)].join('; '), MAX_DETAIL_LENGTH) || `HTTP ${status}`;
  const codes = problems.map(({ code, extensions }) => code ?? extensions?.code);
  // A reply that is not in Cloudflare's format may come from a proxy. It counts as an outage, never as "not found".
  const isForeign = (succeeded && problems.length === 0) || (status === 404 && !envelope);
  throw explainFailure({ status: isForeign ? 502 : status, codes, detail, permission });
}

/** Whether the reply says that a phase has no ruleset yet. A denial or an unknown zone must not pass for "no rules". */
export function lacksRuleset({ status, body }: HttpReply): boolean {
  if (status !== 404 && status > 400) return false;
  const problems = Envelope.safeParse(body).data?.errors ?? [];
  const wording = status === 404 ? /entry ?point|rule ?set(?!s\/)/i : /not find entry ?point/i;
  return problems.some(({ code, message }) => code === 10_003 || (wording.test(message) && !/route/i.test(message)));
}
