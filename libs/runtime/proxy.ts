// Sends outgoing calls through an HTTP proxy, as HTTP_PROXY, HTTPS_PROXY and NO_PROXY say.
import { BlockList, isIP, isIPv6 } from 'node:net';
import type { Dispatcher } from 'undici';
import { OpsError } from '#libs/base';
import type { Environment } from '#libs/config';

/**
 * Addresses of this machine, on which the services call each other. They never go through a proxy, because the proxy
 * would take them to mean its own machine.
 */
const THIS_MACHINE = ['localhost', '127.0.0.0/8', '::1', '0.0.0.0', '::'];

export interface ProxySettings {
  http: URL | undefined;
  https: URL;
  /** The hosts that are reached without a proxy: the entries of NO_PROXY, and this machine. */
  direct: string[];
}

/** Returns undefined when no proxy is set. A lower-case variable, such as `https_proxy`, wins over upper case. */
export function readProxySettings(env: Environment): ProxySettings | undefined {
  const http = proxyIn(env, 'http_proxy');
  const https = proxyIn(env, 'https_proxy') ?? http;
  if (!https) return undefined;
  const listed = [env.no_proxy, env.NO_PROXY, env.OPSGATE_HOST].flatMap((list) => list?.match(/[^\s,;]+/g) ?? []);
  return { http, https, direct: [...THIS_MACHINE, ...listed.map((entry) => entry.toLowerCase())] };
}

/** The proxy that a call to this address goes through. Undefined when it goes straight there. */
export function proxyFor(settings: ProxySettings | undefined, address: string | URL): URL | undefined {
  if (!settings) return undefined;
  const { protocol, hostname, port } = new URL(address);
  const isSecure = protocol === 'https:' || protocol === 'wss:';
  const isDirect = settings.direct.some((entry) => covers(entry, bare(hostname), port || (isSecure ? '443' : '80')));
  if (isDirect) return undefined;
  return isSecure ? settings.https : settings.http;
}

function proxyIn(env: Environment, lowerCase: string): URL | undefined {
  const name = env[lowerCase] ? lowerCase : lowerCase.toUpperCase();
  const value = env[name];
  if (!value) return undefined;
  const url = URL.parse(value.includes('://') ? value : `http://${value}`);
  const hasStrayPercent = /%(?![\da-f]{2})/i.test(value);
  if (url && /^https?:$/.test(url.protocol) && url.href.endsWith(`${url.host}/`) && !hasStrayPercent) return url;
  // The value is not quoted, since it can hold a password.
  throw new OpsError(
    `${name} must be an HTTP proxy's address, such as http://user:password@proxy.example.com:3128. Percent-encode any of / ? # % in the password.`,
    { code: 'proxy_invalid' },
  );
}

/**
 * Whether a NO_PROXY entry covers a host and port. An entry is `*`, a domain with its subdomains, an IP address or an
 * IP range. Any entry except a range may name a port.
 */
function covers(entry: string, host: string, port: string): boolean {
  const [, name = entry, onlyPort = port] = (!isIPv6(entry) && /^([^/]+):(\d+)$/.exec(entry)) || [];
  if (onlyPort !== port) return false;
  if (name === '*') return true;
  if (isIP(host)) return isInRange(host, name);
  const domain = bare(name).replace(/^\*?\./, '');
  return host === domain || host.endsWith(`.${domain}`);
}

function isInRange(address: string, range: string): boolean {
  const [start = '', bits] = range.split('/').map(bare);
  const width = isIPv6(start) ? 128 : 32;
  const prefix = Number(bits ?? width);
  if (!isIP(start) || !/^\d+$/.test(bits ?? '0') || prefix > width) return false;
  const list = new BlockList();
  list.addSubnet(start, prefix, ipFamily(start));
  return list.check(address, ipFamily(address));
}

const ipFamily = (address: string): 'ipv4' | 'ipv6' => (isIPv6(address) ? 'ipv6' : 'ipv4');

/** Removes the brackets of an IPv6 address, or the final dot of a fully qualified name. */
const bare = (host: string): string => host.replace(/^\[|\]$|\.$/g, '');

/** Sends every `fetch` of this process through the proxy, where one applies. With no proxy, undici is not loaded. */
export async function installProxy(settings: ProxySettings | undefined): Promise<void> {
  if (!settings) return;
  const { setGlobalDispatcher } = (await import('undici')).default;
  setGlobalDispatcher(await createDispatcher(settings));
}

/**
 * Creates a dispatcher that picks the proxy for each origin. A WebSocket needs `alwaysTunnel`, because a proxy that
 * forwards a plain request drops its `Upgrade` header.
 */
export async function createDispatcher(settings: ProxySettings, { alwaysTunnel = false } = {}): Promise<Dispatcher> {
  const { Agent, ProxyAgent } = (await import('undici')).default;
  return new Agent({
    factory(origin) {
      const proxy = proxyFor(settings, origin);
      // Node's `fetch` speaks HTTP/1.1, and a WebSocket needs a connection of its own.
      const options = { allowH2: false };
      return proxy ? new ProxyAgent({ ...options, uri: proxy.href, proxyTunnel: alwaysTunnel }) : new Agent(options);
    },
  });
}
