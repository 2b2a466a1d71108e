"""Finds the commands that a user can type, with their options.

A command is made by a call, a decorator or a class. Later calls on it add options, help and subcommands:

    parser = ArgumentParser(prog="shop")                   # A command.
    add = parser.add_subparsers().add_parser("add")        # Another, made on the first: `shop add`.
    add.add_argument("--count")                            # An option of the nearest command in the chain.

Every outside value remembers the calls that led to it, so it does not matter through which variables,
functions or files a command has passed.

`find.py` applies the rules of `rules.py`, and `tree.py` knows which command an expression holds. `options.py`
and `classes.py` read options and classes, and `programs.py` says what a whole program is called.
"""
