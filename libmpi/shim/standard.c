// What only libmpi_abi.so.1 has.
#include "shim.h"

const enum gompi_family gompi_own_family = GOMPI_STANDARD;
