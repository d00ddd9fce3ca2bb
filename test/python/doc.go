// Package python tests the Python package as users get it: from a wheel, in a new
// virtual environment. The Python side of each test is in python/tests.
package python
