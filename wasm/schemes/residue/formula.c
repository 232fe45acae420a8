#include "schemes/residue/formula.h"

#include <string.h>

#include "base/declassify.h"
#include "bignum/euclid.h"
#include "bignum/power.h"
#include "schemes/residue/small_log.h"

enum { FORMULA, TABLES, FIRST_INPUT };
enum { SPACE_COUNT = 4 };

// An instruction, with its operands found.
typedef struct {
  const uint32_t *n;
  natural out, in[5];
  size_t out_bits, second_bits;
  arena scratch;
} step;

static void fill_random(natural out, random_stream *stream) {
  for (size_t first = 0; first < out.count; first += RANDOM_BLOCK_WORDS) {
    uint32_t block[RANDOM_BLOCK_WORDS];
    random_block(block, stream);
    memcpy(&out.words[first], block, MIN(RANDOM_BLOCK_WORDS, out.count - first) * sizeof *block);
  }
}

static status transfer(opcode code, const step *s, const chunk *work, random_stream *stream) {
  const size_t at = s->n[1] + (work->first * s->n[2]);
  const size_t length = DIVIDE_UP(s->out_bits, 8);
  if (code == OP_READ || code == OP_READ_LITTLE) {
    const uint8_t *bytes = (const uint8_t *)chunk_input(work, FIRST_INPUT + s->n[0]) + at;
    if (code == OP_READ) {
      natural_from_bytes(s->out, bytes, length);
    } else {
      memcpy(s->out.words, bytes, length);
    }
  } else if (code == OP_WRITE) {
    natural_to_bytes((uint8_t *)chunk_output(work) + at, s->n[0], s->in[0]);
  } else if (code == OP_RANDOM) {
    fill_random(s->out, stream);
  } else if (DECLASSIFIED(s->in[0].words[0] == 0)) { // the status reveals this anyway
    return (status)s->n[0];
  }
  return STATUS_OK;
}

static void on_naturals(opcode code, const step *s) {
  const natural out = s->out, a = s->in[0], b = s->in[1];
  switch (code) {
  case OP_ADD: natural_add(out, a, b); break;
  case OP_SUB: natural_sub(out, a, b); break;
  case OP_MUL: natural_mul(out, a, b); break;
  case OP_SLICE: natural_shift_right(out, a, s->n[0]); break;
  case OP_IS_BELOW: out.words[0] = natural_is_below(a, b); break;
  case OP_IS_EQUAL: out.words[0] = natural_is_equal(a, b); break;
  default: natural_select(out, mask_from_bit(a.words[0]), b, s->in[2]);
  }
}

static void in_ring(opcode code, const step *s) {
  const ring *r = (const ring *)s->in[0].words;
  const residue *a = s->in[1].words;
  residue *out = s->out.words;
  switch (code) {
  case OP_ENTER: ring_enter(out, r, s->in[1], s->second_bits, s->scratch); break;
  case OP_LEAVE: ring_leave(s->out, r, a, s->scratch); break;
  case OP_PRODUCT: ring_mul(out, r, a, s->in[2].words, s->scratch); break;
  case OP_POWER: ring_power(out, r, a, s->in[2], s->n[0], s->scratch); break;
  case OP_COMB: comb_build(out, r, a, s->n[0], s->scratch); break;
  case OP_COMB_POWER: comb_power(out, r, a, s->in[2], s->n[0], s->scratch); break;
  default: ring_square_times(out, r, a, s->n[0], s->scratch);
  }
}

static store store_in(natural words) {
  return store_over(words.words, words.count * sizeof(uint32_t));
}

// Runs one of a formula's variable-time instructions.
static status in_vartime(opcode code, const step *s) {
  const natural out = s->out, a = s->in[0], b = s->in[1];
  const ring *r = (const ring *)a.words;
  switch (code) {
  case OP_QUOTIENT_VARTIME: natural_divide_vartime(out, (natural){0}, a, b, s->scratch); break;
  case OP_REMAINDER_VARTIME: natural_divide_vartime((natural){0}, out, a, b, s->scratch); break;
  case OP_GCD_VARTIME: natural_gcd_vartime(out, a, b, s->scratch); break;
  case OP_INVERSE_VARTIME: natural_invert_vartime(out, a, b, s->scratch); break;
  case OP_JACOBI_VARTIME: out.words[0] = 1 + natural_jacobi_vartime(a, b, s->scratch); break;
  case OP_RING_VARTIME: ring_init_vartime((ring *)out.words, a, s->scratch); break;
  case OP_SQUARE_RING_VARTIME: ring_init_square_vartime((ring *)out.words, a, s->scratch); break;
  case OP_BABIES_VARTIME:
    return small_log_fill_vartime(store_in(out), r, b.words, s->n[0], s->scratch);
  default: {
    const small_log table = {r, s->in[2].words, s->in[3].words, store_in(s->in[4]), s->n[0]};
    return small_log_search_vartime(out, &table, b.words, s->n[1], s->scratch);
  }
  }
  return STATUS_OK;
}

static natural find(uint8_t *const spaces[SPACE_COUNT], operand o) {
  const uint32_t space = o.place % SPACE_COUNT;
  return (natural){(uint32_t *)(spaces[space] + (o.place - space)), words_for(o.bits)};
}

status formula_evaluate(chunk *work) {
  const formula *f = chunk_input(work, FORMULA);
  uint8_t *const spaces[SPACE_COUNT] = {
      [IN_REGISTERS] = arena_take(&work->scratch, f->register_bytes),
      [IN_FORMULA] = (uint8_t *)f,
      [IN_TABLES] = (uint8_t *)chunk_input(work, TABLES),
      [IN_OUTPUT] = chunk_output(work),
  };
  random_stream stream = chunk_random(work, 0);

  for (const instruction *next = f->instructions; next < f->instructions + f->length; next++) {
    const opcode code = next->opcode;
    step s = {.n = next->numbers, .out = find(spaces, next->out), .scratch = work->scratch};
    s.out_bits = next->out.bits;
    s.second_bits = next->in[1].bits;
    for (size_t i = 0; i < 5; i++) {
      s.in[i] = find(spaces, next->in[i]);
    }
    if (code < OP_ADD) {
      RETURN_IF_FAILED(transfer(code, &s, work, &stream));
    } else if (code < OP_ENTER) {
      on_naturals(code, &s);
    } else if (code < OP_QUOTIENT_VARTIME) {
      in_ring(code, &s);
    } else {
      RETURN_IF_FAILED(in_vartime(code, &s));
    }
    natural_truncate(s.out, s.out_bits);
  }
  return STATUS_OK;
}
