import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { opsgate } from './launcher.ts';

/** Runs `opsgate doctor --json` in a folder of its own, with these variables, or this text, as its `.env`. */
export async function doctor(variables: object | string, policy: object | string = {}, args: string[] = []) {
  const cwd = await mkdtemp(join(tmpdir(), 'opsgate-doctor-'));
  const lines = Object.entries(variables).map(([name, value]) => `${name}='${value}'`);
  await writeFile(join(cwd, '.env'), typeof variables === 'string' ? variables : lines.join('\n'), { mode: 0o600 });
  await writeFile(join(cwd, 'opsgate.yaml'), typeof policy === 'string' ? policy : stringify(policy));
  const { code, stdout, stderr } = await opsgate(['doctor', '--json', '--timeout', '50', ...args], { cwd }).finally(
    () => rm(cwd, { recursive: true }),
  );
  if (stderr.replace(/.*(ExperimentalWarning|--trace-warnings).*\n/g, '')) throw new Error(stderr);

  const { parts } = JSON.parse(stdout);
  return {
    code,
    stdout,
    names: parts.map(({ name }) => name),
    /** Each finding of this status as "part: text fix", of one part or of all. */
    found: (status: string, part?: string): string[] =>
      parts
        .filter(({ name }) => name === (part ?? name))
        .flatMap(({ name, findings }) =>
          findings
            .filter((finding) => finding.status === status)
            .map(({ text, fix = '' }) => `${name}: ${text} ${fix}`),
        ),
  };
}
