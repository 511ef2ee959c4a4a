// Loaded into a replica by NODE_OPTIONS. On SIGUSR2 it collects all garbage, and prints what is still held.
const { setFlagsFromString } = require('node:v8');
const { runInNewContext } = require('node:vm');

process.on('SIGUSR2', () => {
  setFlagsFromString('--expose-gc');
  // Twice, since a buffer's bytes are freed only after its wrapper.
  runInNewContext('gc(); gc();');
  const { heapUsed, external } = process.memoryUsage();
  process.stderr.write(`held bytes: ${heapUsed + external}\n`);
});
