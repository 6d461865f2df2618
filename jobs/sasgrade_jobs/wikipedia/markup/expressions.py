"""MediaWiki's parser functions that calculate and choose."""

import ast
import math
import operator
import re

from simpleeval import DEFAULT_OPERATORS, InvalidExpression, SimpleEval

from sasgrade_jobs.wikipedia.markup.arguments import Arguments
from sasgrade_jobs.wikipedia.markup.holes import LOST

_LONGEST_EXPRESSION = 300
_TOKEN = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|[a-z]+|[<>!]=|<>|\S")
_AS_PYTHON = {"^": "**", "=": "==", "<>": "!=", "div": "/", "mod": "%", "round": "|", "−": "-"}
_FUNCTIONS = {
    "abs": abs,
    "ln": math.log,
    **{name: getattr(math, name) for name in "floor ceil trunc sqrt exp sin cos tan asin acos atan".split()},
}


def half_up(number: float, digits: float) -> float:
    scale = 10.0 ** int(digits)
    return math.copysign(math.floor(round(abs(number) * scale, 6) + 0.5), number) / scale


_OPERATORS = {
    **DEFAULT_OPERATORS,
    ast.Pow: math.pow,
    ast.Mult: operator.mul,
    ast.Mod: lambda left, right: math.fmod(int(left), int(right)),
    ast.BitOr: half_up,
}


def calculated(expression: str) -> float | None:
    """None where MediaWiki would print an error."""
    if len(expression) > _LONGEST_EXPRESSION:
        return None
    python: list[str] = []
    for token in _TOKEN.findall(expression.lower()):
        if token[-1].isdecimal() or (token[0].isdecimal() and token[-1] == "."):
            # A function takes a number without brackets.
            python.append(f"({float(token)!r})" if python and python[-1] in _FUNCTIONS else repr(float(token)))
        elif token.isalpha() or token[0] in "+-−*/^()<>=!":
            python.append(_AS_PYTHON.get(token, token))
        else:
            return None
    try:
        value = float(SimpleEval(_OPERATORS, _FUNCTIONS, {"pi": math.pi, "e": math.e}).eval(" ".join(python)))
    except (InvalidExpression, SyntaxError, ArithmeticError, ValueError, TypeError, RecursionError):
        return None
    return value if math.isfinite(value) else None


def expression(call: Arguments) -> str:
    value = calculated(call[1])
    return LOST if value is None else f"{value + 0:.14g}"


def if_given(call: Arguments) -> str:
    return call[2] if call[1] else call[3]


def if_equal(call: Arguments) -> str:
    return call[3] if call[1] == call[2] else call[4]


def if_true(call: Arguments) -> str:
    return call[2] if calculated(call[1]) else call[3]


def switch(call: Arguments) -> str:
    """A case without a value has that of the next case."""
    wanted, is_found = call[1].lower(), False
    for key, value in call.in_order[1:]:
        is_found = is_found or wanted == (value.lower() if key is None else key)
        if is_found and key is not None:
            return value
    last_key, last_value = call.in_order[-1] if call.in_order[1:] else ("", "")
    return last_value if last_key is None else call["#default"]
