import type { Phrasing } from '#libs/matcher';
import { topics, vocabulary } from '../vocabulary/index.ts';
import { changes } from './changes.ts';
import { orders } from './orders.ts';
import { patterns } from './recipes.ts';

export const phrasing: Phrasing = {
  vocabulary,
  topics,
  marks: 'cloudflare site zone host url',
  patterns,
  changes,
  orders,
};
