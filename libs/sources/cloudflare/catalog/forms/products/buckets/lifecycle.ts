// Says what a bucket's lifecycle rules do to its objects.
import type { Language, Phrase } from '#libs/base';
import { sayLength } from '../wording.ts';
import type { LifecycleRule } from './read.ts';

type When = NonNullable<LifecycleRule['deleteObjectsTransition']>['condition'];

const DELETE = { en: 'delete', ko: '삭제' };
const MOVE = { en: 'move to Infrequent Access', ko: 'Infrequent Access로 이동' };

/** Leaves out the rules that only clear away unfinished uploads. Every bucket starts with one. */
export function sayLifecycle(rules: LifecycleRule[], language: Language): string[] {
  return rules
    .filter(({ enabled }) => enabled)
    .flatMap(({ conditions, deleteObjectsTransition, storageClassTransitions }) => {
      const steps = [
        ...(storageClassTransitions ?? []).flatMap(({ condition }) => sayStep(MOVE, condition)),
        ...sayStep(DELETE, deleteObjectsTransition?.condition),
      ];
      return steps.map((step) => `${conditions?.prefix ?? ''}* → ${step[language]}`);
    });
}

function sayStep(action: Phrase, when: When): Phrase[] {
  if (!when) return [];
  if ('date' in when) return [{ en: `${action.en} on ${when.date}`, ko: `${when.date}에 ${action.ko}` }];
  const age = sayLength(when.maxAge);
  return [{ en: `${action.en} after ${age.en}`, ko: `${age.ko} 후 ${action.ko}` }];
}
