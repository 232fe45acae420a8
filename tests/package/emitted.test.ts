// The WebAssembly that Vite emits for a page. It emits every file that the page's imports name.
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'vite';
import { expect, it } from 'vitest';
import { ROOT, scratchFolder } from '../support/helpers.js';

const root = scratchFolder();
mkdirSync(join(root, 'node_modules'));
symlinkSync(ROOT, join(root, 'node_modules/blindsum'));

/** The modules and tables of a page that uses these imports, by name. */
async function emittedFor(imports, experimental = {}) {
  const input = join(root, 'page.js');
  const lines = Object.entries(imports).map(
    ([entry, name], at) => `import { ${name} as _${at} } from '${entry}'; console.log(_${at});`,
  );
  writeFileSync(input, lines.join('\n'));
  const { output } = await build({
    root,
    configFile: false,
    logLevel: 'error',
    build: { write: false, minify: false, rolldownOptions: { input, experimental } },
  });
  const files = output.filter(({ fileName }) => /\.(wasm|table)$/.test(fileName));
  return [...new Set(files.map(({ names }) => basename(names[0]).split('.')[0]))].sort();
}

const GROUPS = ['modp', 'ristretto255', 'secp256k1'];
const ELGAMAL = ['dlog', 'elgamal'].flatMap((job) => GROUPS.map((group) => `${job}-${group}`));

it.each([
  ['blindsum/elgamal', ELGAMAL],
  ['blindsum/twisted-elgamal', ELGAMAL],
  ['blindsum/paillier', ['residue-rings']],
])('emits for %s only the modules that its keys can use', async (entry, modules) => {
  expect(await emittedFor({ [entry]: 'generateKeys' })).toEqual(modules);
});

it.each(['secp256k1', 'ristretto255'])('emits the ready table of %s alone', async (group) => {
  const emitted = await emittedFor({ [`blindsum/tables/${group}`]: 'loadTable' });
  expect(emitted.filter((name) => !name.startsWith('dlog-'))).toEqual([group]);
});

it('emits only the module of rings for signatures', async () => {
  const emitted = await emittedFor({ 'blindsum/signatures': 'generateSigningKeys' });
  expect(emitted).toEqual(['residue-rings']);
});

it("emits no more for the root entry's helpers, with the option of the guide", async () => {
  const imports = { blindsum: 'toText', 'blindsum/elgamal': 'generateKeys' };
  expect(await emittedFor(imports, { lazyBarrel: true })).toEqual(ELGAMAL);
});
