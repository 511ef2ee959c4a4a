import { expect, test } from 'vitest';
import { selects, toggled } from './selector.ts';

test.each([
  ['{app="opsgate"}', '{app="opsgate", kind="write"}'],
  ['{ kind = "write" , level="warn" } |= "a,b}"', '{level="warn"} |= "a,b}"'],
  ['{kind="write"} | json', '{app="opsgate"} | json'],
  ['# {not, this}\n{action=~`a{1,2}`}', '# {not, this}\n{action=~`a{1,2}`, kind="write"}'],
  ['{kind!="write", status="\\"},"}', '{kind!="write", status="\\"},", kind="write"}'],
])('a facet toggles its matcher in %s', (query, expected) => {
  expect(toggled(query, 'kind', 'write')).toBe(expected);
  expect(selects(expected, 'kind', 'write')).toBe(!selects(query, 'kind', 'write'));
});
