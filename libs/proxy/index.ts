export { createDispatcher, installProxy } from './dispatcher.ts';
export { proxyFor, readProxySettings } from './settings.ts';
export type { ProxySettings } from './settings.ts';
