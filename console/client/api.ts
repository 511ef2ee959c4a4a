import { language, say, timeZone } from '../browser/locale.ts';

const SESSION = 'opsgate:1:session';
const RESEND_WITHIN_MS = 5 * 60_000;

export class ApiError extends Error {
  /** The HTTP status, or 0 when the server did not answer. */
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export const sessionToken = (): string | null => localStorage.getItem(SESSION);

/**
 * Stores or forgets the session token. Browsers fire `storage` only in other tabs, so it is fired here for this tab.
 */
export function keepSession(token: string | null): void {
  if (token) localStorage.setItem(SESSION, token);
  else localStorage.removeItem(SESSION);
  dispatchEvent(new StorageEvent('storage', { key: SESSION }));
}

let clockSkewMs = 0;

/**
 * Estimates the server's time, since a laptop's clock may be minutes off. The estimate is never behind the server, and
 * at most a second ahead.
 */
export const serverNow = (): number => Date.now() + clockSkewMs;

interface Options {
  body?: object;
  signal?: AbortSignal;
  token?: string | null;
  headers?: Record<string, string>;
}

/** Calls the console's API. A 204 gives undefined, and a 401 signs this browser out. */
export async function call<Answer>(method: string, path: string, options: Options = {}): Promise<Answer> {
  const { body, signal, headers, token = sessionToken() } = options;
  const response = await fetch(`console/api${path}`, {
    method,
    signal,
    body: JSON.stringify(body),
    headers: {
      ...headers,
      authorization: `Bearer ${token}`,
      'accept-language': language,
      'x-timezone': timeZone,
      ...(body && { 'content-type': 'application/json' }),
    },
  }).catch(() => {
    throw new ApiError(
      0,
      say(
        'opsgate did not answer. Check that it is running.',
        'opsgate가 응답하지 않았습니다. 실행 중인지 확인해 주세요.',
      ),
    );
  });
  clockSkewMs = Date.parse(response.headers.get('date') ?? '') + 1_000 - Date.now() || 0;
  if (response.status === 204) return undefined as Answer;

  const answer = (await response.json().catch(() => undefined)) as { error?: string } | undefined;
  if (response.ok && answer) return answer as Answer;
  if (response.status === 401 && token === sessionToken()) keepSession(null);
  throw new ApiError(response.status, answer?.error ?? `HTTP ${response.status}`);
}

/** Makes a random id. `randomUUID` is not used, because a page that is served over plain HTTP does not have it. */
export const randomName = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

/** The latest question, kept until the server confirms that it has received it. */
let unanswered: { body: string; key: string; until: number } | undefined;

/**
 * Submits a question. If the response was lost and the same question is sent again soon, it keeps its idempotency key
 * and stays one request.
 */
export async function submit(
  question: { conversation: string } & (
    | { text: string; file?: string | undefined; keeps?: string }
    | { form: object; language: string }
  ),
): Promise<{ id: string }> {
  const body = JSON.stringify(question);
  if (unanswered?.body !== body || Date.now() > unanswered.until)
    unanswered = { body, key: randomName(), until: Date.now() + RESEND_WITHIN_MS };
  const headers = { 'idempotency-key': unanswered.key };
  const opened = await call<{ id: string }>('POST', '/questions', { body: question, headers });
  unanswered = undefined;
  return opened;
}

export const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));
