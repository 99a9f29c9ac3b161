// Solves a Poisson problem whose solution is all ones, passes the solution through a file, and
// prints its error. PETSc's own options choose the solver.
#include <petscksp.h>

enum { side = 30, unknowns = side * side };

static PetscErrorCode assemble(Mat* matrix) {
  PetscInt first = 0;
  PetscInt end = 0;
  PetscCall(MatCreateAIJ(PETSC_COMM_WORLD, PETSC_DECIDE, PETSC_DECIDE, unknowns, unknowns, 5, NULL,
                         4, NULL, matrix));
  PetscCall(MatGetOwnershipRange(*matrix, &first, &end));
  for (PetscInt row = first; row < end; ++row) {
    // PETSc skips negative indices.
    const PetscInt columns[] = {row, row - side, row + side < unknowns ? row + side : -1,
                                row % side > 0 ? row - 1 : -1,
                                row % side < side - 1 ? row + 1 : -1};
    const PetscScalar weights[] = {4, -1, -1, -1, -1};
    PetscCall(MatSetValues(*matrix, 1, &row, 5, columns, weights, INSERT_VALUES));
  }
  PetscCall(MatAssemblyBegin(*matrix, MAT_FINAL_ASSEMBLY));
  return MatAssemblyEnd(*matrix, MAT_FINAL_ASSEMBLY);
}

static PetscErrorCode solve(Mat matrix, Vec right_side, Vec solution) {
  KSP solver = NULL;
  PetscCall(KSPCreate(PETSC_COMM_WORLD, &solver));
  PetscCall(KSPSetOperators(solver, matrix, matrix));
  PetscCall(KSPSetTolerances(solver, 1e-12, PETSC_DEFAULT, PETSC_DEFAULT, PETSC_DEFAULT));
  PetscCall(KSPSetFromOptions(solver));
  PetscCall(KSPSolve(solver, right_side, solution));
  return KSPDestroy(&solver);
}

static PetscErrorCode copy_through_file(Vec from, Vec to) {
  PetscViewer file = NULL;
  PetscCall(PetscViewerBinaryOpen(PETSC_COMM_WORLD, "solution", FILE_MODE_WRITE, &file));
  PetscCall(VecView(from, file));
  PetscCall(PetscViewerDestroy(&file));
  PetscCall(PetscViewerBinaryOpen(PETSC_COMM_WORLD, "solution", FILE_MODE_READ, &file));
  PetscCall(VecLoad(to, file));
  return PetscViewerDestroy(&file);
}

int main(int argc, char** argv) {
  Mat matrix = NULL;
  Vec solution = NULL;
  Vec other = NULL;
  PetscReal error = 1;
  PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
  PetscCall(assemble(&matrix));
  PetscCall(MatCreateVecs(matrix, &solution, &other));
  PetscCall(VecSet(solution, 1));
  PetscCall(MatMult(matrix, solution, other));
  PetscCall(VecSet(solution, 0));
  PetscCall(solve(matrix, other, solution));
  PetscCall(copy_through_file(solution, other));
  PetscCall(VecShift(other, -1));
  PetscCall(VecNorm(other, NORM_INFINITY, &error));
  PetscCall(PetscPrintf(PETSC_COMM_WORLD, "%s: the error is %g\n",
                        error < 1e-8 ? "solved" : "wrong", (double)error));
  return PetscFinalize();
}
