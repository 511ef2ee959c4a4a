import { Counter, Gauge, Histogram, Registry } from '@prometheus-io/client';
import type { AuditEvent, Topic } from '#libs/messages';

/** The latency buckets. They range from milliseconds, for a recipe, to minutes, for a diagnosis. */
const SECONDS = [0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300];

/** The `verdict` label for each `outcome` of a call's audit event. */
const VERDICTS: Record<string, string> = {
  ok: 'read',
  failed: 'read',
  reused: 'read',
  planned: 'planned',
  refused: 'refused',
};

/** One replica's metrics. Every label has a small, fixed set of values. No label holds free text or names a person. */
export interface Metrics {
  registry: Registry;
  /** Counts an audit event. Most metrics are derived from these events, so they cannot disagree with the audit log. */
  note: (event: Pick<AuditEvent, 'kind' | 'detail'>) => void;
  loss: (kind: 'busy' | 'dead', topic: Topic) => void;
  sandboxKill: (limit: string) => void;
  /** Adds a gauge that is read at each scrape. If reading fails, it keeps its last value. */
  gauge: (name: string, help: string, read: () => Promise<number>) => void;
}

export function createMetrics(queueDepths: () => Promise<[Topic, number][]>): Metrics {
  const registry = new Registry();
  const registers = [registry];
  const counter = (name: string, help: string, ...labelNames: string[]): Counter<string> =>
    new Counter({ name: `opsgate_${name}_total`, help, labelNames, registers });

  const verdicts = counter('gate_verdicts', 'Calls that met the gate.', 'source', 'verdict');
  const tokens = counter('model_tokens', 'Tokens spent on model calls.', 'purpose');
  const writes = counter('writes', 'Steps of approved plans, by how they ended.', 'source', 'state');
  const kills = counter('sandbox_kills', 'Programs stopped at a limit.', 'limit');
  const losses = {
    busy: counter('busy', 'Messages that met a full queue.', 'topic'),
    dead: counter('dead_letters', 'Messages given up on.', 'topic'),
  };
  const latency = new Histogram({
    name: 'opsgate_request_seconds',
    help: "From a request's arrival to its outcome. A change's includes the wait for its decision.",
    labelNames: ['route', 'status'],
    buckets: SECONDS,
    registers,
  });
  const depth: Gauge<string> = new Gauge({
    name: 'opsgate_queue_depth',
    help: 'Messages waiting or in hand. Every replica reports the whole queue.',
    labelNames: ['topic'],
    registers,
    async collect() {
      // With NATS down the depth is unknown, but the other metrics must still be served.
      const depths = await queueDepths().catch(() => []);
      depth.reset();
      for (const [topic, count] of depths) depth.set({ topic }, count);
    },
  });

  return {
    registry,
    note({ kind, detail }) {
      const label = (name: string): string => (typeof detail[name] === 'string' ? detail[name] : 'none');
      if (kind === 'call') verdicts.inc({ source: label('source'), verdict: VERDICTS[label('outcome')] ?? 'none' });
      else if (kind === 'model') tokens.inc({ purpose: label('purpose') }, Number(detail.tokens));
      else if (kind === 'write') writes.inc({ source: label('source'), state: label('state') });
      else if (kind === 'outcome')
        latency.observe({ route: label('route'), status: label('status') }, Number(detail.ms) / 1_000);
    },
    loss: (kind, topic) => losses[kind].inc({ topic }),
    sandboxKill: (limit) => kills.inc({ limit }),
    gauge(name, help, read) {
      const collect = (): Promise<void> =>
        read().then(
          (value) => gauge.set(value),
          () => undefined,
        );
      const gauge: Gauge<string> = new Gauge({ name: `opsgate_${name}`, help, registers, collect });
    },
  };
}
