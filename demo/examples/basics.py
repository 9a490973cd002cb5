"""Plain functions as tools. basics.yaml says that they only read, so they run with no confirmation."""

import math


def greet(name: str) -> str:
    """Say hello to a person.

    Args:
        name: What is the name of the person to greet?
    """
    return f"Hello, {name}!"


def square_root(number: float) -> float:
    """Calculate the square root of a number.

    Args:
        number: Of which number?
    """
    if number < 0:
        raise ValueError("The number must not be negative.")
    return math.sqrt(number)
