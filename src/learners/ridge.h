// Ridge regression with an unpenalised intercept and no scaling.
#pragma once

#include "learners/learner.h"

namespace regsets {

std::unique_ptr<Learner> make_ridge_learner(const MatrixView& x, double lambda);

}  // namespace regsets
