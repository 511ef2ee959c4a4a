import { subscribe } from 'node:diagnostics_channel';
import type { Environment } from '#libs/config';
import { installProxy, proxyFor, readProxySettings } from '#libs/runtime';
import { fault, ok, type Finding } from '#libs/sources/kit';
import type { ProbedPart } from './part.ts';

/** What undici publishes when a request gets no response. */
interface FailedRequest {
  request: { origin: string | URL; method: string };
  error: NodeJS.ErrnoException;
}

/**
 * Turns the proxy on and records the calls that fail through it. A failed check can say only that there was no answer.
 * Call the returned function after the checks to learn what happened at the proxy.
 */
export async function watchProxy(env: Environment): Promise<() => ProbedPart[]> {
  const settings = readProxySettings(env);
  if (!settings) return () => [];
  await installProxy(settings);

  const faults = new Map<string, Finding>();
  subscribe('undici:request:error', (message) => {
    const { request, error } = message as FailedRequest;
    const proxy = proxyFor(settings, request.origin);
    const { host } = new URL(request.origin);
    // A failed CONNECT is skipped, because the same failure is reported again for the request that needed the tunnel.
    if (proxy && request.method !== 'CONNECT') faults.set(host, proxyFault(error, host, proxy.host));
  });

  const inUse = ok(`Calls go through ${settings.https.host}, except to this machine and to what NO_PROXY lists.`);
  return () => [{ name: 'Proxy', findings: faults.size > 0 ? [...faults.values()] : [inUse] }];
}

function proxyFault({ code = '', message }: NodeJS.ErrnoException, host: string, proxy: string): Finding {
  const status = /\((\d{3})\)/.exec(message)?.[1];
  if (status === '407' || status === '401') {
    return fault(
      `The proxy ${proxy} wants a user and password for ${host}, or refuses those given (${status}).`,
      'Write them into its address, as in http://user:password@proxy.example.com:3128.',
    );
  }
  if (status) {
    return fault(
      `The proxy ${proxy} does not connect to ${host} (${status}).`,
      'Have the proxy allow it, or list it in NO_PROXY if this machine reaches it directly.',
    );
  }
  if (/CERT|SIGNATURE/.test(code)) {
    return fault(
      `The certificate for ${host}, through the proxy ${proxy}, is not trusted (${code}).`,
      "If the proxy inspects TLS, name its authority's PEM file in NODE_EXTRA_CA_CERTS, in the real environment.",
    );
  }
  return fault(
    `There was no answer from ${host} through the proxy ${proxy} (${code || message}).`,
    'Check HTTPS_PROXY, HTTP_PROXY and NO_PROXY.',
  );
}
