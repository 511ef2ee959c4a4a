import type { Environment } from '#libs/config';
import { textTable } from '#libs/replies';
import { connectClient } from '../client.ts';

export interface KeyOptions {
  role: string[];
  owner?: string;
  source?: string[];
  tool?: string[];
  untokenized?: boolean;
}

interface Listed {
  name: string;
  owner: string;
  roles: string[];
  sources: string[];
  tools?: string[];
  untokenized?: boolean;
  createdAt: string;
}

export async function createKey(env: Environment, name: string, options: KeyOptions): Promise<void> {
  const { role, owner, source, tool, untokenized } = options;
  const { key } = await connectClient(env).call<{ key: string }>('POST', '/keys', {
    name,
    owner,
    roles: role,
    sources: source,
    tools: tool,
    untokenized,
  });
  console.log(key);
}

export async function listKeys(env: Environment, { json }: { json?: boolean }): Promise<void> {
  const keys = await connectClient(env).call<Listed[]>('GET', '/keys');
  const rows = keys.map((key) => [
    key.name,
    key.owner,
    key.roles.join(','),
    key.sources.join(','),
    [key.tools?.join(','), key.untokenized && 'untokenized'].filter(Boolean).join(' '),
    key.createdAt,
  ]);
  const table =
    keys.length > 0 ? textTable([['Name', 'Owner', 'Roles', 'Sources', 'MCP', 'Created'], ...rows]) : 'No keys.';
  console.log(json ? JSON.stringify(keys, undefined, 2) : table);
}

export async function revokeKey(env: Environment, name: string): Promise<void> {
  await connectClient(env).call('DELETE', `/keys/${encodeURIComponent(name)}`);
  console.log(`Revoked ${name}.`);
}
