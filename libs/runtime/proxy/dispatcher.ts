import type { Dispatcher } from 'undici';
import { proxyFor, type ProxySettings } from './settings.ts';

/** Sends every `fetch` of this process by way of the proxy, where one applies. With none, it loads nothing. */
export async function installProxy(settings: ProxySettings | undefined): Promise<void> {
  if (!settings) return;
  const { setGlobalDispatcher } = (await import('undici')).default;
  setGlobalDispatcher(await createDispatcher(settings));
}

/** A WebSocket needs `alwaysTunnel`: a proxy that forwards a plain request drops its upgrade. */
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
