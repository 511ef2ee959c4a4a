// The account's Workers and Pages projects, with their deployments, newest first.
import { cycle, seededId, seededUuid } from '../../synthetic/random.ts';
import { DAY, HOUR, timestamp } from '../../synthetic/time.ts';

export const WORKERS = ['api-gateway', 'image-resizer', 'link-shortener', 'nightly-report'];

export interface Worker {
  name: string;
  crons: string[];
  /** The first labels of the Worker's custom domains in example.com. */
  hosts: string[];
  workersDev: boolean;
  deployments: { id: string; created_on: string; [field: string]: unknown }[];
}

export interface Project {
  name: string;
  deployments: {
    id: string;
    created_on: string;
    environment: 'production' | 'preview';
    latest_stage: { name: string; status: string };
    [field: string]: unknown;
  }[];
}

const AUTHORS = ['deploy@example.com', 'ops@example.com', 'web-team@example.org'];
const MESSAGES = ['Raise the timeout', 'Update dependencies', 'Fix a redirect loop', 'Add a health route'];

export function seedWorkers(now: number): Worker[] {
  return WORKERS.map((name, rank) => ({
    name,
    crons: name === 'nightly-report' ? ['0 18 * * *'] : [],
    hosts: name === 'link-shortener' ? ['go'] : [],
    workersDev: name === 'image-resizer',
    deployments: Array.from({ length: Math.ceil(24 / 3 ** rank) }, (_, index) => ({
      id: seededUuid('deployment', name, index),
      created_on: timestamp(now - 3 * HOUR * 7 ** rank - index * 2 * DAY),
      source: 'wrangler',
      strategy: 'percentage',
      author_email: cycle(AUTHORS, index + rank),
      annotations: { 'workers/message': cycle(MESSAGES, index + rank), 'workers/triggered_by': 'upload' },
      versions: [{ version_id: seededUuid('version', name, index), percentage: 100 }],
    })),
  }));
}

export function seedProjects(now: number): Project[] {
  return ['docs-site', 'marketing'].map((name, rank) => ({
    name,
    deployments: Array.from({ length: rank === 0 ? 30 : 4 }, (_, index) => {
      const isPreview = index % 3 === 2;
      const hasFailed = name === 'marketing' ? index === 0 : index === 5;
      const metadata = {
        branch: isPreview ? 'redesign' : 'main',
        commit_hash: seededId(name, index) + seededId(index, name).slice(24),
        commit_message: cycle(MESSAGES, index),
      };
      return {
        id: seededUuid('deployment', name, index),
        project_name: name,
        url: `https://${seededUuid('deployment', name, index).slice(0, 8)}.${name}.pages.example`,
        created_on: timestamp(now - 5 * HOUR * (rank + 1) - index * DAY),
        environment: isPreview ? 'preview' : 'production',
        is_skipped: false,
        latest_stage: hasFailed ? { name: 'build', status: 'failure' } : { name: 'deploy', status: 'success' },
        deployment_trigger: { type: 'github:push', metadata },
      };
    }),
  }));
}
