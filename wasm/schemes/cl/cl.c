#include "schemes/cl/cl.h"

#include "groups/classgroup/compose.h"
#include "groups/classgroup/easy.h"
#include "groups/classgroup/encoding.h"
#include "groups/classgroup/powers.h"

// KEY is a list of numbers: those of orders.h, 1 if the variant is compact, the bits of r
// in an encryption and in a rerandomization, g and psi(h).
// COMBS is optional. The operands that each operation lists follow them. Ciphertexts are
// slots (ts/core/ciphertext.ts), and numbers come in lists whose items are all as long.
enum { KEY, COMBS, FIRST, SECOND };

enum { HALVES = 2, SUM_GRAIN = 32 };

typedef struct {
  orders orders;
  const class_group *groups[HALVES];
  coefficients bases[HALVES];
  size_t nonce_bits, full_bits;
  size_t slot_bytes;
} cl_key;

// The work on one half of a ciphertext. Each half is an item of the job, so that two threads can
// share a ciphertext.
typedef struct {
  const chunk *work;
  const cl_key *key;
  const class_group *group;
  size_t item, half;
  form *result;
  bool is_compressed; // how the result is to be written
  arena scratch;
} half_call;

static void read_key(cl_key *key, const chunk *work) {
  const uint32_t *cursor = chunk_input(work, KEY);
  orders_read(&key->orders, &cursor);
  key->groups[0] = z_is_one(z_read(&cursor)) ? &key->orders.maximal : &key->orders.suborder;
  key->groups[1] = &key->orders.suborder;
  key->nonce_bits = natural_word(z_read(&cursor).abs, 0);
  key->full_bits = natural_word(z_read(&cursor).abs, 0);
  key->slot_bytes = 1;
  for (size_t half = 0; half < HALVES; half++) {
    key->bases[half] = coefficients_read(&cursor);
    key->slot_bytes += form_encoded_bytes(key->groups[half], false);
  }
}

static zint number_at(const chunk *work, size_t input, size_t item) {
  const uint32_t *cursor = chunk_input(work, input);
  cursor += item * (1 + (*cursor / 2));
  return z_read(&cursor);
}

static size_t offset_in_slot(const cl_key *key, size_t half, bool is_compressed) {
  return 1 + (half * form_encoded_bytes(key->groups[0], is_compressed));
}

// Every form from outside passes through here.
static status read_half(form *out, const chunk *work, const cl_key *key, size_t input, size_t item,
                        size_t half, arena scratch) {
  const uint8_t *slot = (const uint8_t *)chunk_input(work, input) + (item * key->slot_bytes);
  const class_group *group = key->groups[half];
  const bool is_compressed = slot[0] != 0;
  const uint8_t *bytes = slot + offset_in_slot(key, half, is_compressed);
  const bool is_valid = form_decode(out, group, bytes, is_compressed, scratch) &&
                        form_passes_for_square(&key->orders, group, out, scratch);
  return is_valid ? STATUS_OK : STATUS_INVALID_CIPHERTEXT;
}

static void write_half(const chunk *work, const cl_key *key, size_t item, size_t half,
                       const form *x, bool is_compressed, arena scratch) {
  uint8_t *slot = (uint8_t *)chunk_output(work) + (item * key->slot_bytes);
  if (half == 0) {
    slot[0] = is_compressed;
  }
  form_encode(slot + offset_in_slot(key, half, is_compressed), key->groups[half], x, is_compressed,
              scratch);
}

static status read_operand(form *out, const half_call *c, size_t input) {
  return read_half(out, c->work, c->key, input, c->item, c->half, c->scratch);
}

static form *comb_of(const void *combs, const cl_key *key, size_t half) {
  return form_at(key->groups[0], combs, half * FORM_COMB_SIZE);
}

// g^r or psi(h)^r, for an r that is not negative.
static void mask_with(form *out, const half_call *c, zint r) {
  const void *combs = chunk_input(c->work, COMBS);
  if (combs != NULL) {
    form_comb_power_vartime(out, c->group, comb_of(combs, c->key, c->half), r.abs,
                            c->key->nonce_bits, c->scratch);
  } else {
    form_reduce_vartime(out, c->key->bases[c->half], c->scratch);
    form_power_vartime(out, c->group, out, r, c->scratch);
  }
}

