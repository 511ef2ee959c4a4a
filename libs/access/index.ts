// API keys, their roles and their revocation. Ingest issues and checks keys, and the audit service checks them too.
export {
  AgentTool,
  createApiKeys,
  keyAsker,
  keyDigest,
  isAdmin,
  isSender,
  newKeySchema,
  Role,
  type ApiKey,
  type ApiKeys,
} from './api-keys.ts';
