import { once } from 'node:events';
import { messageOf, OpsError } from '#libs/base';
import { fault, type Finding, type Findings } from '#libs/sources/kit';

/** One thing that is configured, and how to probe it. */
export interface Part {
  name: string;
  probe: (signal: AbortSignal) => Findings | Iterable<Finding>;
}

export interface ProbedPart {
  name: string;
  findings: Finding[];
}

/** Runs one part's probe, and never throws. Findings made before the probe failed or ran out of time are kept. */
export async function probePart({ name, probe }: Part, limitSeconds: number): Promise<ProbedPart> {
  const limit = new AbortController();
  using _ = setTimeout(() => limit.abort(), limitSeconds * 1_000);
  const findings: Finding[] = [];

  async function collect(): Promise<void> {
    for await (const finding of probe(limit.signal)) findings.push(finding);
  }
  const failure = await Promise.race([collect(), once(limit.signal, 'abort')]).then(() => [], faultsIn);
  const late = fault(
    `There was no answer within ${limitSeconds} s.`,
    'Check the address and the network, or raise --timeout.',
  );
  return { name, findings: [...findings, ...(limit.signal.aborted ? [late] : failure)] };
}

/** Turns an error into findings. Each line of an `OpsError` is one fault, and already includes its remedy. */
export function faultsIn(error: unknown): Finding[] {
  const lines =
    error instanceof OpsError
      ? error.message.split('\n')
      : [`The probe failed: ${messageOf(error).replaceAll(/\s+/g, ' ')}`];
  return lines.map((text) => ({ status: 'fault', text }));
}
