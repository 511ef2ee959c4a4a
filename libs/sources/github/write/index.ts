import { z } from 'zod';
import { OpsError, refusal } from '#libs/base';
import { createLimiter } from '#libs/limiter';
import type { Step } from '#libs/messages';
import type { Operation, ReaderOptions, Run, Undoing, Writer } from '#libs/sources/kit';
import { createIssue } from '../catalog/actions.ts';
import { RepositoryName } from '../catalog/repository.ts';
import { connect } from '../read/client.ts';
import { listedRepositories, notListed } from '../read/listed.ts';
import { close, undoClose } from './close.ts';
import { create, undoCreate } from './create.ts';
import { loginOf, siteOf, type Site } from './site.ts';
import type { Procedure } from './state.ts';

/** GitHub asks for a second between writes, on pain of its secondary rate limit. */
const WRITES = { name: 'writes', limit: 1, bulkLimit: 1, windowMs: 1_000 };

const Placed = z.object({ repository: RepositoryName });

export function createWriter(options: Pick<ReaderOptions, 'instances' | 'policy' | 'redis'>): Writer {
  const { instances, redis } = options;
  const listed = listedRepositories(options);
  const writers = instances.flatMap((instance) => {
    const token = instance.variables.GITHUB_WRITE_TOKEN?.trim();
    if (!token) return [];
    if (instances.some(({ variables }) => variables.GITHUB_READ_TOKEN?.trim() === token)) {
      throw new OpsError(
        'GITHUB_WRITE_TOKEN is the same as a GITHUB_READ_TOKEN. Create a separate token that can only read, or unset the write token.',
        { code: 'settings_invalid' },
      );
    }
    const client = connect(instance, 'GITHUB_WRITE_TOKEN');
    let known: string | undefined;
    const login = async (run: Run): Promise<string> => (known ??= await loginOf(client, run));
    return { name: instance.name, client, login, limiter: createLimiter(redis, token) };
  });

  /** The list is checked here again, since the step comes from the service that runs generated code. */
  function open({ instance }: Step, args: unknown, run: Run, procedureAt: (site: Site) => Procedure): Operation {
    const { repository } = Placed.parse(args);
    const found = listed.find((known) => known.name === repository && known.instance === instance);
    const writer = writers.find(({ name }) => name === instance);
    if (!found || !writer) throw refusal('call_forbidden', notListed(listed));
    return {
      ...procedureAt(siteOf(found, writer.client, () => writer.login(run), run)),
      reserve: () => writer.limiter.acquire({ quotas: [WRITES], person: run.person, bulk: false }, run.signal),
    };
  }

  return {
    writable: writers.map(({ name }) => name),
    targetsOf: ({ args }) => [Placed.parse(args).repository.toLowerCase()],
    change: (step, run) =>
      open(step, step.args, run, (site) => (step.action === createIssue.name ? create : close)(site, step.args)),
    undo(step, run) {
      const undoing = step.args as Undoing;
      return open(step, undoing.args, run, (site) =>
        (step.action === createIssue.name ? undoCreate : undoClose)(site, undoing),
      );
    },
  };
}
