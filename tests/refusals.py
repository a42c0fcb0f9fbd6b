"""For property tests of input that may rightly be refused."""

from simulator.errors import InputError


def unless_refused(function, *arguments, **options):
    """Return what one call gives, or None if it refuses its input.

    Only that call is excused. A refusal in whatever the test goes on to check still fails it.
    """
    try:
        return function(*arguments, **options)
    except InputError:
        return None
