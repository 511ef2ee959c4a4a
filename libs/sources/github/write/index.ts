// The writer, which only the approval service loads: it previews, sends and undoes approved steps.
import { z } from 'zod';
import { refusal } from '#libs/base';
import { createLimiter } from '#libs/limiter';
import type { Step } from '#libs/messages';
import {
  invalidSettings,
  type Operation,
  type ReaderOptions,
  type Run,
  type UndoArgs,
  type Writer,
} from '#libs/sources/kit';
import { createIssue } from '../catalog/actions.ts';
import { RepositoryName } from '../catalog/policy.ts';
import { connect } from '../read/client.ts';
import { listedRepositories, notListed } from '../read/repositories.ts';
import { create, undoCreate } from './create.ts';
import { readLogin, openWritable, type WritableRepository } from './repository.ts';
import { close, undoClose, type Procedure } from './issue-state.ts';

/** GitHub asks for a second between writes, and applies its secondary rate limit otherwise. */
const WRITES = { name: 'writes', limit: 1, bulkLimit: 1, windowMs: 1_000 };

const InRepository = z.object({ repository: RepositoryName });

export function createWriter(options: Pick<ReaderOptions, 'instances' | 'policy' | 'redis' | 'timings'>): Writer {
  const { instances, redis } = options;
  const listed = listedRepositories(options);
  const writers = instances.flatMap((instance) => {
    const token = instance.variables.GITHUB_WRITE_TOKEN?.trim();
    if (!token) return [];
    if (instances.some(({ variables }) => variables.GITHUB_READ_TOKEN?.trim() === token)) {
      throw invalidSettings(
        'GITHUB_WRITE_TOKEN is the same as a GITHUB_READ_TOKEN. Create a separate token that can only read, or unset the write token.',
      );
    }
    const client = connect(instance, 'GITHUB_WRITE_TOKEN', options.timings?.sendTimeoutMs);
    let known: string | undefined;
    const login = async (run: Run): Promise<string> => (known ??= await readLogin(client, run));
    return { name: instance.name, client, login, limiter: createLimiter(redis, token) };
  });

  /**
   * The repository is checked against the policy again, because the step comes from the service that runs generated
   * code.
   */
  function open(
    { instance }: Step,
    args: unknown,
    run: Run,
    procedureFor: (target: WritableRepository) => Procedure,
  ): Operation {
    const { repository } = InRepository.parse(args);
    const found = listed.find((known) => known.name === repository && known.instance === instance);
    const writer = writers.find(({ name }) => name === instance);
    if (!found || !writer) throw refusal('call_forbidden', notListed(listed));
    return {
      ...procedureFor(openWritable(found, writer.client, () => writer.login(run), run)),
      reserve: () => writer.limiter.acquire({ quotas: [WRITES], person: run.person, bulk: false }, run.signal),
    };
  }

  return {
    writable: writers.map(({ name }) => name),
    targetsOf: ({ args }) => [InRepository.parse(args).repository.toLowerCase()],
    change: (step, run) =>
      open(step, step.args, run, (target) => (step.action === createIssue.name ? create : close)(target, step.args)),
    undo(step, run) {
      const undoing = step.args as UndoArgs;
      return open(step, undoing.args, run, (target) =>
        (step.action === createIssue.name ? undoCreate : undoClose)(target, undoing),
      );
    },
  };
}
