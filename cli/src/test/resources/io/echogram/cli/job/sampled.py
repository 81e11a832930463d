"""Computes and sleeps in functions that time themselves, and prints "FUNCTION SECONDS" for each."""

import time

from mpi4py import MPI


class Grid:
    def sweep(self) -> float:
        value = 0.0
        for _ in range(20000):
            value = value * 0.999 + 1
        return value


def rest() -> None:
    time.sleep(0.4)  # rest


def halo() -> None:
    MPI.COMM_WORLD.Barrier()  # halo


def main() -> None:
    swept = 0.0
    for _ in range(600):
        start = time.monotonic()
        Grid().sweep()
        swept += time.monotonic() - start
        halo()
    start = time.monotonic()
    rest()
    print("rest", time.monotonic() - start)
    print("Grid.sweep", swept)


main()
