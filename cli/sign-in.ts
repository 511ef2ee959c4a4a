import type { Environment } from '#libs/config';
import { connectClient } from './client.ts';

type Issued = { code: string; minutes: number; origin: string };

/** The code follows the `#`, which a browser sends to no server or proxy. */
export async function printSignInLink(env: Environment): Promise<void> {
  const { code, minutes, origin } = await connectClient(env).call<Issued>('POST', '/sign-in-codes');
  // Behind a proxy, the server does not know its own address.
  const link = new URL(`#/sign-in?code=${code}`, env.OPSGATE_URL ?? origin);
  console.log(`Sign in to the console (once, within ${minutes} minutes): ${link.href}`);
}
