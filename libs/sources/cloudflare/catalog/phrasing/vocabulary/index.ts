import type { Vocabulary } from '#libs/understanding';
import { configuration } from './configuration.ts';
import { dns } from './dns.ts';
import { traffic } from './traffic.ts';

export const vocabulary: Vocabulary = { ...configuration, ...dns, ...traffic };

/** The concepts that put a message under each knowledge sheet. */
export const topics = {
  dns: 'dns ip record recordType resolves points proxy ttl priority apex dnsDetail nameserver',
  zone: 'sites zones settings zoneSetting zoneState nameserver product',
  cache: 'cache saved cached fromCache cacheDetail purge purged',
  ssl: 'ssl sslLevel certificate sslDetail',
  rules: 'rule ruleFamily',
  r2: 'r2 bucket buckets objects customDomain',
  analytics: 'traffic requests bytes visitors country page statusCode serverError trafficDetail queries',
  waf: 'waf ip blocked block wafDetail',
  audit: 'audit changed who',
  gateway: 'shadowMcp mcpPortal',
};

/** The concepts whose meaning a newcomer may ask. */
export const jargon = `dns record recordType dnsDetail nameserver apex proxy ssl sslLevel sslDetail mode value certificate
  cache cacheDetail rule ruleFamily redirect zoneSetting site origin waf r2 bucket`;
