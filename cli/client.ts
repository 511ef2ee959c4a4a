// How a command reaches the running system's HTTP API.
import { commandName, OpsError } from '#libs/base';
import type { Environment } from '#libs/config';
import { createApiClient, type ApiClient } from '#libs/replies';
import { proxyFor, readProxySettings } from '#libs/runtime';
import { localUrl, readDataFile } from './data-directory/files.ts';

/** The key that a command presents: one from the environment, or else the admin key that `up` generated. */
export const findApiKey = (env: Environment): string | undefined =>
  env.OPSGATE_API_KEY ?? env.OPSGATE_ADMIN_KEY ?? readDataFile(env, 'secrets.json')?.adminKey;

/** Connects to OPSGATE_URL, or else to the address that `up` left in the data directory. */
export function connectClient(env: Environment): ApiClient {
  const url =
    env.OPSGATE_URL?.replace(/\/+$/, '') ??
    readDataFile(env, 'running.json')?.url ??
    localUrl(env.OPSGATE_HOST ?? '127.0.0.1', env.OPSGATE_PORT ?? 8470);
  const key = findApiKey(env);
  if (key === undefined) {
    throw new OpsError(
      `No running opsgate was found here. Start one with "${commandName()} up", or set OPSGATE_URL and OPSGATE_API_KEY.`,
      { code: 'not_running' },
    );
  }
  const proxy = URL.canParse(url) ? proxyFor(readProxySettings(env), url)?.href : undefined;
  return createApiClient({ url, key, proxy });
}

type SignInCode = { code: string; minutes: number; origin: string };

/**
 * Prints a link that signs in to the console. Its code follows the `#`, so no browser sends it to a server or proxy.
 */
export async function printSignInLink(env: Environment): Promise<void> {
  const { code, minutes, origin } = await connectClient(env).call<SignInCode>('POST', '/sign-in-codes');
  // Behind a proxy, the server does not know its own address.
  const link = new URL(`#/sign-in?code=${code}`, env.OPSGATE_URL ?? origin);
  console.log(`Sign in to the console (once, within ${minutes} minutes): ${link.href}`);
}
