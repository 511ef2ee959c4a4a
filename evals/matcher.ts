// `node evals/matcher.ts [file…] [--misses]`. Scores the rules that classify messages without a model.
import { parseArgs } from 'node:util';
import { catalogs } from '#libs/sources';
import { createMatcher } from '#libs/understanding';
import { committedSets, meetsTarget, readMessages, score } from './matcher-score.ts';

// Misses are shown only on request, so that a held-out set can be scored without anyone tuning the rules to it.
const { values, positionals } = parseArgs({ allowPositionals: true, options: { misses: { type: 'boolean' } } });
const files = positionals.length > 0 ? positionals : committedSets();
const scores = score(createMatcher(catalogs), files.flatMap(readMessages));

for (const result of scores) {
  const { name, total, misses } = result;
  console.log(`${meetsTarget(result) ? 'ok  ' : 'FAIL'} ${name}: ${total - misses.length}/${total}`);
  for (const { text, classification } of values.misses ? misses : []) {
    console.log(
      `       ${text} -> ${classification.intent} ${JSON.stringify(classification.recipe ?? classification.action) ?? ''}`,
    );
  }
}
process.exitCode = scores.every(meetsTarget) ? 0 : 1;
