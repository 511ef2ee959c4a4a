import type { Account } from '../account/account.ts';
import { pick, weighted } from '../../synthetic/random.ts';
import { timeline, type Sample, type Window } from './timeline.ts';

export interface GatewayRow extends Sample {
  httpHost: string;
  url: string;
  /** The user's email address. It is empty for a device that has not signed in. */
  email: string;
  action: string;
}

export const MCP_PORTAL = 'portal.example.com';
/** The URLs of the MCP servers that the account's MCP portal offers, by server name. */
export const MCP_SERVERS = { tracker: 'https://mcp.tracker.test/mcp', crm: 'https://api.crm.test/agent' };

const STAFF = ['backend', 'data', 'design', 'support'].map((team) => `${team}@example.com`);

const destination = (
  url: string,
  users = STAFF,
  action = 'allow',
): { url: string; users: string[]; action: string } => ({
  url,
  users,
  action,
});

const DESTINATIONS = weighted(
  [6, destination(`https://${MCP_PORTAL}/mcp`)],
  [2, destination(MCP_SERVERS.tracker, STAFF.slice(0, 2))],
  [1, destination(MCP_SERVERS.crm, STAFF.slice(3))],
  [2, destination('https://api.notes.test/v1/mcp?workspace=7', [...STAFF.slice(1, 3), ''])],
  [1, destination('https://files-mcp.hobby.test/sse', STAFF.slice(0, 1), 'block')],
  // Ordinary traffic, some of it with "mcp" in its URL.
  [8, destination('https://www.example.com/')],
  [2, destination('https://api.crm.test/contacts')],
  [1, destination('https://docs.notes.test/guides/mcp/intro')],
  [1, destination('https://www.mcphee.test/shop')],
);

const read = timeline<GatewayRow>('gateway', (sample, random) => {
  const { url, users, action } = pick(random, DESTINATIONS);
  return { ...sample, url, httpHost: new URL(url).hostname, email: pick(random, users), action };
});

export function gatewayRows({ id }: Account, window: Window): Readonly<GatewayRow>[] {
  return read({ id, name: 'gateway', eventsPerHour: 600, samplesPerHour: 24 }, window);
}
