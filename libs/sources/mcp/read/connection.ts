import { Client, StreamableHTTPClientTransport, type FetchLike } from '@modelcontextprotocol/client';
import { OpsError } from '#libs/base';

const MAX_REPLY_MB = 4;
const END_SESSION_MS = 2_000;

export interface Endpoint {
  /** The server's name in answers and errors, such as "MCP (game)". */
  title: string;
  url: string;
  token: string | undefined;
  /** The variable that holds the token. */
  variable: string;
}

/**
 * Connects for one piece of work, in whichever protocol version the server speaks. No session is kept, because an
 * expired session would force a call to be sent again. The client does not offer MCP's sampling, roots or elicitation
 * features to the server.
 */
export async function withClient<Result>(
  endpoint: Endpoint,
  deadline: AbortSignal,
  work: (client: Client, options: { signal: AbortSignal }) => Promise<Result>,
): Promise<Result> {
  const overflow = new AbortController();
  const signal = AbortSignal.any([deadline, overflow.signal]);
  const transport = new StreamableHTTPClientTransport(new URL(endpoint.url), {
    // Following a redirect would send a write a second time.
    requestInit: { redirect: 'manual', headers: endpoint.token ? { authorization: `Bearer ${endpoint.token}` } : {} },
    fetch: boundedFetch(signal, () => overflow.abort(tooLarge(endpoint))),
  });
  const client = new Client(
    { name: 'opsgate', version: '1' },
    {
      versionNegotiation: { mode: 'auto' },
      inputRequired: { autoFulfill: false },
      // The SDK's logging is turned off, because its messages quote the server.
      logger: {},
    },
  );
  try {
    await client.connect(transport, { signal });
    return await work(client, { signal });
  } catch (error) {
    throw signal.aborted ? signal.reason : error;
  } finally {
    void transport
      .terminateSession()
      .finally(() => client.close())
      .catch(() => undefined);
  }
}

/** Makes a `fetch` with a size limit. The limit covers all the responses of a connection together. */
function boundedFetch(signal: AbortSignal, onOverflow: () => void): FetchLike {
  let room = MAX_REPLY_MB * 1_000_000;
  return async (url, init) => {
    const until = init?.method === 'DELETE' ? AbortSignal.timeout(END_SESSION_MS) : signal;
    const response = await fetch(url, { ...init, signal: AbortSignal.any([until, init?.signal ?? until]) });
    const meter = new TransformStream<Uint8Array, Uint8Array>({
      transform(chunk, controller) {
        room -= chunk.length;
        if (room >= 0) return controller.enqueue(chunk);
        onOverflow();
        return controller.terminate();
      },
    });
    return new Response(response.body?.pipeThrough(meter), response);
  };
}

function tooLarge({ title }: Endpoint): OpsError {
  return new OpsError(
    {
      en: `The reply of ${title} is over ${MAX_REPLY_MB} MB. Ask the tool for less.`,
      ko: `${title} 응답이 ${MAX_REPLY_MB}MB를 넘습니다. 요청 범위를 줄여 주세요.`,
    },
    { code: 'reply_too_large' },
  );
}
