import { z } from 'zod';
import { BucketName, bucketsPath } from '../actions/r2.ts';
import { changeRecipe } from './define.ts';

export const createBucket = changeRecipe({
  name: 'r2.create',
  example: { en: 'create an R2 bucket named tmp-uploads', ko: 'tmp-uploads 버킷 생성해줘' },
  params: z.strictObject({ name: BucketName }),
  async plan(planner, bucket) {
    const { id } = await planner.accountById(undefined);
    return [await planner.post(bucketsPath(id), bucket)];
  },
});
