import { z } from 'zod';
import { startPostgres } from '#test/databases';
import { startFakeModel, type ScriptedReply } from '#test/fake-model';
import { startFakeSlack, type FakeSlack } from '#test/fake-slack';
import { js } from '#test/scripted-model';
import { drawErrands, errandNameIn, isChange, type Errand } from '../traffic/errands.ts';
import { SLACK_POLICY } from '../traffic/over-slack.ts';
import { startStage, type Stage, type StageOptions } from './stage.ts';

const MODEL_TIMEOUT_SECONDS = 20;

const Line = z.looseObject({ kind: z.string(), request_id: z.string() });
export type AuditLine = z.infer<typeof Line>;

export interface VenueOptions extends Pick<StageOptions, 'cluster' | 'smallDisk' | 'nodeEnv'> {
  seed: number;
  questions: number;
  changes: number;
  /** How long a card waits for a decision. */
  ttlMs: number;
  /** Stands between the scripted model and its reply. */
  model?: (text: string) => ScriptedReply;
}

/** Two replicas of each service, with Slack, a model that knows the errands, and the audit log in PostgreSQL. */
export interface Venue extends AsyncDisposable {
  stage: Stage;
  slack: FakeSlack;
  errands: Errand[];
  /** Runs statements in the audit database. */
  sql: (statements: string) => Promise<Record<string, unknown>[]>;
  /** Oldest first. */
  auditLines(): Promise<AuditLine[]>;
}

export async function openVenue(options: VenueOptions): Promise<Venue> {
  const { seed, questions, changes, cluster, smallDisk, nodeEnv, ttlMs, model: say = (text) => ({ text }) } = options;
  await using stack = new AsyncDisposableStack();
  const byName = new Map<string | undefined, Errand>();
  const postgres = stack.adopt(await startPostgres(), (server) => server.stop());
  const slack = stack.adopt(await startFakeSlack(), (fake) => fake.stop());
  const model = await startFakeModel(({ model: name, messages }) => {
    model.requests.length = 0;
    const errand = byName.get(errandNameIn(messages.find(({ role }) => role === 'user')?.content ?? ''));
    if (!errand?.program) return { status: 400, text: 'The script has no such question' };
    return say(
      name === 'sorter' ? JSON.stringify({ intent: isChange(errand) ? 'write' : 'read' }) : js(errand.program),
    );
  });
  stack.defer(() => model.close());

  const stage = stack.use(
    await startStage({
      replicas: () => 2,
      cluster,
      smallDisk,
      nodeEnv,
      policy: { slack: SLACK_POLICY, approval: { ttl: `${ttlMs}ms` }, actions: { 'dns:updateRecord': 'approval' } },
      env: {
        ...slack.env('http'),
        AUDIT_DATABASE_URL: postgres.url,
        LLM_BASE_URL: model.url,
        LLM_API_KEY: 'the-key-of-the-model',
        LLM_MODEL: 'writer',
        LLM_CLASSIFIER_MODEL: 'sorter',
        LLM_TIMEOUT_SECONDS: String(MODEL_TIMEOUT_SECONDS),
      },
    }),
  );
  slack.sendEventsTo(...stage.origins);
  const errands = drawErrands(seed, questions, changes, stage.cloudflare.account);
  for (const errand of errands) byName.set(errand.name, errand);

  const held = stack.move();
  const sql: Venue['sql'] = (statements) => postgres.admin(statements);
  return {
    stage,
    slack,
    errands,
    sql,
    async auditLines() {
      const rows = await sql(`SELECT line FROM events WHERE place <> 'audit' ORDER BY time`);
      return rows.map(({ line }) => Line.parse(JSON.parse(String(line))));
    },
    [Symbol.asyncDispose]: () => held.disposeAsync(),
  };
}
