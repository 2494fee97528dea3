"""Term k of a function of series, from their terms up to k and its own earlier ones.

Most follow from comparing terms in an equation that the function obeys, such as w' = w·u'.
"""

from liberty.core.compile import Table, Vector, inline
from liberty.core.model.geometry import dot, is_zero, length


@inline
def product(a: Table, b: Table, k: int) -> float:
    total = 0.0
    for j in range(k + 1):
        total += a[j] * b[k - j]
    return total


@inline
def quotient(top: float, bottom: Table, own: Table, k: int) -> float:
    """`top` is term k of the numerator."""
    for j in range(k):
        top -= own[j] * bottom[k - j]
    return top / bottom[0]


@inline
def square_root(square: float, own: Table, k: int) -> float:
    """`square` is term k of the operand, and k is at least 1, as it is in those that follow."""
    for j in range(1, k):
        square -= own[j] * own[k - j]
    return square / (2.0 * own[0])


@inline
def power_of(base: Table, exponent: float, own: Table, k: int) -> float:
    total = 0.0
    for j in range(k):
        total += (exponent * (k - j) - j) * base[k - j] * own[j]
    return total / (k * base[0])


@inline
def chained(slope: Table, inner: Table, k: int) -> float:
    """Of a function of `inner` whose derivative there is the series `slope`."""
    total = 0.0
    for j in range(k):
        total += slope[j] * ((k - j) * inner[k - j])
    return total / k


@inline
def logarithm(operand: Table, own: Table, k: int) -> float:
    total = 0.0
    for j in range(1, k):
        total += j * own[j] * operand[k - j]
    return (operand[k] - total / k) / operand[0]


@inline
def squared(vectors: Table, k: int, skipped: int) -> float:
    """Of a vector's squared length, without the products of its first `skipped` terms."""
    total = 0.0
    for j in range(skipped, (k + 1) >> 1):
        total += dot(vectors[j].term, vectors[k - j].term)
    middle = vectors[k >> 1].term
    return 2.0 * total + (0.0 if k & 1 else dot(middle, middle))


@inline
def scaled(numbers: Table, vectors: Table, k: int, count: int) -> Vector:
    """Of a number times a vector, from the first `count` terms of the number."""
    total = numbers[0] * vectors[k].term if count else 0.0 * vectors[0].term
    for j in range(1, count):
        total += numbers[j] * vectors[k - j].term
    return total


@inline
def norm(vectors: Table, origin: Vector, own: Table, k: int) -> float:
    """Of a vector's distance from `origin`. If that starts at 0, its first power of t is taken out.

    The series goes on through a root, to values below 0.
    """
    lead, first = vectors[0].term - origin, 0
    while first < k and is_zero(lead):
        first += 1
        lead = vectors[first].term
    if first == k:
        return length(lead)
    total = 2.0 * dot(lead, vectors[k].term)
    for j in range(first + 1, k):
        mirror = k + first - j
        total += dot(vectors[j].term, vectors[mirror].term) - own[j] * own[mirror]
    return total / (2.0 * own[first])


@inline
def size_within(terms: Table, first: int, last: int, step: float) -> float:
    """A bound on the sum of the terms from `first` to `last`, up to `step`."""
    total = 0.0
    for power in range(last, first - 1, -1):
        total = total * step + abs(terms[power])
    for _ in range(first):
        total *= step
    return total
