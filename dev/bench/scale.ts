import { z } from 'zod';
import { catalogs } from '#libs/sources';
import { js } from '#test/scripted-model';
import { check, elapsedMs, percentile, rounded } from './measure.ts';
import { answerTo, createClients, type SurfaceClient } from './clients.ts';
import { alertCode, LARGE_ZONE, startFixture, type Fixture } from './scale-fixture.ts';
import { Result } from './system.ts';

const ROUNDS = 3;

interface Case {
  name: string;
  /** Gives undefined where the surface lacks the feature. */
  work: () => Promise<string> | undefined;
  /** Text that the output must contain. */
  shows: string;
  /** Too slow to repeat, or slow only the first time. */
  once?: boolean;
}

/**
 * Median milliseconds at the usual size and at ten times that: 3,000 zones, 6,000 records in one of them, 10,000
 * runbooks, 200 messages in a thread and 300 past changes. The simulated account's own time is included.
 */
export async function benchScale(): Promise<Record<string, object>> {
  const [usual, tenfold] = [await measureAt(1), await measureAt(10)];
  return Object.fromEntries(
    [...usual].map(([name, ms]) => {
      const larger = tenfold.get(name) ?? Number.NaN;
      return [name, { usual: ms, tenfold: larger, growth: rounded(larger / ms) }];
    }),
  );
}

async function measureAt(times: number): Promise<Map<string, number>> {
  await using fixture = await startFixture(times);
  const clients = Object.entries(await createClients(fixture));
  const cases = [
    ...coldCases(fixture),
    ...recipeCases(fixture),
    ...(await historyCases(fixture)),
    ...clients.flatMap(([surface, client]) => casesIn(surface, client, fixture)),
  ];
  const medians = new Map<string, number>();
  for (const { name, work, shows, once } of cases) {
    const samples: number[] = [];
    for (let round = 0; round < (once ? 1 : ROUNDS); round++) {
      let shown: string | undefined;
      const ms = await elapsedMs(async () => (shown = await work()));
      if (shown === undefined) break;
      check(shown.includes(shows), `${name} lacks "${shows}": ${shown.slice(0, 500)}`);
      samples.push(ms);
    }
    if (samples.length > 0) medians.set(name, percentile(samples, 0.5));
  }
  return medians;
}

const counted = (count: number): string => count.toLocaleString('en');

/** The status, whether the evidence is whole, and the text. */
async function overHttp({ system }: Fixture, text: string): Promise<string> {
  const result = Result.extend({ text: z.string() }).parse(await system.ask(text));
  return `${result.status} ${result.evidence.complete ? 'whole' : 'in part'} ${result.text}`;
}

function coldCases(fixture: Fixture): Case[] {
  const work = (): Promise<string> => overHttp(fixture, `runbook for "${alertCode(7)}"`);
  return [{ name: 'http: first runbook search, which builds the index', work, shows: 'page-7.md', once: true }];
}

/** Asks the example of each Cloudflare recipe. Recipes work alike on every surface, so HTTP alone is measured. */
function recipeCases(fixture: Fixture): Case[] {
  const recipes = catalogs.flatMap((catalog) => (catalog.name === 'cloudflare' ? catalog.recipes : []));
  return recipes.map(({ name, example }) => ({
    name: `http: recipe ${name}`,
    work: () => overHttp(fixture, name.startsWith('dns.') ? example.en.replace('example.com', LARGE_ZONE) : example.en),
    shows: 'answered whole',
    once: true,
  }));
}

/** The features whose input or answer grows. */
function casesIn(surface: string, client: SurfaceClient, { size, system, model }: Fixture): Case[] {
  const { id, records } = system.cloudflare.account.zone(LARGE_ZONE);
  const program = `const records = await cloudflare.list('/zones/${id}/dns_records', {}, ['name', 'proxied']);
    return { headline: records.filter((record) => record.proxied).length + ' proxied', records };`;
  const proxied = `${records.filter((record) => record.proxied).length} proxied`;
  const page = size.runbooks - 1;
  let added = 0;

  const cases: Case[] = [
    { name: 'list the zones', work: () => client.ask('list zones'), shows: counted(size.zones) },
    {
      name: 'a setting of every zone',
      work: () => client.ask('ssl mode of all zones'),
      shows: counted(size.zones),
      once: true,
    },
    { name: 'list the records', work: () => client.ask(`dns records for ${LARGE_ZONE}`), shows: counted(size.records) },
    {
      name: 'find a runbook',
      work: () => client.ask(`runbook for "alert ${alertCode(page)}"`),
      shows: `page-${page}.md`,
    },
    { name: 'a program over the records', work: () => client.run?.(program), shows: proxied },
    {
      name: "a model's program over the records",
      work() {
        model.script([js(program)]);
        return client.ask(`which records of ${LARGE_ZONE} have a low ttl`);
      },
      shows: proxied,
    },
    {
      name: 'plan, approve and add a record',
      work: () => client.change?.(`add an A record ${surface}-${added++}.example.com 192.0.2.1`),
      shows: 'Applied',
    },
    { name: 'list past changes', work: () => client.pastChanges?.(), shows: 'key:admin' },
    { name: 'search the audit log', work: () => client.auditEvents?.('{app="opsgate"} |= "purge"'), shows: '.css' },
  ];
  return cases.map((each) => ({ ...each, name: `${surface}: ${each.name}` }));
}

async function historyCases({ size, system, slack }: Fixture): Promise<Case[]> {
  const thread = await slack.say('@opsgate ssl mode example.com');
  await answerTo(slack, thread);
  for (let n = 2; n < size.threadMessages; n++) slack.write(`note ${n} on the incident`, { in: thread });
  const newcomer = z.string().parse(await system.createKey('newcomer'));
  return [
    {
      name: 'slack: a follow-up in the thread',
      work: async () => answerTo(slack, await slack.say('and example.org?', { in: thread })),
      shows: 'example.org',
    },
    {
      name: "http: list one's own changes, among everyone's",
      work: async () => JSON.stringify((await system.http('GET', '/v1/approvals', undefined, newcomer)).body),
      shows: '"past":[]',
    },
  ];
}
