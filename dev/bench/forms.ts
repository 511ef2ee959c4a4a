import { setTimeout as sleep } from 'node:timers/promises';
import { DateTime } from 'luxon';
import { z } from 'zod';
import type { Zone } from '#demo';
import { formatCount } from '#libs/messages';
import { startFakeSlack } from '#test/slack/server';
import { day, events, visitorRequests } from '../../evals/questions/cloudflare/truth.ts';
import { check, elapsedMs, percentile } from './measure.ts';
import { answerTo } from './clients.ts';
import { callDirectly, withSystem } from './system.ts';

/** Each question, with its right figure from the demo's raw rows. No recipe answers them. */
const QUESTIONS: Record<string, (zone: Zone) => number> = {
  '404s on example.com yesterday': (zone) =>
    events(
      visitorRequests(zone, day(DateTime.now().setZone(TIMEZONE), -1)).filter((row) => row.edgeResponseStatus === 404),
    ),
  'which DNS records of example.com are not proxied?': ({ records }) => records.filter((one) => !one.proxied).length,
};
const ROUNDS = { http: 300, slack: 30 };
/** opsgate posts about once a second in a Slack channel, so a quicker asker would time that wait. */
const SLACK_PAUSE_MS = 1_100;
const MAX_CALLS = 2;
/** That of the simulated Slack's people, so that "yesterday" is one day on both surfaces. */
const TIMEZONE = 'Asia/Seoul';

const Answered = z.object({ route: z.literal('recipe'), form: z.object({}), text: z.string() });

/** Times a form's answer from the question to its text, and its API calls made directly. In ms. */
export async function benchForms(): Promise<Record<string, object>> {
  const slack = await startFakeSlack();
  const options = { env: slack.env('http'), policy: { timezone: TIMEZONE, slack: { channels: ['C0OPS'] } } };

  return withSystem(async (system) => {
    slack.sendEventsTo(system.url);
    const { account, requests } = system.cloudflare;
    const surfaces = {
      http: async (text: string) => Answered.parse(await system.ask(text)).text,
      slack: async (text: string) => answerTo(slack, await slack.say(`@opsgate ${text}`)),
    };

    const figures: Record<string, object> = {};
    for (const [question, rightFigure] of Object.entries(QUESTIONS)) {
      for (let round = 0; round < ROUNDS.http; round++) await surfaces.http(question);
      for (const surface of ['http', 'slack'] as const) {
        const [ours, direct]: [number[], number[]] = [[], []];
        let calls = 0;
        for (let round = 0; round < ROUNDS[surface]; round++) {
          if (surface === 'slack') await sleep(SLACK_PAUSE_MS);
          requests.length = 0;
          let text = '';
          ours.push(await elapsedMs(async () => (text = await surfaces[surface](question))));
          const made = requests.splice(0);
          direct.push(await elapsedMs(() => callDirectly(system, made)));
          calls = Math.max(calls, made.length);

          const figure = formatCount(rightFigure(account.zone('example.com')));
          check(new RegExp(String.raw`^\W*${figure} `, 'm').test(text), `"${question}" lacks ${figure}: ${text}`);
        }
        check(calls <= MAX_CALLS, `"${question}" made ${calls} API calls`);
        figures[`${surface}: ${question}`] = {
          p50: percentile(ours, 0.5),
          p99: percentile(ours, 0.99),
          direct: percentile(direct, 0.5),
          calls,
        };
      }
    }
    return figures;
  }, options).finally(() => slack.stop());
}
