import { existsSync, statSync } from 'node:fs';
import { fault, ok, warning, type Finding } from '#libs/sources/kit';
import { sortSlips } from '../../env-check.ts';
import { linesOf, type EnvLine } from '../../env-lines.ts';
import { subjectName } from '../../env-slips.ts';
import { ENV_FILE, readEnvFile } from '../../environment.ts';

const OTHERS_MAY_OPEN = 0o077;

export async function checkEnvFile(): Promise<Finding[]> {
  if (!existsSync(ENV_FILE)) return [ok(`There is no ${ENV_FILE}, so variables come from the environment alone.`)];
  const file = readEnvFile();
  const [lines, { own, others }] = [linesOf(file), await sortSlips(file)];
  const last = new Map(lines.map((line) => [line.assignment?.name, line]));
  const findings = lines.flatMap((line) => {
    const slip = [...own, ...others].find((each) => each.line.number === line.number);
    return slip ? fault(slip.text, slip.fix) : (checkOverridden(line, last.get(line.assignment?.name) ?? line) ?? []);
  });
  if (statSync(ENV_FILE).mode & OTHERS_MAY_OPEN) {
    findings.push(warning(`Other users of this machine may open ${ENV_FILE}.`, `chmod 600 ${ENV_FILE}`));
  }
  return findings.length > 0 ? findings : [ok(`${ENV_FILE} is well formed, and only its owner may read it.`)];
}

function checkOverridden(line: EnvLine, final: EnvLine): Finding | undefined {
  if (!line.assignment) return undefined;
  const [{ name, value }, subject] = [line.assignment, subjectName(line)];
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
