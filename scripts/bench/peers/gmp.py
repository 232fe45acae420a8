"""Native GMP for the benchmark. Each line names a job and its operands in hex; each answer is a line."""

import sys
from functools import lru_cache, partial

from gmpy2 import invert, mpz, powmod, powmod_sec


@lru_cache
def constants(p, q):
    """For each prime, its square and 1 / L(g^(prime - 1)) with g = n + 1; then 1/p modulo q."""
    return (p * p, invert(-q, p)), (q * q, invert(-p, q)), invert(p, q)


def residue(power, c, prime, square, factor):
    return power(c, prime - 1, square) // prime * factor % prime


def decrypt(power, c, p, q):
    for_p, for_q, p_inverse = constants(p, q)
    low, high = residue(power, c, p, *for_p), residue(power, c, q, *for_q)
    return low + p * ((high - low) * p_inverse % q)


JOBS = {
    "decrypt": partial(decrypt, powmod),
    "decrypt_sec": partial(decrypt, powmod_sec),
    "power": powmod,
    "power_sec": powmod_sec,
}

for line in sys.stdin:
    job, *operands = line.split()
    print(JOBS[job](*(mpz(operand, 16) for operand in operands)).digits(16), flush=True)
