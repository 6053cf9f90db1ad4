# The program and its libraries.
