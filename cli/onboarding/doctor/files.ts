import { existsSync } from 'node:fs';
import { counted } from '#libs/base';
import { POLICY_FILE, readPolicy, readSettings, type Config, type Environment, type Settings } from '#libs/config';
import { catalogs } from '#libs/sources';
import { ok, unproven, type Finding } from '#libs/sources/kit';
import { readTeam } from '#libs/team';
import { checkEnvFile } from './env-file.ts';
import { faultsIn } from './part.ts';
import { checkNames } from './variable-names.ts';

/** All that can be checked without a connection. What is missing from the result has a fault among the findings. */
export async function readFiles(env: Environment): Promise<{
  findings: Finding[];
  settings: Settings | undefined;
  config: Config | undefined;
}> {
  const findings = [ok(`Node ${process.versions.node}.`)];
  function attempt<Value>(read: () => Value, dependants?: string): Value | undefined {
    try {
      return read();
    } catch (error) {
      findings.push(...faultsIn(error));
      if (dependants) findings.push(unproven(`${dependants} are not probed until that is mended.`));
      return undefined;
    }
  }

  findings.push(...(await checkEnvFile()));
  const settings = attempt(() => readSettings(env), 'NATS, Redis and the audit database');
  const config = attempt(
    () => readPolicy(env.OPSGATE_CONFIG, catalogs),
    "The sources, and Slack's channels and people,",
  );
  if (config) {
    const file = env.OPSGATE_CONFIG ?? POLICY_FILE;
    findings.push(
      ok(existsSync(file) ? `${file} is valid.` : `There is no ${file}, so every setting has its default.`),
    );
    findings.push(...checkNames(config));
  }
  const team = attempt(() => readTeam(env));
  if (team && (team.notes || team.recipes.length > 0)) {
    findings.push(ok(`The team's files are valid, with ${counted(team.recipes.length, 'recipe')}.`));
  }
  return { findings, settings, config };
}
