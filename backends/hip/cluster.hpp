// No AMD GPU that Gabbro is built for has clusters.
#pragma once

#include <gpu/no_cluster.hpp>
