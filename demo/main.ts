// `node demo/main.ts`. Serves the demo without opsgate, and prints its addresses and tokens as JSON.
import { serveAccount, serveGame } from './serve.ts';

const { env } = process;
const { url, readToken, writeToken, accountId } = await serveAccount(env);
const game = env.DEMO_STREAMS_URL ? await serveGame(env, env.DEMO_STREAMS_URL) : undefined;
console.log(JSON.stringify({ url, readToken, writeToken, accountId, game: game?.variables }));
