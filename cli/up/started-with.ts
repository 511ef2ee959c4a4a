import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { POLICY_FILE, type Environment } from '#libs/config';
import { dataDirectory } from '../data-directory.ts';
import { defaultPaths, teamFilesIn } from '../deploy/compose/copies.ts';
import { mirror } from '../deploy/compose/folder.ts';

/**
 * Copies the policy and the team's files, and gives the variables that name the copies. A service that is started
 * again then runs under the same rules as the others, whatever has become of the originals.
 */
export function copyRules(env: Environment): Environment {
  const { OPSGATE_CONFIG: policy, OPSGATE_TEAM_DIR: team } = { ...defaultPaths(), ...env };
  const folder = join(dataDirectory(env), 'started-with');
  // Having none is kept too, since a file that appears later would otherwise be read.
  mirror(folder, {
    [POLICY_FILE]: policy ? readFileSync(policy) : '{}\n',
    ...(team ? teamFilesIn(team, 'team/') : { 'team/': '' }),
  });
  return { OPSGATE_CONFIG: join(folder, POLICY_FILE), OPSGATE_TEAM_DIR: join(folder, 'team') };
}
