"""The errors that a user can put right."""


class InputError(ValueError):
    """A photo or setting cannot be used. The message says what to change."""


class ModelError(RuntimeError):
    """A model cannot be had. The message names the fix."""
