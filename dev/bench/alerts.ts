import { setTimeout as sleep } from 'node:timers/promises';
import { plantStories } from '#demo';
import { alertOf, bodyOf, deliver } from '#test/alerts';
import { shownText, startFakeSlack } from '#test/slack/server';
import { check, elapsedMs, percentile } from './measure.ts';
import { withSystem } from './system.ts';

const LATENCY_MS = 100;

const ROUNDS = 5;
/** Quicker alerts would be a storm. */
const PAUSE_MS = 9_000;
const STORM = { alerts: 500, overMs: 60_000 };

/** Each alert's labels, with what its look must name. */
const CASES: Record<string, [Record<string, string>, string]> = {
  'a zone with an incident': [{ zone: 'example.com' }, '/api/checkout'],
  'a quiet zone': [{ zone: 'example.org' }, 'Nothing is unusual'],
  'no zone': [{}, 'names no zone'],
};

async function until(isDone: () => boolean, what: string): Promise<void> {
  for (const deadline = Date.now() + 120_000; !isDone(); await sleep(10)) check(Date.now() < deadline, `No ${what}`);
}

/** Times the way from a webhook to its look in Slack, in ms, and counts what a storm costs. */
export async function benchAlerts(): Promise<Record<string, object>> {
  const slack = await startFakeSlack();
  const options = { env: slack.env('socket'), policy: { alerts: { channel: 'C0OPS' } }, latencyMs: LATENCY_MS };

  return withSystem(async (system) => {
    const { account, requests } = system.cloudflare;
    plantStories(account, Date.now());
    const authorization = `Bearer ${await system.createKey('monitor', { roles: ['alert'] })}`;
    const { messages } = slack.workspace;
    const holding = (text: string): number => messages.filter((each) => shownText(each).includes(text)).length;
    let sent = 0;
    async function send(labels: Record<string, string>): Promise<void> {
      const body = bodyOf(`group ${++sent}`, alertOf({ alertname: `Fault${sent % 25}`, pod: `${sent}`, ...labels }));
      check((await deliver(system.url, 'alertmanager', body, { authorization })) === 202, 'An alert was refused');
    }

    const figures: Record<string, object> = {};
    for (const [name, [labels, named]] of Object.entries(CASES)) {
      const [acks, looks]: [number[], number[]] = [[], []];
      for (let round = 1; round <= ROUNDS; round++) {
        requests.length = 0;
        const before = holding(named);
        const ackMs = await elapsedMs(() => send(labels));
        acks.push(ackMs);
        looks.push(ackMs + (await elapsedMs(() => until(() => holding(named) > before, `look at ${name}`))));
        await sleep(PAUSE_MS);
      }
      const [first, ack, look] = [Math.round(looks[0] ?? 0), percentile(acks, 0.5), percentile(looks, 0.5)];
      figures[name] = { ack, look, first, slowest: Math.round(Math.max(...looks)), calls: requests.length };
    }

    await sleep(STORM.overMs);
    const [before, earlier] = [messages.length, sent];
    requests.length = 0;
    await Promise.all(
      Array.from({ length: STORM.alerts }, async (_, at) => {
        await sleep((at * STORM.overMs) / STORM.alerts);
        await send({ zone: account.zones[at % account.zones.length]?.name ?? '' });
      }),
    );
    await until(() => holding('The groups of this storm') > 0, 'list of the storm');
    await sleep(PAUSE_MS);
    const recorded = system.events().filter(({ kind }) => kind === 'alert').length - earlier;
    check(recorded === STORM.alerts, `${recorded} alerts of the storm are in the audit log`);
    return { ...figures, storm: { messages: messages.length - before, calls: requests.length } };
  }, options).finally(() => slack.stop());
}
