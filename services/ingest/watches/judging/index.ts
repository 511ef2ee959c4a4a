// The judge of each kind of watch.
import type { WatchRule } from '#libs/messages';
import { anomalyJudge } from './anomaly.ts';
import { changeJudge } from './change.ts';
import type { Judge } from './judge.ts';
import { thresholdJudge } from './threshold.ts';

const reportJudge: Judge = {
  read: ({ watch }) => watch.read,
  judge: (_, { id, answer }) => ({ news: [{ id, tone: 'news', answer, showsReply: true }] }),
};

export const JUDGES: Record<WatchRule['kind'], Judge> = {
  report: reportJudge,
  change: changeJudge,
  threshold: thresholdJudge,
  anomaly: anomalyJudge,
};
