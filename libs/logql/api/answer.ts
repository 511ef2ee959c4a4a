import { OpsError } from '#libs/base';
import { readRows, runStages, selects } from '../engine/logs.ts';
import { INVALID, refuse } from '../syntax/query.ts';
import type { LogStore } from '../store.ts';
import { parseLogQuery } from '../syntax/parse.ts';
import { fromMillis, SECOND } from '../time.ts';
import { ENDPOINTS } from './endpoints.ts';
import { readParameters, type Parameters } from './parameters.ts';
import { streamList } from './replies.ts';

/** One request to Loki's API. It is plain data, as is the reply, so that another thread can answer it. */
export interface LokiCall {
  endpoint: keyof typeof ENDPOINTS | 'tail';
  parameters: Record<string, unknown>;
  /** Whether the caller asked for `categorize-labels`. */
  categorized: boolean;
  /** For a tail, the cursor from the previous reply. It marks which entries have already been sent. */
  cursor?: number;
}

export interface LokiReply {
  status: number;
  /** JSON on success, otherwise the reason as plain text. Empty when a tail has nothing new. */
  body: string;
  cursor?: number;
}

interface Options {
  now?: () => number;
  /** The longest time range that a query may cover. There is no limit when it is left out. Loki's default is 721. */
  maxRangeHours?: number;
}

export async function answerLoki(store: LogStore, call: LokiCall, options: Options = {}): Promise<LokiReply> {
  const { now = Date.now, maxRangeHours = Infinity } = options;
  try {
    // Add a millisecond, so that a range that ends now includes the entries of the present millisecond.
    const parameters = readParameters(call.parameters, fromMillis(now() + 1));
    if (Number((parameters.end - parameters.start) / SECOND) > maxRangeHours * 3_600) {
      refuse(`the query time range exceeds the limit of ${maxRangeHours}h`);
    }
    if (call.endpoint === 'tail') return await tail(store, parameters, call.cursor);
    return { status: 200, body: JSON.stringify(await ENDPOINTS[call.endpoint](store, parameters, call.categorized)) };
  } catch (error) {
    if (error instanceof OpsError && error.code === INVALID) return { status: 400, body: error.message };
    throw error;
  }
}

/**
 * Answers one poll of a tail. The first poll gets the latest entries since `start`. Each later poll gets the entries
 * that were stored since the poll before.
 */
async function tail(store: LogStore, parameters: Parameters, after: number | undefined): Promise<LokiReply> {
  const query = parseLogQuery(parameters.query);
  const { entries, cursor } = await store.arrivals(after);
  const selected = entries.filter(({ stream }) => selects(query, stream));
  const rows =
    after === undefined
      ? (await readRows(store, query, { limit: 100, ...parameters, direction: 'backward' })).reverse()
      : runStages(selected, query);
  return { status: 200, body: rows.length > 0 ? JSON.stringify({ streams: streamList(rows, false) }) : '', cursor };
}
