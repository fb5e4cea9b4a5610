"""Times some work, and words the result."""

import statistics
import time
from collections.abc import Callable


def timed(runs: int, work: Callable[[int], object], after: Callable[[], object] = lambda: None) -> list[float]:
    """Milliseconds for each run, the first of which only warms up."""
    times = []
    for run in range(runs + 1):
        began = time.perf_counter()
        work(run)
        times.append((time.perf_counter() - began) * 1000)
        after()
    return times[1:]


def figure(times: list[float]) -> str:
    p99 = sorted(times)[min(len(times) - 1, int(len(times) * 0.99))]
    return f"{statistics.median(times):.4g} ({p99:.4g})" if len(times) > 1 else f"{times[0]:.4g}"


def once(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return (time.perf_counter() - began) * 1000


def compare(work: str, goal: float, ours: list[float], others: dict[str, list[float]]) -> None:
    ratio = statistics.median(ours) / min(map(statistics.median, others.values()))
    listed = "; ".join(f"{name} {figure(times)}" for name, times in others.items())
    print(f"| {work} | {figure(ours)} | {listed} | {ratio:.3f} | {goal} | {'met' if ratio <= goal else 'MISSED'} |", flush=True)
