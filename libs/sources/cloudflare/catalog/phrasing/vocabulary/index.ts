import { conceptChecks, type Concept, type ConceptIn } from '#libs/understanding';
import { configuration } from './configuration.ts';
import { dns } from './dns.ts';
import { reports } from './reports.ts';
import { traffic } from './traffic.ts';

export const vocabulary = { ...configuration, ...dns, ...reports, ...traffic };
export const { isAny, changeRule } = conceptChecks<Concept | ConceptIn<typeof vocabulary>>();

/** For each knowledge sheet, the concepts that make the sheet relevant to a message. */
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

/** The technical concepts that a newcomer may ask to have explained. */
export const jargon = `dns record recordType dnsDetail nameserver apex proxy ssl sslLevel sslDetail mode value certificate
  cache cacheDetail rule ruleFamily redirect zoneSetting site origin waf r2 bucket`;
