import { execFileSync } from 'node:child_process';
import { mkdtempDisposable, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { mapFrameToSource } from './log.ts';

test('a frame in a bundle names its line in the sources', async () => {
  await using root = await mkdtempDisposable(join(tmpdir(), 'opsgate frames '));
  const [source, outfile] = [join(root.path, 'fault.ts'), join(root.path, 'dist/build/main.js')];
  await writeFile(join(root.path, 'package.json'), '{"type":"module"}');
  await writeFile(source, 'function fail() {\n\n  return new Error();\n}\nconsole.log(fail().stack);');
  await build({ entryPoints: [source], outfile, minifyWhitespace: true, sourcemap: true });
  const [frame] = /(?<=at ).+/.exec(execFileSync(process.execPath, [outfile], { encoding: 'utf8' }))!;

  expect(mapFrameToSource(frame)).toBe('fail (fault.ts:3:10)');
});

test.each(['open (node:fs:12:3)', 'fail (file:///nowhere/dist/build/main.js:1:2)'])('%s stays as it is', (frame) => {
  expect(mapFrameToSource(frame)).toBe(frame);
});
