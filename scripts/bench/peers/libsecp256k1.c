// Exponential ElGamal on native libsecp256k1, through its public API. The first line of input is
// the public key, uncompressed and in hex. Each further line is a job, a count and a plaintext, and
// is answered by one ciphertext, as two uncompressed points in hex. A job is done `count` times, or
// over that many items, so that the trip through the pipe does not count.
#include <secp256k1.h>
#include <secp256k1_ecdh.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SCALAR_BYTES = 32, POINT_BYTES = 65, MAX_ITEMS = 100000, LINE_BYTES = 256 };

typedef struct {
  uint8_t points[2][POINT_BYTES];
} ciphertext;

static secp256k1_context *context;
static secp256k1_pubkey public_key;
// What `add` and `sum` take: the ciphertexts of the last `store`.
static ciphertext stored[MAX_ITEMS];

static void require(int holds) {
  if (!holds) {
    abort();
  }
}

static void decode(secp256k1_pubkey *out, const uint8_t in[POINT_BYTES]) {
  require(secp256k1_ec_pubkey_parse(context, out, in, POINT_BYTES));
}

static void encode(uint8_t out[POINT_BYTES], const secp256k1_pubkey *point) {
  size_t length = POINT_BYTES;
  require(secp256k1_ec_pubkey_serialize(context, out, &length, point, SECP256K1_EC_UNCOMPRESSED));
}

static void times_generator(secp256k1_pubkey *out, const uint8_t k[SCALAR_BYTES]) {
  require(secp256k1_ec_pubkey_create(context, out, k));
}

static int keep_point(uint8_t *out, const uint8_t *x, const uint8_t *y, void *unused) {
  (void)unused;
  out[0] = SECP256K1_TAG_PUBKEY_UNCOMPRESSED;
  memcpy(out + 1, x, SCALAR_BYTES);
  memcpy(out + 1 + SCALAR_BYTES, y, SCALAR_BYTES);
  return 1;
}

// ECDH is the API's only constant-time product of a point other than G.
static void times_key(secp256k1_pubkey *out, const uint8_t k[SCALAR_BYTES]) {
  uint8_t bytes[POINT_BYTES];
  require(secp256k1_ecdh(context, bytes, &public_key, k, keep_point, NULL));
  decode(out, bytes);
}

// Draws r, and writes r * G.
static void begin(ciphertext *out, uint8_t r[SCALAR_BYTES]) {
  secp256k1_pubkey point;
  require(getentropy(r, SCALAR_BYTES) == 0);
  times_generator(&point, r);
  encode(out->points[0], &point);
}

// m must not be zero, since the API has no point at infinity.
static void encrypt_under_key(ciphertext *out, const uint8_t m[SCALAR_BYTES]) {
  uint8_t r[SCALAR_BYTES];
  secp256k1_pubkey mask, message, sum;
  begin(out, r);
  times_key(&mask, r);
  times_generator(&message, m);
  const secp256k1_pubkey *terms[] = {&mask, &message};
  require(secp256k1_ec_pubkey_combine(context, &sum, terms, 2));
  encode(out->points[1], &sum);
}

// Two fixed-base products, the least that it could do with a table for the key: r * G and
// (r + m) * G, which are a ciphertext under the key G.
static void encrypt_under_generator(ciphertext *out, const uint8_t m[SCALAR_BYTES]) {
  uint8_t r[SCALAR_BYTES];
  secp256k1_pubkey point;
  begin(out, r);
  require(secp256k1_ec_seckey_tweak_add(context, r, m));
  times_generator(&point, r);
  encode(out->points[1], &point);
}

// Decoding checks that each point is on the curve.
static void sum(ciphertext *out, const ciphertext *items, size_t count) {
  static secp256k1_pubkey points[MAX_ITEMS];
  static const secp256k1_pubkey *terms[MAX_ITEMS];
  for (size_t part = 0; part < 2; part++) {
    for (size_t i = 0; i < count; i++) {
      decode(&points[i], items[i].points[part]);
      terms[i] = &points[i];
    }
    secp256k1_pubkey total;
    require(secp256k1_ec_pubkey_combine(context, &total, terms, count));
    encode(out->points[part], &total);
  }
}

static int is_job(const char *line, const char *name) {
  return strncmp(line, name, strlen(name)) == 0;
}

static void run(ciphertext *out, const char *line, size_t count, const uint8_t m[SCALAR_BYTES]) {
  if (is_job(line, "sum ")) {
    sum(out, stored, count);
  } else if (is_job(line, "store ")) {
    // Item i holds (i + 1) * m.
    ciphertext pair[2];
    encrypt_under_key(&pair[0], m);
    *out = stored[0] = pair[0];
    for (size_t i = 1; i < count; i++) {
      pair[1] = stored[i - 1];
      sum(out, pair, 2);
      stored[i] = *out;
    }
  } else if (is_job(line, "add ")) {
    for (size_t i = 0; i + 1 < count; i++) {
      sum(out, &stored[i], 2);
    }
  } else {
    require(is_job(line, "encrypt ") || is_job(line, "floor "));
    void (*make)(ciphertext *, const uint8_t *) =
        is_job(line, "floor ") ? encrypt_under_generator : encrypt_under_key;
    for (size_t i = 0; i < count; i++) {
      make(out, m);
    }
  }
}

static void from_hex(uint8_t *out, const char *hex, size_t length) {
  require(strlen(hex) >= 2 * length);
  for (size_t i = 0; i < length; i++) {
    const char digits[] = {hex[2 * i], hex[(2 * i) + 1], 0};
    out[i] = (uint8_t)strtoul(digits, NULL, 16);
  }
}

int main(void) {
  char line[LINE_BYTES];
  uint8_t bytes[POINT_BYTES];
  context = secp256k1_context_create(SECP256K1_CONTEXT_SIGN);
  if (!fgets(line, sizeof line, stdin)) {
    return 0;
  }
  from_hex(bytes, line, POINT_BYTES);
  decode(&public_key, bytes);
  require(puts("ready") >= 0 && fflush(stdout) == 0);

  while (fgets(line, sizeof line, stdin)) {
    char *rest = NULL;
    const size_t count = strtoul(line + strcspn(line, " "), &rest, 10);
    require(count >= 2 && count <= MAX_ITEMS && *rest == ' ');
    from_hex(bytes, rest + 1, SCALAR_BYTES);
    ciphertext answer = {0};
    run(&answer, line, count, bytes);
    for (size_t i = 0; i < sizeof answer; i++) {
      printf("%02x", answer.points[i / POINT_BYTES][i % POINT_BYTES]);
    }
    require(puts("") >= 0 && fflush(stdout) == 0);
  }
  return 0;
}
