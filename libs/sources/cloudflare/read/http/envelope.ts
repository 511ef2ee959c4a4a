import { z } from 'zod';
import type { Reply } from './client.ts';
import { explain } from './failures.ts';

/** Room for an error that names all ten zones of a query. */
const MAX_DETAIL_LENGTH = 600;

const Count = z.coerce.number().int().nonnegative().nullish().catch(undefined);
const Cursor = z.string().nullish().catch(undefined);
const Problem = z.looseObject({
  code: z.unknown().optional(),
  message: z.string().catch(''),
  /** GraphQL keeps its code here. */
  extensions: z.looseObject({ code: z.unknown().optional() }).optional().catch(undefined),
});

/** A REST envelope or a GraphQL reply. Only what paging and error handling use is checked. */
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

/** The body of a successful reply. HTTP 200 is not enough: failures arrive in it too. */
export function openEnvelope({ status, body }: Reply, permission: string): Envelope {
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
  const detail = [...new Set(said)].join('; ').slice(0, MAX_DETAIL_LENGTH) || `HTTP ${status}`;
  const codes = problems.map(({ code, extensions }) => code ?? extensions?.code);
  // A proxy's page is not Cloudflare's word, least of all that something does not exist.
  const isForeign = (succeeded && problems.length === 0) || (status === 404 && !envelope);
  throw explain({ status: isForeign ? 502 : status, codes, detail, permission });
}

/** Other failures on the same path, such as a denial or an unknown zone or route, must not read as "no rules". */
export function lacksRuleset({ status, body }: Reply): boolean {
  if (status !== 404 && status > 400) return false;
  const problems = Envelope.safeParse(body).data?.errors ?? [];
  const wording = status === 404 ? /entry ?point|rule ?set(?!s\/)/i : /not find entry ?point/i;
  return problems.some(({ code, message }) => code === 10_003 || (wording.test(message) && !/route/i.test(message)));
}
