// Package npy streams matrices from and to NumPy's .npy files, and from the members
// of .npz archives, a part at a time. It follows the specification in numpy.lib.format.
package npy
