// Aggregate proofs, for the target of proofs.c.
#include "range/aggregate.h"

#include "proofs.h"

bool check_aggregate(const decoder *self) {
  const algebra f = algebra_for(self);
  const buffer compiled = sample(self->name, "circuit");
  const buffer generators = sample(self->name, "generators");
  const buffer genuine = sample(self->name, "record");
  const circuit *c = compiled.data;
  const size_t leading = (2 * (size_t)c->ciphertext_count) + AGGREGATE_POINTS;
  const size_t points = leading + argument_points(c->shape);
  const buffer record = take_changed(genuine, (point_places){SHA256_BYTES, leading, f.point_bytes});
  const buffer out = room_for_equation(&f, points, generators.length / f.group->element_size);
  REQUIRE(RUN(self->name, "aggregate_weigh_vartime", 1, out, compiled, record) == 0);
  const buffer own = {bytes_at(out, sizeof(uint32_t)), points * f.group->element_size};
  const bool holds = *bytes_at(out, 0) &&
                     adds_up_to_zero(&f, own, generators, element_at(f.group, own.data, points));
  REQUIRE(holds == are_same(record, genuine));
  return holds;
}
