// Asks for the look at a thread's alerts, and then for a diagnosis if its route allows one. Each is posted in the thread.
import { placeId, type Asker, type Place, type Reply } from '#libs/messages';
import { ALL_ALERTS } from '#libs/model';
import type { Service } from '#libs/runtime';
import { withLead, type Unasked, type UnattendedRead } from '../bulletins/index.ts';
import { firingIn, type Group, type Thread } from './group.ts';
import { LOOK_INTO_THIS, lookFor } from './look.ts';
import type { GroupStore } from './store.ts';
import { contextOf } from './wording.ts';

const WITHIN_MS = 5 * 60_000;
const REQUEST_ID = /^alert-(?<step>look|diagnosis)-(?<thread>.+)$/;

/** The question is fixed. The alert's own words reach the model only as its context, which is data. */
const WHY = {
  en: 'The alert in the context has fired. Find out what is wrong, and say what the data shows and what it does not.',
  ko: '컨텍스트의 알림이 발생했습니다. 무엇이 문제인지 조사하고, 데이터로 확인되는 것과 확인되지 않는 것을 알려 주세요.',
};
const LEADS = {
  look: { en: 'I could not look into this alert.', ko: '이 알림을 살펴보지 못했습니다.' },
  diagnosis: { en: 'The model could not diagnose this alert.', ko: '모델이 이 알림을 진단하지 못했습니다.' },
};
const BY_MODEL = { en: "A model's diagnosis", ko: '모델의 진단' };

/** A bulletin cannot move, so a thread whose channel has been refused is another one in the console. */
export const bulletinId = (thread: string, place: Place): string => `alert:${thread}:${placeId(place)}`;

/** Safe to repeat. `asker` has the rights of the sender's key in that place. */
export type StartLook = (group: Group, thread: Thread, place: Place, asker: Asker) => Promise<void>;

interface LookOptions extends Pick<Service, 'policy' | 'now'>, Pick<Unasked, 'rights' | 'unattended' | 'bulletins'> {
  store: Pick<GroupStore, 'read'>;
}

export function createLooks({ policy, now, rights, unattended, bulletins, store }: LookOptions): StartLook {
  const locale = { language: policy.alerts.language, timezone: policy.timezone };
  const { language } = locale;

  function ask(id: string, of: string, place: Place, given: Asker, read: UnattendedRead): Promise<void> {
    // As one person, all alerts have one share of the workers, the API quota and the model budget.
    const asker = { ...given, person: ALL_ALERTS };
    const asOf = new Date(now()).toISOString();
    return unattended.ask({ id, kind: 'alert', of, asker, place, asOf, read, withinMs: WITHIN_MS, ...locale });
  }

  async function diagnose(look: Reply, threadId: string, of: string, place: Place): Promise<void> {
    const { group } = await store.read(of);
    const thread = group?.threads.find(({ id }) => id === threadId);
    if (!group || thread?.telling.kind !== 'diagnosis' || firingIn(thread).length === 0) return;
    const verdict = await rights({ ...group, place, role: 'alert' });
    if (verdict.kind === 'refused') return;
    await ask(`alert-diagnosis-${threadId}`, of, place, verdict.asker, {
      text: WHY[language],
      context: contextOf(thread),
      topics: look.form ? ['analytics'] : [],
      startsFrom: look.form,
    });
  }

  unattended.onReply('alert', async (reply, { of, place }) => {
    const { id } = reply.request;
    const { step, thread = '' } = REQUEST_ID.exec(id)?.groups ?? {};
    if (step !== 'look' && step !== 'diagnosis') return;
    const isAnswered = reply.status === 'answered';
    const answer = step === 'look' ? reply.answer : { ...reply.answer, reading: BY_MODEL[language] };
    await bulletins.post({
      id,
      // An answer that comes late replaces the notice that none had come.
      edition: isAnswered ? 2 : 1,
      under: bulletinId(thread, place),
      kind: 'alert',
      at: new Date(now()).toISOString(),
      sources: [],
      replyId: id,
      answer: isAnswered ? answer : withLead(LEADS[step][language], { headline: reply.answer.headline }),
      place,
      ...locale,
    });
    if (step === 'look') await diagnose(reply, thread, of, place);
  });

  return async (group, thread, place, asker) => {
    const firing = firingIn(thread);
    const alert = lookFor(firing.length > 0 ? firing : thread.episodes, new Date(now()).toISOString());
    await ask(`alert-look-${thread.id}`, group.id, place, asker, { alert, words: LOOK_INTO_THIS[language] });
  };
}
