// Multiplies a rows×cols matrix by a factor, with a thread for each element.
extern "C" __global__ void scale(double* x, int rows, float factor, int cols) {
  int i = blockIdx.y * blockDim.y + threadIdx.y, j = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows && j < cols) x[i * cols + j] *= factor;
}
