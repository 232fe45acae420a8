// The points of Edwards25519 behind an element of ristretto255, as docs/formats/keys.md has them,
// on noble's arithmetic.
import { ED25519_TORSION_SUBGROUP, ed25519, ristretto255 } from '@noble/curves/ed25519.js';

const { Point } = ed25519;
const { Fp } = Point;
const TORSION = ED25519_TORSION_SUBGROUP.map((point) => Point.fromHex(point));
const EIGHTH = TORSION.find((point) => !point.double().double().is0());

const isOdd = (value) => Fp.create(value) % 2n === 1n;
const v = ({ x, y }) => y * y - x * x;

/** The eight points that stand for an element. */
export const cosetOf = (element) => TORSION.map((point) => element.ep.add(point));

export function isChosen(point) {
  const { x, y } = point.toAffine();
  return [y, x * x + y * y, v({ x, y }) - v(point.add(EIGHTH).toAffine())].every(isOdd);
}

export const coordinatesOf = (element) => cosetOf(element).find(isChosen).toAffine();

/** The element that a point stands for. */
export function elementAt(x, y) {
  if (y === 0n) return ristretto255.Point.ZERO;
  const point = Point.fromAffine({ x, y });
  const isEven = Fp.pow(Fp.create(1n - y * y), Fp.ORDER / 2n) === 1n;
  return ristretto255.Point.fromAffine((isEven ? point : point.add(EIGHTH)).toAffine());
}

export function weierstrassX(element) {
  const { y } = element.ep.clearCofactor().toAffine();
  return Fp.add(Fp.div(1n + y, Fp.create(1n - y)), Fp.div(486662n, 3n));
}
