import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { readSecretFile, writeSecretFile } from './secret-file.ts';

const folder = mkdtempSync(join(tmpdir(), 'opsgate-secret-'));
afterAll(() => rmSync(folder, { recursive: true }));

test('a shared file keeps a former secret that the system has dropped, since older backups need it', () => {
  const path = join(folder, 'dropped');
  writeSecretFile(path, { secret: 'b', former: ['a'] });
  writeSecretFile(path, { secret: 'b' });
  expect(() => writeSecretFile(path, { secret: 'c', former: ['b'] })).toThrow('holds another secret');
  expect(readSecretFile(path)).toEqual({ secret: 'b', former: ['a'] });
});

test('a shared file gains a former secret that it lacks, since older audit events need it', () => {
  const path = join(folder, 'gained');
  writeSecretFile(path, { secret: 'b' });
  writeSecretFile(path, { secret: 'b', former: ['a'] });
  expect(readSecretFile(path)).toEqual({ secret: 'b', former: ['a'] });
});

test('a folder is named as no secret file', () => {
  expect(() => writeSecretFile(folder, { secret: 'a' })).toThrow(`${folder} is not a backup's secret file`);
});
