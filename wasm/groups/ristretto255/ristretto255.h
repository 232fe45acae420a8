// The group of RFC 9496, of prime order n, on the curve E: -x^2 + y^2 = 1 + d x^2 y^2 of order 8n.
//
// The RFC takes the even points of E modulo E[4]. Here it is all of E modulo E[8], which is the
// same group: of P and P + T, for a T of order 8, exactly one is even. So every point of the curve
// stands for an element, and checking one takes no square root. Of the eight that stand for the
// same element, memory and the working form hold the one in which these three are odd:
//
//   v(P) - v(P + T), for v = y^2 - x^2   v is constant on P + E[4], so adding T negates this
//   x^2 + y^2                            negated by adding a point of order 4: (x, y) -> (iy, ix)
//   y                                    negated by adding the point of order 2: (x, y) -> (-x, -y)
//
// The first is never zero, and the others only on E[8], where (0, 1) meets all three and is written
// (0, 0). None depends on the sign of x, so the negative of a chosen point is chosen too.
#pragma once

#include "groups/group.h"
#include "groups/walk.h"

extern const group ristretto255;
extern const group_walk ristretto255_walk;
