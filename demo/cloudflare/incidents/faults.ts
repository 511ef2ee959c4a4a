// Draws what goes wrong, where, and how badly. Even the smallest fault shows in the figures of the whole zone: it about
// doubles or halves one of them, or moves a rate by some points.
import { FROM_ORIGIN } from '../analytics/traffic-row.ts';
import { logUniform, totalWeight, uniform } from '../../synthetic/distributions.ts';
import { pick, weighted, type Random } from '../../synthetic/random.ts';
import { blockedStatus } from './exchanges.ts';
import type { Page, Population } from './population.ts';
import type { Dimension, Effect, Life, Slice, Symptom, Truth } from './scenario.ts';
import { drawPlace, type Place } from './slices.ts';

export interface Fault extends Pick<Truth, 'slice' | 'implied' | 'side'> {
  effect: Effect;
}

interface Setting {
  random: Random;
  life: Life;
  population: Population;
}

const AT_EDGE: Dimension[] = ['host', 'path', 'dataCentre', 'country', 'asn', 'ip', 'userAgent'];
const AT_ORIGIN: Dimension[] = [...AT_EDGE, 'originIp'];
const DEPTHS = weighted([3, 0], [8, 1], [6, 2], [3, 3]);
const STATUSES = { origin: [500, 502, 503, 504], edge: [520, 521, 522, 523, 524] };

function originShare({ resource: { cacheStatuses } }: Page): number {
  return cacheStatuses.filter((status) => FROM_ORIGIN.has(status)).length / cacheStatuses.length;
}

function pagesBy({ population }: Setting, exposure: (page: Page) => number): Page[] {
  return population.pages
    .map((page) => ({ ...page, weight: page.weight * exposure(page) }))
    .filter(({ weight }) => weight > 0);
}

function place(setting: Setting, pages: Page[], dimensions: Dimension[], minWeight: number, status?: number): Place {
  const { random, population } = setting;
  const depth = Math.max(0, pick(random, DEPTHS) - (status ? 1 : 0));
  const found = drawPlace(random, [pages, population.clients, population.agents], { dimensions, depth, minWeight });
  const ofStatus: Slice = status ? { status: String(status) } : {};
  return { ...found, slice: { ...found.slice, ...ofStatus } };
}

/** Draws the share of a slice that is touched, so that at least `least` of the zone is. One fault in four is total. */
function shareOf(random: Random, { weight }: Place, least: number): number {
  return random() < 0.25 ? 1 : logUniform(random, Math.min(1, least / weight), 1);
}

function errors(setting: Setting): Fault {
  const { random, life } = setting;
  const pages = pagesBy(setting, originShare);
  const side = random() < 0.5 ? 'origin' : 'edge';
  const status = random() < 0.6 ? pick(random, STATUSES[side]) : undefined;
  const least = Math.max(0.03, life.errorRate * totalWeight(pages));
  const where = place(setting, pages, AT_ORIGIN, least, status);
  const statuses = status ? [status] : STATUSES[side];
  return { ...where, side, effect: { kind: 'fail', share: shareOf(random, where, least), statuses } };
}

function surge(setting: Setting): Fault {
  const { random, population } = setting;
  const where = place(setting, population.pages, AT_EDGE, 0, random() < 0.15 ? pick(random, [401, 404]) : undefined);
  return { ...where, effect: { kind: 'add', times: logUniform(random, 1, 20) } };
}

function drop(setting: Setting): Fault {
  const least = 0.45;
  const where = place(setting, setting.population.pages, AT_EDGE, least);
  return { ...where, effect: { kind: 'remove', share: shareOf(setting.random, where, least) } };
}

function latency(setting: Setting): Fault {
  const pages = pagesBy(setting, (page) => originShare(page) * page.slowness);
  const all = totalWeight(pages);
  const where = place(setting, pages, AT_ORIGIN, 0.08 * all);
  const added = logUniform(setting.random, 1, 6);
  return { ...where, effect: { kind: 'slow', times: 1 + (added * all) / where.weight } };
}

function cache(setting: Setting): Fault {
  const { random } = setting;
  const pages = pagesBy(setting, (page) => 1 - originShare(page));
  const least = Math.max(0.1, 0.3 * totalWeight(pages));
  const where = place(setting, pages, AT_EDGE, least);
  const cacheStatus = pick(random, ['miss', 'bypass', 'dynamic']);
  return { ...where, effect: { kind: 'uncache', share: shareOf(random, where, least), cacheStatus } };
}

/** Either an attack that the firewall stops, or a rule that stops ordinary visitors. */
function blocks(setting: Setting): Fault {
  const { random, life, population } = setting;
  const least = Math.max(0.04, life.probeRate);
  const isAttack = random() < 0.6;
  const where = place(setting, population.pages, AT_EDGE, isAttack ? 0 : least);
  const service = pick(random, ['firewallManaged', 'ratelimit', 'l7ddos']);
  const blockedBy = isAttack ? service : 'firewallCustom';
  const effect: Effect = isAttack
    ? { kind: 'add', times: logUniform(random, least, uniform(random, 0.2, 0.5)), blockedBy }
    : { kind: 'block', share: shareOf(random, where, least) };
  const status = String(blockedStatus(blockedBy));
  return { ...where, effect, implied: { ...where.implied, status } };
}

export const FAULTS: Record<Symptom, (setting: Setting) => Fault> = { errors, surge, drop, latency, cache, blocks };
