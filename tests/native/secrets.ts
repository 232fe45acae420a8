// Which bytes of a job are secret. The seed of any job that is named here is too.
const whole = (view) => [[0, view.length]];

/** Precomputed zeros hide plaintexts. A slot's first byte is its form. */
const slots = (view, count) =>
  Array.from({ length: count }, (_, i) => [1 + (i * view.length) / count, view.length / count - 1]);

/** For each operation, its inputs by their places, and `output` where it works in place. */
const TUPLES = { scale: { 1: whole }, dot: { 1: whole } };
const KEYS = {
  generate_secret: {},
  derive_public: { 1: whole },
  encrypt: { 4: whole, 5: whole },
  rerandomize: {},
  add_plain: { 5: whole },
  spend_zero: { 4: slots, 5: whole },
  unmask: { 0: whole },
};
const ELGAMAL = {
  ...TUPLES,
  ...KEYS,
  commit: { 1: whole },
  respond: { 1: whole, output: whole },
  random_scalars: {},
  scalar_dot: { 0: whole, 1: whole },
  products: { 3: whole, 4: whole },
  point_dot: { 1: whole },
};
const ON_CURVES = { ...ELGAMAL, blind: {}, add_plain: KEYS.spend_zero };
const VECTORS = { dot_parts: { 1: whole }, add_vectors: { 0: whole, 1: whole } };
/** Input 0 is the prover, and input 1 the factors or masks that it last gave. */
const ARGUMENT = {
  ...VECTORS,
  argument_cross: { 0: whole },
  argument_fold_scalars: { 0: whole, 1: whole },
  argument_mask: { 0: whole },
  argument_respond: { 0: whole, 1: whole },
};
const PAYMENTS = { ...ARGUMENT, range_begin: { 2: whole }, sign: { 2: whole } };
const AGGREGATE = {
  ...ARGUMENT,
  random_scalars: {},
  products: ELGAMAL.products,
  aggregate_solve: { 1: whole },
  aggregate_invert: { 1: whole },
  aggregate_link: { 1: whole, 3: whole },
};
const ELEMENTWISE = {
  add_each: { 0: whole, 1: whole, 2: whole },
  sum_parts: { 0: whole, 1: whole },
  multiply_each: { 1: whole },
  add_multiples: { 1: whole, 2: whole, 3: whole },
  random_scalars: {},
  random_signs: {},
  multiply_add: { 0: whole, 1: whole, 2: whole },
  inner_product: { 0: whole, 1: whole },
};
/** Input 1 is the seed of all the prover's randomness. */
const SHUFFLE = {
  ...VECTORS,
  sort_records: { 0: whole },
  shuffle_refresh: { 1: whole },
  shuffle_unpack: { 1: whole, 2: whole },
  shuffle_commit: { 1: whole, 3: whole },
  shuffle_challenges: { 1: whole },
  shuffle_accumulate: { 1: whole, 3: whole, 4: whole },
  shuffle_chain: { 1: whole, 4: whole },
  shuffle_announce: { 1: whole, 4: whole },
  shuffle_respond_rows: { 1: whole, 3: whole },
  shuffle_respond_totals: { 1: whole, 3: whole },
};

export const SECRETS = {
  'elgamal-secp256k1': { ...ON_CURVES, embed: { 0: whole, 1: whole } },
  'elgamal-ristretto255': ON_CURVES,
  'elgamal-modp': ELGAMAL,
  'bgn-bls12-381': {
    ...KEYS,
    scale: { 5: whole },
    dot: { 5: whole },
    unmask_product: { 0: whole },
  },
  'joint-secp256k1': { ...ELEMENTWISE, ...SHUFFLE },
  'linear-secp256k1': { scale_each: { 1: whole } },
  'linear-ristretto255': { scale_each: { 1: whole } },
  'payments-secp256k1': PAYMENTS,
  'payments-ristretto255': PAYMENTS,
  'range-secp256k1': AGGREGATE,
  'range-ristretto255': AGGREGATE,
  'residue-rings': { dot: { 3: whole }, evaluate: {} },
};

// As in wasm/schemes/residue/formula.h.
const [HEADER_WORDS, INSTRUCTION_WORDS] = [4, 16];
const [OP_READ_LITTLE, OP_ENTER, OP_QUOTIENT_VARTIME] = [1, 12, 19];
const [IN_FORMULA, IN_TABLES, SPACE_COUNT] = [1, 2, 4];
const RING_SIZES_BYTES = 16;

/**
 * In a formula, everything is secret but sizes and what leads to a `vartime` instruction: every
 * other constant, modulus, table and input.
 */
function formulaSecrets([formula, tables, ...inputs]) {
  const words = new Uint32Array(formula.slice().buffer);
  const [publicPlaces, publicInputs, constants] = [new Set(), new Set(), new Map()];
  for (let index = words[0] - 1; index >= 0; index--) {
    const at = HEADER_WORDS + index * INSTRUCTION_WORDS;
    const [opcode, input, , , out, outBits, ...operands] = words.subarray(
      at,
      at + INSTRUCTION_WORDS,
    );
    const isNeeded = outBits > 0 && publicPlaces.delete(out);
    const isPublic = isNeeded || opcode >= OP_QUOTIENT_VARTIME;
    if (isPublic && opcode <= OP_READ_LITTLE) publicInputs.add(inputs[input]);
    for (let i = 0; i < operands.length; i += 2) {
      const [place, bits] = operands.slice(i);
      if (isPublic && bits > 0) publicPlaces.add(place);
      const skipped = i === 0 && opcode >= OP_ENTER ? RING_SIZES_BYTES : 0;
      if (place % SPACE_COUNT === IN_FORMULA)
        constants.set(place, [place - IN_FORMULA + skipped, 4 * Math.ceil(bits / 32) - skipped]);
    }
  }
  for (const place of publicPlaces) constants.delete(place);
  const hasPublicTables = [...publicPlaces].some((place) => place % SPACE_COUNT === IN_TABLES);
  const secretViews = [hasPublicTables ? undefined : tables, ...inputs].filter(
    (view) => view && !publicInputs.has(view),
  );
  return new Map([
    [formula, [...constants.values()]],
    ...secretViews.map((view) => [view, whole(view)]),
  ]);
}

/** The start and length of each secret stretch of each buffer, or nothing for a public job. */
export function secretsOf(module, operation, count, [output, ...inputs]) {
  const places = SECRETS[module]?.[operation];
  if (!places) return undefined;
  if (operation === 'evaluate') return formulaSecrets(inputs);
  const secrets = new Map();
  for (const [place, stretchesOf] of Object.entries(places)) {
    const view = place === 'output' ? output : inputs[place];
    if (view) secrets.set(view, stretchesOf(view, count));
  }
  return secrets;
}
