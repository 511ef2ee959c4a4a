import type { FastifyInstance, FastifyRequest } from 'fastify';
import { isAdmin, newKeySchema, type ApiKey } from '#libs/access';
import { catalogs } from '#libs/sources';
import { callerOf, HttpError, openingOf } from './caller.ts';
import type { Api } from './server.ts';

const NewKey = newKeySchema(catalogs.map(({ name }) => name));

export function keyRoutes(scope: FastifyInstance, { service, keys }: Api): void {
  function record(admin: ApiKey, detail: Record<string, unknown>): Promise<void> {
    const trail = service.trail(openingOf(admin));
    trail.add('key', detail);
    return trail.flush();
  }

  scope.get('/keys', (request) => {
    adminOf(request);
    return keys.list();
  });

  scope.post('/keys', async (request, reply) => {
    const admin = adminOf(request);
    const created = await keys.create(NewKey.parse(request.body));
    const { name, owner, roles, sources, tools, untokenized } = created;
    await record(admin, { change: 'created', name, owner, roles, sources, tools, untokenized }).catch(
      async (error: unknown) => {
        // Nobody has seen its secret, and no key may exist off the record.
        await keys.revoke(name);
        throw error;
      },
    );
    return reply.code(201).send(created);
  });

  scope.delete<{ Params: { name: string } }>('/keys/:name', async (request) => {
    const admin = adminOf(request);
    const name = request.params.name.trim().toLowerCase();
    if (!(await keys.revoke(name))) throw new HttpError(404, `There is no key named ${name}.`);
    await record(admin, { change: 'revoked', name });
    return { revoked: name };
  });
}

function adminOf(request: FastifyRequest): ApiKey {
  const key = callerOf(request);
  if (!isAdmin(key)) throw new HttpError(403, 'Only OPSGATE_ADMIN_KEY manages keys.');
  return key;
}
