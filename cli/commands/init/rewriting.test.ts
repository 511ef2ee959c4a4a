import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { Policy } from '#libs/config';
import { variablesIn } from '../../environment/env-file.ts';
import { withVariables } from './env-text.ts';
import { withChoices } from './policy-text.ts';

test('a variable changes where it stands, and nothing else does', () => {
  const file = (model: string) =>
    `# LLM_MODEL=old\nKEY="a\nLLM_MODEL=inside\nb"\n\nexport LLM_MODEL = ${model}  # why\nZ=1`;
  expect(withVariables(file('old'), { LLM_MODEL: 'new', LLM_API_KEY: 'a#$b' })).toBe(
    `${file('new')}\nLLM_API_KEY='a#$b'\n`,
  );
});

test('a blank value with a space after it does not take the next line', () => {
  expect(variablesIn('LLM_MODEL= \nLLM_API_KEY=k\n  # A=1\nexport\tB = "x y" # z')).toEqual({
    LLM_MODEL: '',
    LLM_API_KEY: 'k',
    B: 'x y',
  });
});

const setIn = (env: object) => Object.fromEntries(Object.entries(env).filter(([, value]) => value));

test('whatever the file holds, its other values and its comments stay', async () => {
  const value = fc.constantFrom('', ' ', 'a', ' a b ', '"a#b"', "'a\nb'", 'a # note', '"x" # note', '# note', '`a`');
  const name = fc.constantFrom('LLM_MODEL', 'export LLM_MODEL', 'LLM_MODEL_2', 'A', '# LLM_MODEL');
  const lines = fc.array(
    fc.tuple(name, value).map((pair) => pair.join('=')),
    { maxLength: 6 },
  );
  await fc.assert(
    fc.property(lines, fc.constantFrom('m', '@cf/a', 'a#b', '$&', ''), (written, LLM_MODEL) => {
      const file = written.join('\n');
      const text = withVariables(file, { LLM_MODEL });
      expect(setIn(variablesIn(text))).toEqual(setIn({ ...variablesIn(file), LLM_MODEL }));
      expect(text.split('# note')).toHaveLength(file.split('# note').length);
      expect(withVariables(text, { LLM_MODEL })).toBe(text);
    }),
    { seed: 1, numRuns: 500 },
  );
});

function add(file: string, slack: object) {
  const now = parse(file) ?? {};
  const lists = Object.entries(now.slack ?? {}).filter(([, ids]) => ids);
  return withChoices(file, Policy.parse({ slack: Object.fromEntries(lists) }), { slack });
}

test.each([
  '# mine\n',
  'slack: # mine\n',
  'slack:\n  # mine\n  channels:\n',
  'slack:\n  channels: # mine\n  users: [U0AAA]\n',
  'slack: { channels: [] } # mine\n',
  '---\nslack:\n  channels:\n    - C0NEW # mine\n',
])('a channel is added to %j, and the comment stays', (file) => {
  const text = add(file, { channels: ['C0NEW', 'C0NEW'] });
  expect(parse(text).slack.channels).toEqual(['C0NEW']);
  expect(text).toContain('# mine');
  expect(add(text, { channels: ['C0NEW'] })).toBe(text);
});

test('an id added to a shared list is added to that key alone', () => {
  const file = 'slack:\n  users: &people [U0AAA]\n  approvers: *people\n';
  expect(parse(add(file, { users: ['U0BBB'] })).slack).toEqual({ users: ['U0AAA', 'U0BBB'], approvers: ['U0AAA'] });
  expect(parse(add(file, { approvers: ['U0BBB'] })).slack).toEqual({ users: ['U0AAA'], approvers: ['U0AAA', 'U0BBB'] });
});
