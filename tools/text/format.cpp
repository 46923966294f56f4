#include "tools/text/refusal.hpp"
