// How people talk about Cloudflare. The vocabulary maps words to concepts, and patterns map concepts to recipes.
import type { Phrasing } from '#libs/understanding';
import { changes } from './changes.ts';
import { orders } from './orders/index.ts';
import { patterns } from './questions.ts';
import { jargon, topics, vocabulary } from './vocabulary/index.ts';

export const phrasing: Phrasing = {
  vocabulary,
  topics,
  marks: 'cloudflare site zone host url',
  scope: { zone: 'zone parent' },
  jargon,
  patterns,
  unfiltered: [
    'zone.overview',
    'traffic.total',
    'traffic.over_time',
    'traffic.top_zones',
    'traffic.top_countries',
    'traffic.top_paths',
    'traffic.status_codes',
  ],
  suggestions: [
    {
      needs: 'symptom|error zone|site|host',
      recipes: ['traffic.errors_by_host', 'traffic.over_time', 'zone.overview'],
    },
  ],
  changes,
  orders,
};
