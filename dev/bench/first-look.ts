import { setTimeout as sleep } from 'node:timers/promises';
import { plantStories } from '#demo';
import { startFakeSlack } from '#test/slack/server';
import { createClients } from './clients.ts';
import { check, elapsedMs, percentile } from './measure.ts';
import { withSystem } from './system.ts';

const LATENCY_MS = 100;
const ROUNDS = 5;
/** opsgate posts about once a second in a Slack channel, so a quicker asker would time that wait. */
const SLACK_PAUSE_MS = 1_100;

/** Each question, with what its answer must name. */
const QUESTIONS = {
  'is example.org ok?': 'Nothing is unusual',
  "what's wrong with example.com?": '/api/checkout',
  'is everything ok?': '/api/checkout',
};

/** Times a first look on every surface, at a quiet zone, at an incident and at 300 zones. In ms. */
export async function benchFirstLook(): Promise<Record<string, object>> {
  const slack = await startFakeSlack();
  const options = { env: slack.env('http'), policy: { slack: { channels: ['C0OPS'] } }, latencyMs: LATENCY_MS };

  return withSystem(async (system) => {
    slack.sendEventsTo(system.url);
    const { account, requests } = system.cloudflare;
    plantStories(account, Date.now());
    const clients = Object.entries(await createClients({ system, slack }));

    const figures: Record<string, Record<string, number>> = {};
    for (const [question, named] of Object.entries(QUESTIONS)) {
      const row: Record<string, number> = { firstMs: await elapsedMs(() => system.ask(question)) };
      row.firstCalls = requests.splice(0).length;
      for (const [surface, { ask }] of clients) {
        const times = [];
        for (let round = 0; round < ROUNDS; round++) {
          if (surface === 'slack') await sleep(SLACK_PAUSE_MS);
          let text = '';
          times.push(await elapsedMs(async () => (text = await ask(question))));
          check(text.includes(named), `"${question}" on ${surface} lacks "${named}": ${text}`);
          row.calls = Math.max(row.calls ?? 0, requests.splice(0).length);
        }
        row[surface] = percentile(times, 0.5);
      }
      figures[question] = row;
    }
    return figures;
  }, options).finally(() => slack.stop());
}
