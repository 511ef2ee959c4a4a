import { existsSync, statSync } from 'node:fs';
import { counted } from '#libs/base';
import { POLICY_FILE, readPolicy, readSettings, type Config, type Environment, type Settings } from '#libs/config';
import { catalogs } from '#libs/sources';
import { fault, ok, unproven, warning, type Finding } from '#libs/sources/kit';
import { readTeam } from '#libs/team';
import { ENV_FILE, parseEnvLines, readEnvFile, type EnvLine } from '../../environment/env-file.ts';
import { describeLine, groupMistakes } from '../../environment/mistakes.ts';
import { checkNames } from '../../environment/variable-names.ts';
import { faultsIn } from './part.ts';

const OTHERS_MAY_OPEN = 0o077;

/** Runs the checks that need no connection. If the settings or the policy come back undefined, a finding says why. */
export async function checkConfiguration(env: Environment): Promise<{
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

async function checkEnvFile(): Promise<Finding[]> {
  if (!existsSync(ENV_FILE)) return [ok(`There is no ${ENV_FILE}, so variables come from the environment alone.`)];
  const file = readEnvFile();
  const [lines, { own, others }] = [parseEnvLines(file), await groupMistakes(file)];
  const last = new Map(lines.map((line) => [line.assignment?.name, line]));
  const findings = lines.flatMap((line) => {
    const mistake = [...own, ...others].find((each) => each.line.number === line.number);
    return mistake
      ? fault(mistake.text, mistake.fix)
      : (checkOverridden(line, last.get(line.assignment?.name) ?? line) ?? []);
  });
  if (statSync(ENV_FILE).mode & OTHERS_MAY_OPEN) {
    findings.push(warning(`Other users of this machine may open ${ENV_FILE}.`, `chmod 600 ${ENV_FILE}`));
  }
  return findings.length > 0 ? findings : [ok(`${ENV_FILE} is well formed, and only its owner may read it.`)];
}

function checkOverridden(line: EnvLine, final: EnvLine): Finding | undefined {
  if (!line.assignment) return undefined;
  const [{ name, value }, subject] = [line.assignment, describeLine(line)];
  if (final !== line) {
    return value === '' || value === final.assignment?.value
      ? undefined
      : warning(`${subject} is set again on line ${final.number}, which wins.`, 'Keep one.');
  }
  const outer = process.env[name]?.trim();
  if (outer === undefined || outer === value || value === '') return undefined;
  return warning(
    `${subject} has another value in the environment, which wins.`,
    'Unset it there, or take it out of the file.',
  );
}
