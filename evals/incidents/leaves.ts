// `node evals/incidents/leaves.ts <first seed> <last seed>`. Scores the drill-down on made-up video stalls, beside the
// plain one.
import { localise } from '#libs/sources/kit';
import { plainDrillDown } from './plain-drill-down.ts';
import { sliceScore, type Case } from './slice-score.ts';
import { CONDITIONS, drawStalls } from './stalls.ts';

const [first = 0, last = first + 199] = process.argv.slice(2).map(Number);

for (const [name, conditions] of Object.entries(CONDITIONS)) {
  const [ours, plain]: [Case[], Case[]] = [[], []];
  let alarms = 0;
  for (let seed = first; seed <= last; seed++) {
    const { leaves, causes } = drawStalls(seed, conditions);
    ours.push({ causes, named: (await localise(leaves)).map(({ where }) => where) });
    plain.push({ causes, named: plainDrillDown(leaves) });
    if ((await localise(drawStalls(seed, conditions, true).leaves)).length > 0) alarms++;
  }
  const [own, other] = [ours, plain].map((cases) => sliceScore(cases).toFixed(3));
  console.log(`${name}: F1 ${own}, plain ${other}; a cause in ${alarms} of ${ours.length} quiet minutes`);
}
