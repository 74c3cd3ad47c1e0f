"""One module a command. Its docstring is the help line; it has `add_arguments` and `run`.

Each imports the models inside `run`, so that `--help` answers at once.
"""
