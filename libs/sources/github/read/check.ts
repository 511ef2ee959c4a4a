// GitHub's part in `opsgate doctor`: tries each token on each listed repository, with reads alone.
import { z } from 'zod';
import { OpsError } from '#libs/base';
import { variableName } from '#libs/config';
import { fault, ok, unproven, type CheckOptions, type Findings } from '#libs/sources/kit';
import { repositoriesIn } from '../catalog/policy.ts';
import { connect } from './client.ts';
import { issuesPath, Login } from './issues.ts';

const NEEDS = { GITHUB_READ_TOKEN: 'Issues: read', GITHUB_WRITE_TOKEN: 'Issues: read and write' };
const REFUSALS = ['source_unauthorized', 'github_not_found', 'github_moved', 'github_rejected'];

export async function* check({ instance, config, run }: CheckOptions): Findings {
  const names = repositoriesIn(config.github).flatMap((listed) =>
    listed.instance === instance.name ? listed.name : [],
  );
  if (names.length === 0)
    yield fault('No repository can be reached.', 'List them under github.repositories in opsgate.yaml.');

  async function* readIssues(token: keyof typeof NEEDS): Findings {
    const [client, variable] = [connect(instance, token), variableName(token, instance.name)];
    // GitHub asks that one token's calls go one at a time.
    for (const name of names) {
      try {
        await client.get(run, issuesPath(name), z.array(z.unknown()), { query: { per_page: '1' } });
        yield ok(`${variable} reads the issues of ${name}.`);
      } catch (error) {
        if (!(error instanceof OpsError) || !REFUSALS.includes(error.code)) throw error;
        yield fault(
          `${variable} cannot read the issues of ${name}. ${error.message}`,
          `Give the token ${NEEDS[token]} on ${name}, and check the name.`,
        );
      }
    }
  }

  yield* readIssues('GITHUB_READ_TOKEN');
  if (!instance.variables.GITHUB_WRITE_TOKEN) return;
  const { data: login } = await connect(instance, 'GITHUB_WRITE_TOKEN').get(run, '/user', Login);
  yield* readIssues('GITHUB_WRITE_TOKEN');
  yield unproven(`The write token is ${login}'s. Only a write would show that it has ${NEEDS.GITHUB_WRITE_TOKEN}.`);
}
