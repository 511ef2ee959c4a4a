// The files that people attach, and Slack's host that serves them.
import { hash } from 'node:crypto';
import type { FastifyInstance } from 'fastify';
import { SLACK, type Message, type Workspace } from './workspace.ts';

type File = NonNullable<Message['files']>[number];

const TYPES: Record<string, string> = { csv: 'text/csv', txt: 'text/plain', log: 'text/plain', png: 'image/png' };

const idOf = ({ id, name, content }: File) =>
  id ??
  `F${hash('sha1', name + content)
    .slice(0, 10)
    .toUpperCase()}`;

/** What an event or a history says of a file. It never holds the content. */
export function listedFile(file: File, origin: string) {
  const { name, content, url } = file;
  return {
    id: idOf(file),
    name,
    mimetype: TYPES[name.split('.').pop()!] ?? 'application/octet-stream',
    size: Buffer.byteLength(content),
    url_private_download: url ?? `${origin}/files-pri/${SLACK.team}-${idOf(file)}/download/${encodeURIComponent(name)}`,
  };
}

/** Like Slack, it sends a caller that lacks the token or the scope to the sign-in page. Returns the paths asked for. */
export function serveFiles(server: FastifyInstance, workspace: Workspace, scopes: Set<string>) {
  const downloads: string[] = [];
  server.get<{ Params: { key: string } }>('/files-pri/:key/download/*', async ({ url, params, headers }, reply) => {
    downloads.push(url);
    if (headers.authorization !== `Bearer ${SLACK.botToken}` || !scopes.has('files:read'))
      return reply.redirect('/signin');
    const files = workspace.messages.flatMap((message) => message.files ?? []);
    const file = files.find((each) => params.key === `${SLACK.team}-${idOf(each)}`);
    return file ? reply.type('application/force-download').send(Buffer.from(file.content)) : reply.code(404).send();
  });
  server.get('/signin', async ({ url }, reply) => {
    downloads.push(url);
    return reply.type('text/html').send('<!DOCTYPE html><title>Sign in | Slack</title>');
  });
  return downloads;
}