// Both halves draw the same r, from the stream of their ciphertext.
static void fresh_mask(form *out, half_call *c, size_t bits) {
  const size_t blocks = DIVIDE_UP(words_for(bits), RANDOM_BLOCK_WORDS);
  const natural r = natural_take(&c->scratch, blocks * RANDOM_BLOCK_WORDS);
  random_stream stream = chunk_random(c->work, 0);
  stream.item = (uint32_t)c->item;
  for (size_t block = 0; block < blocks; block++) {
    random_block(r.words + (block * RANDOM_BLOCK_WORDS), &stream);
  }
  natural_truncate(r, bits);
  mask_with(out, c, z_from(r));
}

static status times_plaintext(half_call *c, size_t input) {
  if (c->half == 1 && chunk_input(c->work, input) != NULL) {
    form *power = forms_take(c->group, &c->scratch, 1);
    easy_power_vartime(power, &c->key->orders, number_at(c->work, input, c->item), c->scratch);
    form_compose_vartime(c->result, c->result, power, c->scratch);
  }
  return STATUS_OK;
}

// (plaintexts, or nothing for zeros)
static status encrypt(half_call *c) {
  fresh_mask(c->result, c, c->key->nonce_bits);
  return times_plaintext(c, FIRST);
}

// (plaintexts, the r of each)
static status encrypt_with(half_call *c) {
  mask_with(c->result, c, number_at(c->work, SECOND, c->item));
  return times_plaintext(c, FIRST);
}

// (ciphertexts)
static status rerandomize(half_call *c) {
  form *mask = forms_take(c->group, &c->scratch, 1);
  RETURN_IF_FAILED(read_operand(c->result, c, FIRST));
  fresh_mask(mask, c, c->key->full_bits);
  form_compose_vartime(c->result, c->result, mask, c->scratch);
  return STATUS_OK;
}

// (ciphertexts, plaintexts)
static status add_plain(half_call *c) {
  RETURN_IF_FAILED(read_operand(c->result, c, FIRST));
  return times_plaintext(c, SECOND);
}

// (ciphertexts, a byte that is 1 to compress them)
static status recode(half_call *c) {
  c->is_compressed = *(const uint8_t *)chunk_input(c->work, SECOND) != 0;
  return read_operand(c->result, c, FIRST);
}

static status combine_two(half_call *c, void law(form *, const form *, const form *, arena)) {
  form *other = forms_take(c->group, &c->scratch, 1);
  RETURN_IF_FAILED(read_operand(c->result, c, FIRST));
  RETURN_IF_FAILED(read_operand(other, c, SECOND));
  law(c->result, c->result, other, c->scratch);
  return STATUS_OK;
}

// (ciphertexts, ciphertexts)
static status add(half_call *c) { return combine_two(c, form_compose_vartime); }
static status subtract(half_call *c) { return combine_two(c, form_divide_vartime); }

// (ciphertexts)
static status negate(half_call *c) {
  RETURN_IF_FAILED(read_operand(c->result, c, FIRST));
  form_invert(c->result, c->group, c->result);
  return STATUS_OK;
}

// (ciphertexts, weights)
static status scale(half_call *c) {
  RETURN_IF_FAILED(read_operand(c->result, c, FIRST));
  form_power_vartime(c->result, c->group, c->result, number_at(c->work, SECOND, c->item),
                     c->scratch);
  return STATUS_OK;
}

NEVER_INLINE static status run_half(chunk *work, status compute(half_call *)) {
  cl_key key;
  read_key(&key, work);
  half_call c = {work, &key, .item = work->first / HALVES, .half = work->first % HALVES,
                 .scratch = work->scratch};
  c.group = key.groups[c.half];
  c.result = forms_take(c.group, &c.scratch, 1);
  RETURN_IF_FAILED(compute(&c));
  write_half(work, &key, c.item, work->first % HALVES, c.result, c.is_compressed, c.scratch);
  return STATUS_OK;
}

#define BY_HALVES(name)                                                                            \
  static status name##_half(chunk *work) { return run_half(work, name); }

BY_HALVES(encrypt)
BY_HALVES(encrypt_with)
BY_HALVES(rerandomize)
BY_HALVES(add_plain)
BY_HALVES(recode)
BY_HALVES(add)
BY_HALVES(subtract)
BY_HALVES(negate)
BY_HALVES(scale)

