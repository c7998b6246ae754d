"""Commands and reporters: the edge that faces the terminal."""
