"""Whether two formulas are the same function. Both are worked out at a few fixed points, and nothing is executed."""

import ast
import math
import operator
import random
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

FUNCTIONS: dict[str, Callable[[float], float]] = {
    "sqrt": math.sqrt,
    "sin": math.sin,
    "cos": math.cos,
    "tan": math.tan,
    "exp": math.exp,
    "log": math.log,
    "ln": math.log,
    "lg": math.log,
    "O": math.cbrt,  # Any function will do that keeps its arguments apart.
    "Θ": math.atan,
    "Ω": math.asinh,
}
_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_SPELLINGS = {
    "×": "*",
    "·": "*",
    "⋅": "*",
    "÷": "/",
    "**": "^",
    "√": "sqrt",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "π": "pi",
}
_RELATION = re.compile(r"(===?|!==?|<=|>=|[<>=])")
_MIRRORED = {">": "<", ">=": "<="}
_KNOWN = "|".join([*FUNCTIONS, "pi"])
_NAME = r"(?![^\W\d]{0,2}(?:log|sqrt|sin|cos|tan|pi))[^\W\d]{4,}(?![\w(])"
_TOKEN = re.compile(rf"\d*\.?\d+|{_NAME}|{_KNOWN}|[^\W\d]\d?|\S")
_POINTS = 3
_LONGEST = 200


@dataclass(frozen=True)
class Formula:
    spelling: str
    """Without spaces, and with one sign for each operation."""

    @classmethod
    def of(cls, text: str) -> "Formula":
        for other, usual in _SPELLINGS.items():
            text = text.replace(other, usual)
        return cls("".join(text.split()))

    def is_given_by(self, other: "Formula") -> bool:
        """Also by its right side alone, if its left is only a name."""
        sides = _RELATION.split(self.spelling), _RELATION.split(other.spelling)
        if self.spelling == other.spelling:
            return True
        if not re.search(r"[^\W\d]", self.spelling):  # Of two sums with one result, only one may be wanted.
            return False
        left, right = sorted(sides, key=len)
        if len(left) == 1 and len(right) == 3 and right[1] == "=" and right[0].isalpha():
            return _agree(_values(left[0]), _values(right[2]))
        if len(left) == len(right) == 3:
            return _is_same_relation(left, right)
        return len(right) == 1 and _agree(_values(left[0]), _values(right[0]))


def _is_same_relation(first: list[str], second: list[str]) -> bool:
    (left, sign, right), (other_left, other_sign, other_right) = map(_facing_right, (first, second))
    if sign != other_sign:
        return False
    ours, theirs = (_values(left), _values(right)), (_values(other_left), _values(other_right))
    # The sides of "=" stay where they are, because it may assign.
    may_turn = sign in ("==", "!=")
    return all(map(_agree, ours, theirs)) or (may_turn and all(map(_agree, ours, theirs[::-1])))


def _facing_right(relation: list[str]) -> list[str]:
    left, sign, right = relation
    return [right, _MIRRORED[sign], left] if sign in _MIRRORED else relation


def _agree(first: tuple[float, ...], second: tuple[float, ...]) -> bool:
    return bool(first and second) and all(map(math.isclose, first, second))


@lru_cache(maxsize=1024)
def _values(expression: str) -> tuple[float, ...]:
    """Empty for what is no arithmetic, such as most code."""
    if len(expression) > _LONGEST or re.search(r"\+\+|--", expression):
        return ()
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(_as_python(expression), mode="eval").body
        return tuple(_value(tree, point) for point in range(_POINTS))
    except (SyntaxError, ValueError, KeyError, ArithmeticError, RecursionError):
        return ()


def _as_python(expression: str) -> str:
    """With the signs and brackets that mathematicians leave out. Up to three letters in a row are a product."""
    written: list[str] = []
    bare_functions = 0
    for before, token in pairwise(["(", *_TOKEN.findall(expression)]):
        starts_a_term = token[-1].isalnum() or token == "("
        if before in FUNCTIONS:
            if token != "(":
                written.append("(")
                bare_functions += 1
        elif starts_a_term and (before[-1].isalnum() or before == ")"):
            written.append("*")
        written.append("**" if token == "^" else token)
        if token not in FUNCTIONS:
            written.append(")" * bare_functions)
            bare_functions = 0
    return "".join(written)


def _value(node: Any, point: int) -> float:
    match node:
        case ast.Constant(value=int() | float() as number):
            return float(number)
        case ast.Name(id="pi"):
            return math.pi
        case ast.Name(id=name):
            return random.Random(f"{name} {point}").uniform(1.5, 2.5)
        case ast.BinOp(left, sign, right):
            return _OPERATORS[type(sign)](_value(left, point), _value(right, point))
        case ast.UnaryOp(sign, operand):
            return _OPERATORS[type(sign)](_value(operand, point))
        case ast.Call(ast.Name(id=name), [argument]):
            return FUNCTIONS[name](_value(argument, point))
    raise ValueError("no arithmetic")
