import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '#libs/base';
import type { Step } from '#libs/messages';
import { SEND_TIMEOUT_MS, type Inspection, type Operation } from '#libs/sources/kit';
import { defined } from '../catalog/actions/definition.ts';
import { permissionFor } from '../catalog/permissions.ts';
import { maskSecrets } from '../read/http/mask.ts';
import type { Site } from './live-state.ts';
import { earlierOf, Memo, type Finding, type Procedure, type Thing } from './procedure.ts';
import { CLOCK_SKEW_MS, isAsMarked, markOf, receiptOf, responseOf } from './receipt.ts';
import type { Sender } from './sender.ts';

export interface Performance {
  step: Step;
  procedure: Procedure;
  site: Site;
  sender: Sender;
}

export function changeOperation({ step, procedure, site, sender }: Performance): Omit<Operation, 'reserve'> {
  const args = procedure.action.args.parse(step.args);
  const { trace } = procedure;

  function madeBy(result: unknown, memo: Memo): Thing | undefined {
    try {
      return trace?.inAnswer(result, args, memo);
    } catch {
      // It took effect all the same. Only the undo is lost.
      return undefined;
    }
  }

  return {
    inspect: async (earlier) =>
      inspectionOf(
        await procedure.examine(site, args, earlierOf(earlier.filter(({ source }) => source === step.source))),
      ),

    async send(inspection) {
      const memo = Memo.parse(inspection.memo);
      const answer = await sender.send(memo.write, permissionFor(step.action));
      if (answer.kind !== 'applied') return answer;
      return { kind: 'applied', receipt: receiptOf(answer.result, madeBy(answer.result, memo)) };
    },

    async readBack(inspection, sentAt) {
      if (!trace) return 'unknown';
      const memo = Memo.parse(inspection.memo);
      const { prior } = memo;
      const thing = await trace.find(site, args, memo, prior?.restore.path);
      if (!thing) return prior ? 'unknown' : 'absent';
      if (prior && isAsMarked(thing, prior)) return 'absent';
      if (!includes(thing.state, memo.state) || markOf(thing).digest === prior?.digest) return 'unknown';

      const afterMs = Date.parse((prior ? thing.writtenAt : thing.createdAt) ?? '') - sentAt;
      const isOurs = afterMs >= -CLOCK_SKEW_MS && afterMs <= SEND_TIMEOUT_MS + CLOCK_SKEW_MS;
      return receiptOf(thing.result, isOurs ? thing : undefined);
    },
  };
}

function inspectionOf(finding: Finding): Inspection {
  const { title, zone } = finding;
  if ('inPlace' in finding) {
    const state = maskSecrets(finding.inPlace);
    return {
      preview: defined({ title, zone, before: state, after: state, warnings: [], highRisk: false }),
      inPlace: { response: responseOf(finding.result) },
    };
  }
  const { before, after, irreversible, write, state, others, prior } = finding;
  const warnings = finding.warnings.filter((warning) => typeof warning === 'object');
  return {
    preview: defined({
      title,
      zone,
      before: maskSecrets(before),
      after: maskSecrets(after),
      warnings: warnings.map(({ en, ko }) => ({ en, ko })),
      highRisk: warnings.some(({ highRisk }) => highRisk),
      irreversible,
    }),
    memo: {
      version: 1,
      write,
      state,
      others,
      prior: prior && { ...markOf(prior.thing), restore: prior.restore },
    } satisfies Memo,
  };
}

/** Cloudflare fills in defaults, so it may hold more than was sent. */
function includes(whole: unknown, part: unknown): boolean {
  if (!isRecord(whole) || !isRecord(part)) return isDeepStrictEqual(whole, part);
  return Object.entries(part).every(([name, value]) => includes(whole[name], value));
}
