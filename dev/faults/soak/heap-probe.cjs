// Loaded into a replica by NODE_OPTIONS. On SIGUSR2 it collects all garbage, and prints what is still held.
const { getHeapSpaceStatistics, setFlagsFromString } = require('node:v8');
const { runInNewContext } = require('node:vm');

process.on('SIGUSR2', () => {
  setFlagsFromString('--expose-gc');
  // Twice, since a buffer's bytes are freed only after its wrapper.
  runInNewContext('gc(); gc();');
  // V8 goes on compiling for a long time, and its code is no leak.
  const spaces = getHeapSpaceStatistics().filter(({ space_name }) => !/code|trusted/.test(space_name));
  const held = spaces.reduce((sum, space) => sum + space.space_used_size, process.memoryUsage().external);
  process.stderr.write(`held bytes: ${held}\n`);
});
