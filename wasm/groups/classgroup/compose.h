// The group law, by Shanks's NUCOMP and NUDUPL as Jacobson and van der Poorten give them: the
// product is nearly reduced before it is formed, on numbers of half its length.
#pragma once

#include "groups/classgroup/form.h"

// Composes two quadratic forms, by NUCOMP.
void form_compose_vartime(form *out, const form *x, const form *y, arena scratch);
// Composes one quadratic form with the inverse of another.
void form_divide_vartime(form *out, const form *x, const form *y, arena scratch);
// Squares a quadratic form, by NUDUPL.
void form_square_vartime(form *out, const form *x, arena scratch);
