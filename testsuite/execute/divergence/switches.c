#include "parts/choices.h"
