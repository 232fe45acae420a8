#include "schemes/residue/totals.h"

#include "bignum/euclid.h"
#include "bignum/power.h"
#include "schemes/matrix.h"

enum { RING, SHAPE, CIPHERTEXTS, WEIGHTS, MATRIX };
enum { TABLES = CIPHERTEXTS };
enum { BATCH_BYTES = 192 * 1024 };

// One part of every ciphertext in a chunk.
typedef struct {
  chunk *work;
  const ring *ring;
  const totals_shape *shape;
  size_t part;
  natural value; // room for one
} column;

static size_t part_bytes(const column *c) { return DIVIDE_UP(c->ring->bits, 8); }

static size_t place_of(const column *c, size_t slot) {
  return (slot * (1 + (c->shape->width * part_bytes(c)))) + 1 + (c->part * part_bytes(c));
}

// The helpers are kept out of line, since every page that encrypts over a ring downloads this file.
NEVER_INLINE static column first_column(chunk *work) {
  const ring *r = chunk_input(work, RING);
  return (column){work, r, chunk_input(work, SHAPE), 0,
                  natural_take(&work->scratch, words_for(r->bits))};
}

// Writes `value` to a slot of the output.
NEVER_INLINE static void store(const column *c, size_t slot) {
  natural_to_bytes((uint8_t *)chunk_output(c->work) + place_of(c, slot), part_bytes(c), c->value);
}

// Loads `value`, and tells whether it is below the modulus.
NEVER_INLINE static bool load(const column *c, size_t item) {
  const uint8_t *slots = chunk_input(c->work, CIPHERTEXTS);
  natural_from_bytes(c->value, slots + place_of(c, c->work->first + item), part_bytes(c));
  return natural_is_below(c->value, ring_modulus(c->ring)) != 0;
}

// Checks by the Jacobi symbol that a ciphertext is in its scheme's group.
NEVER_INLINE static bool is_member_vartime(const column *c, arena scratch) {
  const int symbol = natural_jacobi_vartime(c->value, ring_modulus(c->ring), scratch);
  return c->shape->needs_jacobi ? symbol == 1 : symbol != 0;
}

NEVER_INLINE static status find_invalid_item(const column *c, arena scratch) {
  size_t item = 0;
  while (item + 1 < c->work->count && load(c, item) && is_member_vartime(c, scratch)) {
    item++;
  }
  c->work->failed = item;
  return STATUS_INVALID_CIPHERTEXT;
}

// Computes the unweighted product, and leaves it in `value` too. Only the product is tested for
// membership, at a hundredth of the cost of testing each factor: if a factor is no unit, neither is
// the product. But two factors of Jacobi symbol -1 cancel, and with weights they would reveal the
// parity of those, so then each factor is tested.
static status multiply_all(residue *out, const column *c, arena scratch) {
  const bool test_each = c->shape->needs_jacobi && chunk_input(c->work, WEIGHTS) != NULL;
  const ring *r = c->ring;
  const natural count = NATURAL_OF((uint32_t)c->work->count);
  residue *factor = residues_take(r, &scratch, 1);
  ring_power(out, r, ring_radix(r), count, natural_bit_length_vartime(count), scratch);
  for (size_t i = 0; i < c->work->count; i++) {
    if (!load(c, i) || (test_each && !is_member_vartime(c, scratch))) {
      return find_invalid_item(c, scratch);
    }
    ring_enter_divided(factor, r, c->value, scratch);
    ring_mul(out, r, out, factor, scratch);
  }
  ring_leave(c->value, r, out, scratch);
  return is_member_vartime(c, scratch) ? STATUS_OK : find_invalid_item(c, scratch);
}

