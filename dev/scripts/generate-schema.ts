import { writeFileSync } from 'node:fs';
import { shipped } from '#libs/base';
import { editorSchema } from '#libs/config';
import { catalogs } from '#libs/sources';

writeFileSync(shipped('opsgate.schema.json'), `${JSON.stringify(editorSchema(catalogs), null, 2)}\n`);
