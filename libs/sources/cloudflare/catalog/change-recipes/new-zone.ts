import { z } from 'zod';
import { HostName } from '../names.ts';
import { changeRecipe } from './define.ts';

export const createZone = changeRecipe({
  name: 'zone.create',
  example: { en: 'add the zone example.edu', ko: 'example.edu 존 추가해줘' },
  params: z.strictObject({ name: HostName }),
  plan: async (planner, zone) => [await planner.post('/zones', zone)],
});
