import type { Phrasing } from '#libs/matcher';
import { jargon, topics, vocabulary } from '../vocabulary/index.ts';
import { changes } from './changes.ts';
import { orders } from './orders.ts';
import { patterns } from './recipes.ts';

export const phrasing: Phrasing = {
  vocabulary,
  topics,
  marks: 'cloudflare site zone host url',
  jargon,
  patterns,
  changes,
  orders,
};
