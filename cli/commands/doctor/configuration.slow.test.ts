import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { shipped } from '#libs/base';
import { Policy } from '#libs/config';
import { doctor } from '#test/doctor';
import { knownVariables } from '../../environment/variable-names.ts';

test('each mistake in .env is named by its line, and no value is quoted', async () => {
  const lines: [string, RegExp?][] = [
    ['CLOUDFLARE_READ_TOKN=s3cret', /CLOUDFLARE_READ_TOKN is not read. Did you mean CLOUDFLARE_READ_TOKEN\?/],
    ['OPSGATE_PROT=80', /Did you mean OPSGATE_PORT\?/],
    ['CLOUDFARE_WRITE_TOKEN=s3cret', /Did you mean CLOUDFLARE_WRITE_TOKEN\?/],
    ['llm_model=m', /Did you mean LLM_MODEL\?/],
    ['SQL_URL_ARCHIVE=s3cret', /List archive under instances.sql/],
    ['SLACK_BOT_TOKEN: s3cret', /sets nothing/],
    ['s3cret', /sets nothing/],
    ['A_PASSWORD=s3cret#1', /cut short at its #/],
    ['A_TOKEN=“s3cret”', /curly quotes/],
    ['A_KEY="s3cret', /a quote that does not end/],
    ["export DATABASE_URL='s3cret#1' # of another program"],
    ['  # OPSGATE_HOTS=1'],
    ['API_URL='],
  ];
  const { found, stdout } = await doctor(`${lines.map(([line]) => line).join('\r\n')}\r\nGITHUB_TOKEN=s3cret`);
  const faults = found('fault', 'Configuration');
  expect(faults).toHaveLength(lines.filter(([, fault]) => fault).length);
  for (const [index, [line, fault = /^$/]] of lines.entries()) {
    expect(faults.find((text) => text.includes(`.env:${index + 1}:`)) ?? '', line).toMatch(fault);
  }
  expect(found('warning', 'Configuration')).toEqual([
    expect.stringMatching(/GITHUB_TOKEN .* nearest .* GITHUB_READ_TOKEN/),
  ]);
  expect(stdout).not.toContain('s3cret');
});

test('faults in the settings, the policy and the team folder are all reported', async () => {
  const { code, found } = await doctor(
    { OPSGATE_PORT: 'eighty', OPSGATE_TEAM_DIR: 'nowhere' },
    'slack:\n  chanels: []',
  );
  expect(code).toBe(1);
  expect(found('fault').join('\n')).toMatch(
    /OPSGATE_PORT.*\n.*opsgate.yaml:2: slack.chanels.* channels\?.*\n.*OPSGATE_TEAM_DIR/,
  );
});

test('a .env that is not UTF-8 is a fault', async () => {
  const { found } = await doctor(Buffer.from('A=1', 'utf16le').toString());
  expect(found('fault')).toEqual([expect.stringContaining('Save it as UTF-8')]);
});

test('doctor knows every variable in the tables of the manual', () => {
  const known = knownVariables(Policy.parse({}));
  const pages = readdirSync(shipped('docs'), { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.endsWith('.md'),
  );
  const documented = pages.flatMap(
    (page) =>
      readFileSync(shipped(`docs/${page}`), 'utf8').match(
        /(?<=^\| `)(OPSGATE|NATS|REDIS|SLACK|LLM|AUDIT)_[A-Z_]+(?=`)/gm,
      ) ?? [],
  );
  expect(documented.length).toBeGreaterThan(15);
  expect(documented.filter((name) => !known.includes(name))).toEqual([]);
});
