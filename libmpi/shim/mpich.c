// What only libmpich.so.12 and libmpi.so.12 have.
#include "shim.h"

const enum gompi_family gompi_own_family = GOMPI_MPICH;

int MPIR_Dup_fn(int object, int keyval, void *extra, void *value, void **copy, int *flag) {
  *copy = value;
  *flag = 1;
  return 0;
}

static int sentinels[3];
int *const MPI_UNWEIGHTED = &sentinels[0], *const MPI_WEIGHTS_EMPTY = &sentinels[1], *const MPI_T_PVAR_ALL_HANDLES = &sentinels[2];

// The common blocks of mpif.h.
_Alignas(32) int mpipriv1_[7], mpipriv2_[6], mpifcmb5_, mpifcmb9_, mpifcmba_;
_Alignas(32) char mpiprivc_[2];

// MPICH's Fortran library recognises these by their addresses, and fills some of them in.
int MPIR_F08_MPI_BOTTOM, MPIR_F08_MPI_IN_PLACE;
int MPIR_F08_MPI_STATUS_IGNORE_OBJ[5], MPIR_F08_MPI_STATUSES_IGNORE_OBJ[5];
int *MPIR_C_MPI_UNWEIGHTED = &sentinels[0], *MPIR_C_MPI_WEIGHTS_EMPTY = &sentinels[1];
int MPIR_fortran_true = 1, MPIR_fortran_false;

// mpichversion prints these.
const char MPII_Version_string[] = "gompi", MPII_Version_device[] = "gompi", MPII_Version_ABI[] = "12", MPII_Version_date[] = "",
           MPII_Version_configure[] = "", MPII_Version_custom[] = "", MPII_Version_CC[] = "", MPII_Version_CXX[] = "",
           MPII_Version_F77[] = "", MPII_Version_FC[] = "";
