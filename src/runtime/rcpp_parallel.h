// RcppParallel 5 uses std::iterator, which C++17 deprecates. That is not ours to warn of.
#pragma once
#pragma GCC system_header

#include <RcppParallel.h>