// Turns the unweighted product into the weighted one. Every weight is too large by 2^bits, so this
// starts from the unweighted product to the power of -2^bits.
static void weigh(residue *total, const column *c, arena scratch) {
  const ring *r = c->ring;
  const size_t bits = c->shape->weight_bits;
  const size_t weight_words = 2 * DIVIDE_UP(bits + 1, 64);
  uint32_t *words = (uint32_t *)chunk_input(c->work, WEIGHTS) + (c->work->first * weight_words);
  natural_invert_vartime(c->value, c->value, ring_modulus(r), scratch);
  ring_enter(total, r, c->value, r->bits, scratch);
  ring_square_times(total, r, total, bits, scratch);

  const size_t batch = MIN(BATCH_BYTES / r->residue_bytes, c->work->count);
  residue *bases = residues_take(r, &scratch, batch);
  natural *weights = ARENA_ARRAY(&scratch, natural, batch);
  residue *subtotal = residues_take(r, &scratch, 1);
  for (size_t first = 0; first < c->work->count; first += batch) {
    const size_t count = MIN(batch, c->work->count - first);
    for (size_t i = 0; i < count; i++) {
      load(c, first + i);
      ring_enter(residue_at(r, bases, i), r, c->value, r->bits, scratch);
      weights[i] = (natural){words + ((first + i) * weight_words), weight_words};
    }
    ring_multi_power(subtotal, r, bases, weights, count, bits + 1, scratch);
    ring_mul(total, r, total, subtotal, scratch);
  }
  ring_leave(c->value, r, total, scratch);
}

status totals_of_chunk(chunk *work) {
  column c = first_column(work);
  residue *total = residues_take(c.ring, &work->scratch, 1);
  for (; c.part < c.shape->width; c.part++) {
    RETURN_IF_FAILED(multiply_all(total, &c, work->scratch));
    if (chunk_input(work, WEIGHTS) != NULL) {
      weigh(total, &c, work->scratch);
    }
    store(&c, work->first / work->job->operation->grain);
  }
  return STATUS_OK;
}

// Fills the table of a run. As in multiply_all, a test of the whole product stands for its factors,
// unless they need the Jacobi symbol 1.
static bool fill_table(residue *table, const column *c, arena scratch) {
  const ring *r = c->ring;
  size_t filled = 1;
  for (size_t i = 0; i < c->work->count; i++, filled *= 2) {
    if (!load(c, i) || (c->shape->needs_jacobi && !is_member_vartime(c, scratch))) {
      return false;
    }
    residue *next = residue_at(r, table, filled);
    ring_enter(next, r, c->value, r->bits, scratch);
    for (size_t subset = 1; subset < filled; subset++) {
      ring_mul(residue_at(r, next, subset), r, residue_at(r, table, subset), next, scratch);
    }
  }
  ring_leave(c->value, r, residue_at(r, table, filled - 1), scratch);
  return is_member_vartime(c, scratch);
}

status totals_subset_sums(chunk *work) {
  const matrix_shape *m = chunk_input(work, MATRIX);
  chunk run = matrix_run(work, m, work->first);
  for (column c = first_column(&run); c.part < c.shape->width; c.part++) {
    residue *table = residue_at(c.ring, chunk_output(work), matrix_table(m, c.part, work->first));
    if (!fill_table(table, &c, run.scratch)) {
      find_invalid_item(&c, run.scratch);
      return matrix_blame(work, &run);
    }
  }
  return STATUS_OK;
}

status totals_rows_by_tables_vartime(chunk *work) {
  const matrix_shape *m = chunk_input(work, MATRIX);
  const integers row = matrix_row(m, chunk_input(work, WEIGHTS), work->first);
  column c = first_column(work);
  const ring *r = c.ring;
  residue *total = residues_take(r, &work->scratch, 1);
  for (; c.part < c.shape->width; c.part++) {
    ring_copy(total, r, ring_one(r));
    for (size_t bit = m->bits + 1; bit-- > 0;) {
      ring_square(total, r, total, work->scratch);
      for (size_t run = 0; run < matrix_run_count(m); run++) {
        const size_t subset = matrix_subset(m, row, run, bit);
        if (subset != 0) {
          const size_t entry = matrix_table(m, c.part, run) + subset;
          ring_mul(total, r, total, residue_at(r, chunk_input(work, TABLES), entry), work->scratch);
        }
      }
      if (bit == m->bits) { // the sign
        ring_leave(c.value, r, total, work->scratch);
        natural_invert_vartime(c.value, c.value, ring_modulus(r), work->scratch);
        ring_enter(total, r, c.value, r->bits, work->scratch);
      }
    }
    ring_leave(c.value, r, total, work->scratch);
    store(&c, work->first);
  }
  return STATUS_OK;
}
