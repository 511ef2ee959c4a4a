// Orders to add a bucket or a zone.
import { takeOne, type Order, type OrderSlot, type Word } from '#libs/understanding';
import { isZone } from './places.ts';

const NO_NAME = /ly$|^(?:size|usage|stats)$/;

/** A word is a bucket's name only where people put names, so "a spare bucket" and "for team-a" give none. */
const bucketName: OrderSlot = (said) => {
  const bucketAt = said.words.findIndex(({ concept }) => concept === 'bucket');
  const isAmidKorean = said.words.some(({ isKorean }) => isKorean);
  function isName({ concept, typed, role, isPart }: Word, at: number): boolean {
    if (!['name', 'quote', 'unknown'].includes(concept) || !/^[a-z\d-]+$/.test(typed) || isPart) return false;
    if (role !== undefined) return role === 'called' || (role === 'target' && isAmidKorean);
    return concept !== 'unknown' || (at === bucketAt + 1 && !NO_NAME.test(typed)) || (at < bucketAt && isAmidKorean);
  }
  const name = said.words.find(isName);
  return name && said.takeTyped(name);
};

const zoneName: OrderSlot = (said) => {
  // A new zone is on the Free plan.
  said.take(said.find('plan').find(({ value }) => value === 'free'));
  return takeOne(said, said.find('host').filter(isZone));
};

export const creations: Order[] = [
  {
    recipe: 'r2.create',
    action: 'r2:createBucket',
    needs: 'create|set|new|onboard bucket',
    allows: 'r2 cloudflare',
    mayMention: 'later',
    slots: { name: bucketName },
    without: 'bare',
  },
  {
    recipe: 'zone.create',
    action: 'zone:create',
    needs: 'create|onboard|new|attach zone|cloudflare|onboard',
    allows: 'nameServers planNoun',
    borrows: 'host',
    mayMention: 'later',
    slots: { name: zoneName },
    without: 'bare',
  },
];
