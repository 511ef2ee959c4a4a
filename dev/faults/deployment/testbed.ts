import { z } from 'zod';
import { startPostgres } from '#test/databases/servers';
import { startFakeModel, type ScriptedReply } from '#test/fake-model';
import { startFakeSlack, type FakeSlack } from '#test/slack/server';
import { js } from '#test/scripted-model';
import { generateScenarios, findScenarioName, isChange, type Scenario } from '../traffic/scenarios.ts';
import { SLACK_POLICY } from '../traffic/over-slack.ts';
import { startDeployment, type Deployment, type DeploymentOptions } from './deployment.ts';

const MODEL_TIMEOUT_SECONDS = 20;

const ACTIONS = { 'dns:updateRecord': 'approval', 'waf:block': 'approval', 'zone:underAttack': 'approval' };

const Line = z.looseObject({ kind: z.string(), request_id: z.string() });
export type AuditLine = z.infer<typeof Line>;

export interface TestbedOptions extends Pick<DeploymentOptions, 'cluster' | 'smallDisk' | 'nodeEnv'> {
  seed: number;
  questions: number;
  changes: number;
  /** How long a card waits for a decision. */
  ttlMs: number;
  /** Turns the model's scripted text into its reply, which lets a run inject failures. */
  model?: (text: string) => ScriptedReply;
}

/**
 * A deployment with two replicas of each service, and all that surrounds it: a fake Slack, a fake model that has a
 * program for each scenario, and PostgreSQL for the audit log.
 */
export interface Testbed extends AsyncDisposable {
  deployment: Deployment;
  slack: FakeSlack;
  scenarios: Scenario[];
  /** Runs statements in the audit database. */
  sql: (statements: string) => Promise<Record<string, unknown>[]>;
  /** Oldest first. */
  auditLines(): Promise<AuditLine[]>;
}

export async function startTestbed(options: TestbedOptions): Promise<Testbed> {
  const { seed, questions, changes, cluster, smallDisk, nodeEnv, ttlMs, model: say = (text) => ({ text }) } = options;
  await using stack = new AsyncDisposableStack();
  const byName = new Map<string | undefined, Scenario>();
  const postgres = stack.adopt(await startPostgres(), (server) => server.stop());
  const slack = stack.adopt(await startFakeSlack(), (fake) => fake.stop());
  const model = await startFakeModel(({ model: name, messages }) => {
    // The fake keeps every request, which a long run cannot afford.
    model.requests.length = 0;
    const scenario = byName.get(findScenarioName(messages.find(({ role }) => role === 'user')?.content ?? ''));
    if (!scenario?.program) return { status: 400, text: 'The script has no such question' };
    return say(
      name === 'sorter' ? JSON.stringify({ intent: isChange(scenario) ? 'write' : 'read' }) : js(scenario.program),
    );
  });
  stack.defer(() => model.close());

  const deployment = stack.use(
    await startDeployment({
      replicas: () => 2,
      cluster,
      smallDisk,
      nodeEnv,
      policy: { slack: SLACK_POLICY, approval: { ttl: `${ttlMs}ms` }, actions: ACTIONS },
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
  slack.sendEventsTo(...deployment.origins);
  const scenarios = generateScenarios(seed, questions, changes, deployment.cloudflare.account);
  for (const scenario of scenarios) byName.set(scenario.name, scenario);

  const held = stack.move();
  const sql: Testbed['sql'] = (statements) => postgres.admin(statements);
  return {
    deployment,
    slack,
    scenarios,
    sql,
    async auditLines() {
      const rows = await sql(`SELECT line FROM events WHERE place <> 'audit' ORDER BY time`);
      return rows.map(({ line }) => Line.parse(JSON.parse(String(line))));
    },
    [Symbol.asyncDispose]: () => held.disposeAsync(),
  };
}