// () -> the combs of both bases; an item is one of them
static status build_combs(chunk *work) {
  cl_key key;
  read_key(&key, work);
  const class_group *group = key.groups[work->first];
  form *base = forms_take(group, &work->scratch, 1);
  form_reduce_vartime(base, key.bases[work->first], work->scratch);
  form_comb_build(comb_of(chunk_output(work), &key, work->first), group, base, key.nonce_bits,
                  work->scratch);
  return STATUS_OK;
}

// (ciphertexts, weights or nothing) -> a ciphertext for each chunk
static status total(chunk *work) {
  cl_key key;
  read_key(&key, work);
  const bool has_weights = chunk_input(work, SECOND) != NULL;
  // Without weights, each term goes into the first place as soon as it is read into the second.
  const size_t places = has_weights ? work->count : 2;
  zint *weights = ARENA_ARRAY(&work->scratch, zint, places);
  form *terms[HALVES];
  for (size_t half = 0; half < HALVES; half++) {
    terms[half] = forms_take(key.groups[half], &work->scratch, places);
  }
  for (size_t i = 0; i < work->count; i++) {
    work->failed = i;
    for (size_t half = 0; half < HALVES; half++) {
      form *term = form_at(key.groups[half], terms[half], MIN(i, places - 1));
      RETURN_IF_FAILED(read_half(term, work, &key, FIRST, work->first + i, half, work->scratch));
      if (!has_weights && i > 0) {
        form_compose_vartime(terms[half], terms[half], term, work->scratch);
      }
    }
    if (has_weights) {
      weights[i] = number_at(work, SECOND, work->first + i);
    }
  }
  for (size_t half = 0; half < HALVES; half++) {
    if (has_weights) {
      form_multi_power_vartime(terms[half], key.groups[half], terms[half], weights, work->count,
                               work->scratch);
    }
    write_half(work, &key, work->first / work->job->operation->grain, half, terms[half], false,
               work->scratch);
  }
  return STATUS_OK;
}

// (ciphertexts, x) -> each plaintext below M, big-endian in as many words as M has
static status decrypt(chunk *work) {
  cl_key key;
  read_key(&key, work);
  const orders *o = &key.orders;
  form *mask = forms_take(&o->suborder, &work->scratch, 1);
  form *masked = forms_take(&o->suborder, &work->scratch, 1);
  const natural m = natural_take(&work->scratch, o->modulus.abs.count);
  RETURN_IF_FAILED(read_half(mask, work, &key, FIRST, work->first, 0, work->scratch));
  RETURN_IF_FAILED(read_half(masked, work, &key, FIRST, work->first, 1, work->scratch));
  form_power_vartime(mask, key.groups[0], mask, number_at(work, SECOND, 0), work->scratch);
  if (key.groups[0] == &o->maximal) {
    form_to_suborder_vartime(mask, o, mask, work->scratch);
  }
  form_divide_vartime(masked, masked, mask, work->scratch);
  if (!easy_logarithm_vartime(m, o, masked, work->scratch)) {
    return STATUS_INVALID_CIPHERTEXT;
  }
  const size_t length = m.count * sizeof *m.words;
  natural_to_bytes((uint8_t *)chunk_output(work) + (work->first * length), length, m);
  return STATUS_OK;
}

const operation cl_operations[] = {
    {"encrypt", 1, encrypt_half, RANDOM},
    {"encrypt_with", 1, encrypt_with_half, DETERMINISTIC},
    {"rerandomize", 1, rerandomize_half, RANDOM},
    {"add_plain", 1, add_plain_half, DETERMINISTIC},
    {"recode", 1, recode_half, DETERMINISTIC},
    {"add", 1, add_half, DETERMINISTIC},
    {"subtract", 1, subtract_half, DETERMINISTIC},
    {"negate", 1, negate_half, DETERMINISTIC},
    {"scale", 1, scale_half, DETERMINISTIC},
    {"combs", 1, build_combs, DETERMINISTIC},
    {"sum", SUM_GRAIN, total, DETERMINISTIC},
    {"dot", POWERS_MAX_BASES, total, DETERMINISTIC},
    {"decrypt", 1, decrypt, DETERMINISTIC},
    {0},
};
