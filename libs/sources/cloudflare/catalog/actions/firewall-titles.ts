// A block and a rate limit in one line, for a card or a button.
import { counted, type Phrase } from '#libs/base';
import { sayCountry } from '../countries.ts';
import { readableName } from '../kit/wording.ts';
import type { BlockArgs, RateLimitArgs } from './firewall.ts';
import type { Place } from './place.ts';

const VERBS = { block: { en: 'Block', ko: '차단' }, challenge: { en: 'Challenge', ko: '챌린지' } };

function sayPlace(zone: string, { hosts = [zone], path }: Place): Phrase {
  const names = hosts.map(readableName).join(', ');
  return path ? { en: `at ${path} on ${names}`, ko: `${names}의 ${path}` } : { en: `on ${names}`, ko: names };
}

function sayVisitor({ by, value }: BlockArgs): Phrase {
  if (by === 'userAgent') return { en: `user agents containing “${value}”`, ko: `“${value}” 포함 유저 에이전트` };
  if (by === 'country') return { en: `visitors from ${sayCountry(value).en}`, ko: `${sayCountry(value).ko} 방문자` };
  const name = by === 'asn' ? `AS${value}` : value;
  return { en: name, ko: name };
}

export function sayBlock(zone: string, args: BlockArgs): Phrase {
  const [verb, visitor, place] = [VERBS[args.mode], sayVisitor(args), sayPlace(zone, args)];
  return { en: `${verb.en} ${visitor.en} ${place.en}`, ko: `${place.ko}에서 ${visitor.ko} ${verb.ko}` };
}

export function sayRate(requests: number, seconds: number): Phrase {
  return {
    en: `${counted(requests, 'request')} per ${seconds === 1 ? 'second' : counted(seconds, 'second')}`,
    ko: `${seconds}초에 ${requests.toLocaleString('en')}회`,
  };
}

export function sayRateLimit(zone: string, args: RateLimitArgs): Phrase {
  const [place, rate] = [sayPlace(zone, args), sayRate(args.requests, args.perSeconds)];
  const excess = args.mode === 'challenge' ? { en: ', then challenge', ko: ', 초과 시 챌린지' } : { en: '', ko: '' };
  return {
    en: `Limit each address to ${rate.en} ${place.en}${excess.en}`,
    ko: `${place.ko} 요청을 주소당 ${rate.ko}로 제한${excess.ko}`,
  };
}
